import { appendFileSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { daemon } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import {
  callKubelet,
  container,
  differs,
  idle,
  isFinished,
  isHealthy,
  openKubelet,
  statusAt,
  test,
  uidOf,
  until,
  WEBSOCKET,
} from "../harness/index.ts";
import { MIB } from "../harness/inspect.ts";

function descriptors(pid: number, of: string): number {
  return readdirSync(`/proc/${pid}/fd`).filter((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith(of);
    } catch {
      return false;
    }
  }).length;
}

function residentBytes(pid: number): number {
  return Number(/^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024;
}

test("readers that stall hold little memory, and those that vanish leave no descriptor", async ({ ns }) => {
  const pid = daemon("kubelet").pid();
  await ns.start("p", { containers: [container(`echo up; ${idle}`)] });
  const pod = await ns.create("big", { restartPolicy: "Never", containers: [container("true")] });
  await ns.wait("big", isFinished);
  const bigLog = `pods/${ns.name}_big_${uidOf(pod)}/main/0.log`;
  const block = `2025-01-01T00:00:00.000000000Z stdout F ${"x".repeat(983)}\n`.repeat(1024);
  for (let written = 0; written < 256; written++) appendFileSync(`/var/log/${bigLog}`, block);
  expect((await callKubelet(`/containerLogs/${ns.name}/big/main?tailLines=2`)).body).toHaveLength(2 * 984);

  const before = { sockets: descriptors(pid, "socket:"), bytes: residentBytes(pid) };
  const paths = [`/containerLogs/${ns.name}/big/main`, `/containerLogs/${ns.name}/p/main?follow=1`, `/logs/${bigLog}`];
  const flood = `/exec/${ns.name}/p/main?output=1&command=cat&command=/dev/zero`;
  const readers = await Promise.all([
    ...[...paths, ...paths, ...paths].map((path) => openKubelet(path)),
    openKubelet(flood, undefined, { headers: WEBSOCKET }),
    openKubelet(`/attach/${ns.name}/p/main?output=1`, undefined, { headers: WEBSOCKET }),
  ]);
  // That memory does not grow can only be waited for.
  await sleep(5000);
  expect(await isHealthy()).toBe(true);
  expect(residentBytes(pid) - before.bytes).toBeLessThan(100 * MIB);
  expect(descriptors(pid, `/var/log/pods/${ns.name}`)).toBeGreaterThanOrEqual(9);

  for (const { socket } of readers) socket.destroy();
  await until("the logs to be closed", () => descriptors(pid, `/var/log/pods/${ns.name}`) === 0);
  await until("the sockets to be closed", () => descriptors(pid, "socket:") <= before.sockets + 1);
});

test("one stream past the limit is refused, until readers leave", differs("requests-have-limits"), async ({ ns }) => {
  await ns.start("p");
  const path = `/containerLogs/${ns.name}/p/main?follow=1`;
  const readers = [];
  while (readers.length < 1000)
    readers.push(...(await Promise.all(Array.from({ length: 20 }, () => openKubelet(path)))));
  expect(readers.filter(({ statusCode }) => statusCode !== 200)).toHaveLength(0);
  expect(await statusAt(path)).toBe(429);
  expect(await statusAt("/healthz")).toBe(200);

  for (const { socket } of readers) socket.destroy();
  await until("room for a stream", async () => (await statusAt(path)) === 200);
  await until("the log to be closed", () => descriptors(daemon("kubelet").pid(), `/var/log/pods/${ns.name}`) === 0);
});
