import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect } from "vitest";
import {
  callKubelet,
  container,
  facts,
  isFinished,
  nodeFolder,
  run,
  serve,
  statusOf,
  test,
  uidOf,
  until,
  WEBSOCKET,
  type TestNamespace,
} from "../harness/index.ts";
import { startSession } from "../harness/session.ts";

describe.each(["WebSocket", "SPDY"])("kubectl over %s", (protocol) => {
  const isOn = String(protocol === "WebSocket");
  const env = { KUBECTL_REMOTE_COMMAND_WEBSOCKETS: isOn, KUBECTL_PORT_FORWARD_WEBSOCKETS: isOn };
  const commandLine = (ns: TestNamespace, ...args: string[]) => ["kubectl", `--namespace=${ns.name}`, ...args] as const;

  test("exec answers after its input has closed, and follows a terminal's size", async ({ ns }) => {
    await ns.start("p");
    const counting = startSession(commandLine(ns, "exec", "--stdin", "p", "--", "wc", "-c"), env);
    expect(await counting.finish("x".repeat(3_000_000))).toBe(0);
    expect(counting.output()).toBe("3000000\n");

    const remote = 'until [ "$(stty size)" = "40 120" ]; do stty size; sleep 0.5; done; exit 7';
    const exec = `${commandLine(ns, "exec", "--stdin", "--tty", "p").join(" ")} -- sh -c '${remote}'`;
    // `script` gives kubectl a terminal.
    const terminal = startSession(["script", "-qec", `tty; stty rows 30 cols 100; exec ${exec}`, "/dev/null"], env);
    const [, device = ""] = await terminal.shows(/^(\/dev\/\S+)\s[^]*30 100/);
    await run(["stty", "-F", device, "rows", "40", "cols", "120"]);
    expect(await terminal.exitCode).toBe(7);
  });

  test("cp and port-forward carry any bytes unchanged", async ({ ns }) => {
    await ns.start("p", { containers: [container(serve)] });
    const [folder, bytes] = [nodeFolder(), randomBytes(2_000_000)];
    writeFileSync(`${folder}/sent`, bytes);
    await run(commandLine(ns, "cp", `${folder}/sent`, "p:/www/a b"), { env });
    await run(commandLine(ns, "cp", "p:/www/a b", `${folder}/received`), { env });
    expect(readFileSync(`${folder}/received`).equals(bytes)).toBe(true);

    const forward = startSession(commandLine(ns, "port-forward", "--address=127.0.0.1", "p", ":80"), env);
    const [, address] = await forward.shows(/Forwarding from (\S+) ->/);
    const download = async (): Promise<Buffer> =>
      Buffer.from(await (await fetch(`http://${address}/a%20b`)).arrayBuffer());
    const copies = await Promise.all([download(), download(), download()]).finally(() => forward.stop());
    expect(copies.map((copy) => copy.equals(bytes))).toEqual([true, true, true]);
  });

  test("debug adds a container that sees its target, and attach joins a container's own streams", async ({ ns }) => {
    const echo = container('while read line; do echo "got $line"; done; exit 3', { stdin: true, stdinOnce: true });
    await ns.start("p", { restartPolicy: "Never", containers: [echo] });

    const flags = ["--stdin", "--profile=general", "--container=debugger", "--target=main", `--image=${facts.image}`];
    const debug = startSession(commandLine(ns, "debug", "p", ...flags, "--", "sh"), env);
    debug.type("cat /proc/1/cmdline\n");
    await debug.shows(/while read line/);
    await debug.finish("exit\n");
    await ns.wait("p", (pod) => statusOf(pod, "debugger")?.state?.terminated);
    expect(await ns.logs("p", { container: "debugger" })).toContain("while read line");

    const attach = startSession(commandLine(ns, "attach", "--stdin", "--container=main", "p"), env);
    attach.type("hello\n");
    await attach.shows(/^got hello\n/);
    await attach.finish();
    expect(statusOf(await ns.wait("p", isFinished))?.state?.terminated?.exitCode).toBe(3);
  });
});

// The API server speaks SPDY to the kubelet whatever kubectl speaks to it, so only a direct client shows this.
test("port 10250 itself runs commands, over a WebSocket and with /run", async ({ ns }) => {
  const uid = uidOf(await ns.start("p"));
  const query = ["sh", "-c", "echo $0; exit 4", "x&y é"].map((word) => `command=${encodeURIComponent(word)}`).join("&");
  const exec = await callKubelet(`/exec/${ns.name}/p/main?output=1&${query}`, undefined, { headers: WEBSOCKET });
  expect(exec.status).toBe(101);
  expect(exec.body).toContain("x&y é\n");
  expect(exec.body).toContain('"reason":"ExitCode","message":"4"');

  const post = (path: string): Promise<object> => callKubelet(`/run/${ns.name}/${path}`, undefined, { method: "POST" });
  expect(await post("p/main?cmd=echo+one+two")).toEqual({ status: 200, body: "one two\n" });
  expect(await post(`p/${uid}/main?cmd=echo+three`)).toEqual({ status: 200, body: "three\n" });
  expect(await post("p/main?cmd=false")).toEqual({ status: 500, body: "command 'false' exited with 1: " });
  expect(await post("p/absent?cmd=true")).toEqual({ status: 500, body: 'container not found ("absent")' });
  expect(await post("absent/main?cmd=true")).toEqual({ status: 404, body: "pod does not exist" });
});

test("a static pod is reached through its mirror", async ({ ns }) => {
  ns.writeManifest("p.json", ns.manifest("p", { containers: [container(`echo up; ${serve}`)] }));
  const mirror = `p-${facts.nodeName}`;
  await ns.nudging(mirror, ns.wait(mirror));
  expect(await ns.sh(mirror, "echo in")).toBe("in");
  expect(await until("its log", () => ns.logs(mirror))).toBe("up\n");
});
