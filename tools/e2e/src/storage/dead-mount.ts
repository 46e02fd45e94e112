import { closeSync, existsSync, openSync } from "node:fs";
import { systemHost } from "@kubelet-ts/host";
import { test as base } from "./driver.ts";

export const hasFuse: boolean = existsSync("/dev/fuse");

/**
 * Adds a way to mount a FUSE filesystem whose server never answers, so that every file call on it hangs. Those calls
 * fail once the scenario ends, or this process does.
 */
export const test = base.extend<{ mountDead: (target: string) => Promise<string> }>({
  // It names the others so that it ends before their clean-ups, which a dead mount could hold up.
  async mountDead({ node: _node, startDriver: _startDriver }, use) {
    const made: { target: string; descriptor: number }[] = [];
    await use(async (target) => {
      const descriptor = openSync("/dev/fuse", "r+");
      made.push({ target, descriptor });
      const data = `fd=${descriptor},rootmode=40000,user_id=0,group_id=0,allow_other`;
      await systemHost.mounts.mount({ source: "dead", target, type: "fuse", data });
      return target;
    });
    for (const { descriptor } of made) closeSync(descriptor);
    // The kubelet has unmounted some of them.
    for (const { target } of made) await systemHost.mounts.unmount(target, { detach: true }).catch(() => {});
  },
});
