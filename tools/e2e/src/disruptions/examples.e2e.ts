// They disturb nothing of ours, but a second Node or a second reader of events would upset the scenarios.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { trialFolder } from "@kubelet-ts/dev/packaging";
import { expect, onTestFinished } from "vitest";
import { facts, kubectl, nodeFolder, statusOf, test, uidOf, until } from "../harness/index.ts";

/** Runs an example among the packed packages until the test ends. Gives a way to wait for a line of its output. */
function startExample(name: string, ...args: string[]): (line: RegExp) => Promise<unknown> {
  const child = spawn(process.execPath, [`examples/${name}.ts`, ...args], { cwd: trialFolder("packed") });
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
  onTestFinished(async ({ task }) => {
    child.kill();
    await closed;
    if (task.result?.state === "fail") console.error(`${name} printed:\n${output}`);
  });
  return async (line) => {
    await until(`${name} to print ${line}`, () => line.test(output) || child.exitCode !== null);
    expect(output).toMatch(line);
  };
}

test("the ps example lists a running container and reports its end", async ({ ns }) => {
  const pod = await ns.start("listed");
  const id = statusOf(pod)?.containerID?.split("://")[1]?.slice(0, 13);
  const expectLine = startExample("ps-and-events", facts.runtimeEndpoint);
  await expectLine(new RegExp(`^${id} +main +listed$`, "m"));
  await expectLine(new RegExp(`^${id} +started +${uidOf(pod)}$`, "m"));
  await ns.delete("listed");
  await expectLine(new RegExp(`^${id} +died `, "m"));
});

test("the health checker example follows a server up and down", async () => {
  let status = 200;
  const server = createServer((request, response) => response.writeHead(request.url === "/up" ? status : 404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const expectLine = startExample("health-checker", `http://127.0.0.1:${(server.address() as AddressInfo).port}/up`);
  await expectLine(/is ready$/m);
  status = 503;
  await expectLine(/is ready$[^]*is not ready$/m);
  await expectLine(/statuscode: 503/);
});

test("the virtual node example is Ready, runs a pod, serves its log and lets it go", async ({ ns }) => {
  onTestFinished(async () => {
    await kubectl("delete", "node", "virtual", "--ignore-not-found");
  });
  const expectLine = startExample("virtual-node", facts.adminKubeconfig, `${facts.pki}/ca.crt`, nodeFolder());
  await expectLine(/Listening/);
  await kubectl("wait", "node/virtual", "--for=create", "--timeout=2m");
  await kubectl("wait", "node/virtual", "--for=condition=Ready", "--timeout=2m");
  await ns.start("hello", { nodeName: "virtual" });
  expect(await ns.kubectl("logs", "hello")).toBe("Hello from virtual://hello/main\n");
  await ns.delete("hello");
  await ns.gone("hello");
});
