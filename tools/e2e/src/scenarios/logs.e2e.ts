import { existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { callKubelet, container, differs, idle, isFinished, nodeFolder, test, uidOf, until } from "../harness/index.ts";
import { awaitNote, containerIdOf, createJournal } from "../harness/inspect.ts";
import { startSession } from "../harness/session.ts";

test("bytes that are not UTF-8 pass through, and a last line needs no newline", async ({ ns }) => {
  const script = String.raw`printf 'a\377\376\000b\n\n'; printf '%020000d' 1; sleep 1; printf '2\nend'`;
  await ns.create("p", { restartPolicy: "Never", containers: [container(script)] });
  await ns.wait("p", isFinished);
  const logs = async (...flags: string[]): Promise<string> => {
    const session = startSession(["kubectl", `--namespace=${ns.name}`, "logs", "p", ...flags]);
    expect(await session.finish()).toBe(0);
    return session.output();
  };
  const whole = `a\xff\xfe\0b\n\n${"1".padStart(20_000, "0")}2\nend`;
  expect(await logs()).toBe(whole);
  expect(await logs("--follow")).toBe(whole);
  expect(await logs("--tail=0")).toBe("");
  expect(await logs("--limit-bytes=2")).toBe("a\xff");
  expect((await logs("--timestamps")).replaceAll(/^\d{4}-\S+ /gm, "@")).toBe(whole.replaceAll(/^/gm, "@"));
});

test("since leaves out older lines, and a follower can start at the tail and stop at a limit", async ({ ns }) => {
  const journal = createJournal();
  const say = (line: string): void => writeFileSync(`${journal.folder}/journal`, `${line}\n`);
  say("");
  const script = `echo old; ${awaitNote("second")}; echo new; ${awaitNote("third")}; echo newest; ${idle}`;
  await ns.start("p", { containers: [journal.container("main", script)], volumes: journal.volumes });
  await until("the first line", () => ns.logs("p"));
  // The API's times are whole seconds.
  await sleep(2000);
  const between = new Date(Date.now() - 1000).toISOString();
  say("second");
  await until("the second line", async () => (await ns.logs("p")) === "old\nnew\n");
  expect(await ns.kubectl("logs", "p", `--since-time=${between}`)).toBe("new\n");
  expect(await ns.kubectl("logs", "p", "--since=1h")).toBe("old\nnew\n");
  await until("the lines to be a second old", async () => (await ns.kubectl("logs", "p", "--since=1s")) === "");

  const flags = ["--follow", "--tail=1", "--limit-bytes=7"];
  const follower = startSession(["kubectl", `--namespace=${ns.name}`, "logs", "p", ...flags]);
  await follower.shows(/^new\n$/);
  say("third");
  expect(await follower.exitCode).toBe(0);
  expect(follower.output()).toBe("new\nnew");
});

test("/var/log/containers links to a container's log until the pod is gone", async ({ ns }) => {
  const pod = await ns.start("p");
  const link = `/var/log/containers/p_${ns.name}_main-${containerIdOf(pod)}.log`;
  const folder = `/var/log/pods/${ns.name}_p_${uidOf(pod)}`;
  expect(await until("the link", () => readlinkSync(link))).toBe(`${folder}/main/0.log`);
  await ns.delete("p");
  await until("the link to go", () => !lstatSync(link, { throwIfNoEntry: false }), { timeoutMs: 200_000 });
  await until("the folder to go", () => !existsSync(folder), { timeoutMs: 200_000 });
});

test(
  "tail counts a long line once, and one stream can be read alone",
  differs("logs-are-read-by-the-line"),
  async ({ ns }) => {
    const script = String.raw`echo warning >&2; sleep 1; printf '%040000d\n' 1`;
    await ns.create("p", { restartPolicy: "Never", containers: [container(script)] });
    await ns.wait("p", isFinished);
    expect(await ns.kubectl("logs", "p", "--tail=1")).toBe(`${"1".padStart(40_000, "0")}\n`);
    expect((await callKubelet(`/containerLogs/${ns.name}/p/main?stream=Stderr`)).body).toBe("warning\n");
  },
);

test("/logs/ lists and serves the node's log folder, and no path leads out of it", async ({ ns }) => {
  const outside = `${nodeFolder()}/outside`;
  writeFileSync(outside, "not a log");
  mkdirSync(`/var/log/${ns.name}`);
  writeFileSync(`/var/log/${ns.name}/a b.log`, "0123456789");
  symlinkSync(`/var/log/${ns.name}/a b.log`, `/var/log/${ns.name}/link`);

  expect((await callKubelet("/logs/")).body).toContain(`<a href="${ns.name}/">`);
  expect((await callKubelet(`/logs/${ns.name}/`)).body).toContain('<a href="a%20b.log">a b.log</a>');
  expect(await callKubelet(`/logs/${ns.name}/link`)).toEqual({ status: 200, body: "0123456789" });
  const range = { headers: { range: "bytes=-3" } };
  expect(await callKubelet(`/logs/${ns.name}/a%20b.log`, undefined, range)).toEqual({ status: 206, body: "789" });
  expect((await callKubelet(`/logs/${ns.name}/absent`)).status).toBe(404);
  for (const up of ["../..", "%2e%2e/%2e%2e", "..%2f.."]) {
    const { status, body } = await callKubelet(`/logs/${up}${outside}`);
    expect([301, 400, 404]).toContain(status);
    expect(body).not.toContain("not a log");
  }
});

test("/logs/ follows no symlink out of the log folder", differs("the-log-folder-confines-symlinks"), async ({ ns }) => {
  const outside = nodeFolder();
  writeFileSync(`${outside}/file`, "not a log");
  symlinkSync(outside, `/var/log/${ns.name}`);
  for (const path of ["", "file"]) expect((await callKubelet(`/logs/${ns.name}/${path}`)).status).toBe(404);
});
