import assert from "node:assert/strict";
import type { ContractCase } from "@kubelet-ts/base/testing";
import type { Kernel } from "../kernel.ts";

export interface KernelSubject {
  readonly kernel: Kernel;
  /** An empty v1 memory cgroup. */
  readonly cgroupFolder: string;
  /** Makes the cgroup's usage about this much. */
  use(bytes: number): Promise<void>;
  /** Has the kernel kill a process of the cgroup for want of memory. */
  overrun(): Promise<void>;
}

const MIB = 2 ** 20;

export const kernelContract: readonly ContractCase<KernelSubject>[] = [
  {
    name: "a memory mark tells of a crossing in each direction, and of nothing below it",
    async run({ kernel, cgroupFolder, use }) {
      let crossings = 0;
      let onCrossing = (): void => {};
      const cancel = await kernel.watchMemoryUsage(cgroupFolder, 32 * MIB, () => {
        crossings++;
        onCrossing();
      });
      await use(4 * MIB);
      assert.equal(crossings, 0);
      for (const bytes of [48 * MIB, 0]) {
        const crossed = new Promise<void>((resolve) => (onCrossing = resolve));
        await use(bytes);
        await crossed;
      }
      cancel();
    },
  },
  {
    name: "a memory mark is refused for a cgroup that is not there",
    run: ({ kernel, cgroupFolder }) =>
      assert.rejects(
        kernel.watchMemoryUsage(`${cgroupFolder}/none`, MIB, () => {}),
        { code: "ENOENT" },
      ),
  },
  {
    name: "the kernel's log is followed, without the prefix of its records, until the signal aborts",
    async run({ kernel, overrun }) {
      const life = new AbortController();
      const following = kernel.followLog((message) => {
        if (message.startsWith("Memory cgroup out of memory: Killed process ")) life.abort();
      }, life.signal);
      await overrun();
      await following;
    },
  },
];
