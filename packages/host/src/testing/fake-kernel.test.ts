import { createVirtualClock } from "@kubelet-ts/base/testing";
import { test } from "vitest";
import { createFakeHost, kernelContract } from "./index.ts";

test.for(kernelContract)("$name", (rule) => {
  const { kernel, files } = createFakeHost({ clock: createVirtualClock(), cgroupVersion: 1 });
  const cgroupFolder = "/sys/fs/cgroup/memory";
  return rule.run({
    kernel,
    cgroupFolder,
    use: (bytes) => files.write(`${cgroupFolder}/memory.usage_in_bytes`, `${bytes}\n`),
    overrun: async () => kernel.log("Memory cgroup out of memory: Killed process 7 (tail) total-vm:70000kB"),
  });
});
