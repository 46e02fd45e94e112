import { createVirtualClock } from "@kubelet-ts/base/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { createFakeHost, createFakeNetwork, hostContract, mountContract, networkContract } from "./index.ts";

describe("the fake host", () => {
  for (const rule of [...hostContract, ...mountContract]) {
    test(rule.name, () => rule.run({ host: createFakeHost({ clock: createVirtualClock() }), folder: "/tmp" }));
  }

  test("a v2 cgroup has the files of the controllers that its parent hands down", async () => {
    const { files } = createFakeHost({ clock: createVirtualClock() });
    await files.makeDir("/sys/fs/cgroup/a/b");
    await expect(files.write("/sys/fs/cgroup/a/b/cpu.max", "max")).rejects.toMatchObject({ code: "EACCES" });
    await files.write("/sys/fs/cgroup/a/cgroup.subtree_control", "+cpu");
    expect(await files.readText("/sys/fs/cgroup/a/b/cpu.weight")).toBe("100\n");
  });

  test("a cgroup can be removed once its processes are killed", async () => {
    const { files, processes } = createFakeHost({ clock: createVirtualClock(), cgroupVersion: 1 });
    await files.makeDir("/sys/fs/cgroup/cpu/a");
    await files.write("/sys/fs/cgroup/cpu/a/cgroup.procs", "42\n");
    await expect(files.remove("/sys/fs/cgroup/cpu/a")).rejects.toMatchObject({ code: "EBUSY" });
    processes.kill(42);
    await files.remove("/sys/fs/cgroup/cpu/a");
    expect(await files.stat("/sys/fs/cgroup/cpu/a")).toBeUndefined();
  });
});

describe("the fake network", () => {
  for (const rule of networkContract) {
    test(rule.name, () => {
      const life = new AbortController();
      onTestFinished(() => life.abort());
      return rule.run({ network: createFakeNetwork({ clock: createVirtualClock() }), signal: life.signal });
    });
  }
});
