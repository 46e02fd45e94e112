import { expect } from "vitest";
import { capture, isHealthy, nodeFolder, prepareKubelet, run, test, until } from "../harness/index.ts";
import { startSession } from "../harness/session.ts";

async function isLocked(path: string): Promise<boolean> {
  return (await capture(["flock", "--nonblock", path, "true"])).exitCode !== 0;
}

test("the kubelet starts once it has the lock file, and keeps it from others", async ({ node }) => {
  const path = `${nodeFolder()}/lock`;
  const holder = startSession(["flock", path, "sh", "-c", "echo held; cat"]);
  await holder.shows(/held/);
  await node.kubelet.stop();
  await node.kubelet.start(prepareKubelet({ flags: [`--lock-file=${path}`] }));
  const waiting = new RegExp(`-> FLOCK +ADVISORY +WRITE +${node.kubelet.pid()} `);
  await node.kubelet.waitFor("the kubelet to wait", async () => waiting.test(await run(["cat", "/proc/locks"])));
  await expect(isHealthy()).rejects.toThrow("fetch failed");

  await holder.finish();
  await node.kubelet.waitFor("the kubelet's /healthz", isHealthy);
  expect([await isLocked(path), await isHealthy()]).toEqual([true, true]);
});

test("with --exit-on-lock-contention it makes way, and exits with 0", async ({ node }) => {
  const path = `${nodeFolder()}/lock`;
  await node.kubelet.stop();
  const kubelet = startSession(prepareKubelet({ flags: [`--lock-file=${path}`, "--exit-on-lock-contention"] }));
  await until("the kubelet's /healthz", isHealthy);
  await run(["flock", "--timeout=60", path, "true"]);
  expect(await kubelet.exitCode).toBe(0);
});

test("--exit-on-lock-contention alone, and a lock file that cannot be made, stop the start", async () => {
  for (const [flag, cause] of [
    ["--exit-on-lock-contention", /lock.file/],
    ["--lock-file=/absent/lock", /\/absent\/lock/],
  ] as const) {
    const { exitCode, stderr } = await capture(prepareKubelet({ flags: [flag] }, `${nodeFolder()}/config`));
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(cause)]);
  }
});
