import { messageOf, type Cancel } from "@kubelet-ts/base";
import type { Context } from "./options.ts";

/** Has the kernel say when one cgroup's memory needs a look. It rings once, and must then be set again. */
export interface MemoryAlarm {
  /** True if it is sure to ring before the cgroup's working set passes `maxUseBytes`. */
  set(cgroup: string, maxUseBytes: number): Promise<boolean>;
  cancel(): void;
}

const MOUNT_POINT = "/sys/fs/cgroup";
/** A multiple of any page size, so that the kernel keeps a mark as it is given. */
const MARK_STEP_BYTES = 2 ** 20;

export function createMemoryAlarm({ host: { files, kernel }, logger }: Context, onRing: () => void): MemoryAlarm {
  /** Without `stop`, the kernel has refused it, and is not asked again. */
  let current: { readonly key: string; stop?: Cancel } | undefined;

  function cancel(): void {
    current?.stop?.();
    current = undefined;
  }

  function ring(): void {
    cancel();
    onRing();
  }

  async function arm(key: string, watch: () => Cancel | Promise<Cancel>): Promise<void> {
    if (current?.key === key) return;
    cancel();
    try {
      current = { key, stop: await watch() };
    } catch (error) {
      current = { key };
      logger.debug(2, "The kernel will not tell of memory use, so it is polled", { key, err: messageOf(error) });
    }
  }

  async function usageOf(v1Folder: string): Promise<number | undefined> {
    const [text] = await files.readKernelFiles([`${v1Folder}/memory.usage_in_bytes`]);
    return text === undefined ? undefined : Number(text);
  }

  return {
    cancel,
    async set(cgroup, maxUseBytes) {
      const v1Folder = `${MOUNT_POINT}/memory${cgroup}`;
      const usageBytes = await usageOf(v1Folder);
      if (usageBytes === undefined) {
        // v2 has no marks. It tells only that the cgroup has hit its own limit, which catches what outruns the polls.
        const events = `${MOUNT_POINT}${cgroup}/memory.events.local`;
        await arm(events, () => files.watch(events, ring));
        return false;
      }
      // Usage is the working set plus idle page cache. Once cache has taken it past the mark, no crossing is to come.
      const markBytes = maxUseBytes - (maxUseBytes % MARK_STEP_BYTES);
      if (usageBytes >= markBytes) return false;
      await arm(`${v1Folder} ${markBytes}`, () => kernel.watchMemoryUsage(v1Folder, markBytes, ring));
      // It may have crossed while the mark was being set.
      return ((await usageOf(v1Folder)) ?? Infinity) < markBytes && current?.stop !== undefined;
    },
  };
}
