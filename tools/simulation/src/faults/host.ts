import { KubeletError, type Cancel } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { World } from "../world/world.ts";
import type { Faults } from "./faults.ts";
import { wrapCalls, type Gate } from "./gate.ts";

const TAKES_SPACE = /^(write|touch|makeDir|symlink)/;
const CHANGES = /^(write|touch|makeDir|symlink|rename|remove|ch|set|mount|bind|unmount)/;
const RESTART_NOTE = /\/pods\/([^/]+)\/kubelet-ts-restarts/;
/** These answer "not to be had" instead of failing. */
const NEVER_FAILS = /^readKernel/;

function pathOf([first]: unknown[]): string {
  const target = Array.isArray(first) ? (first as unknown[])[0] : first;
  return typeof target === "string" ? target : ((target as { target?: string } | undefined)?.target ?? "");
}

/** `watches` holds the file watches that are open. */
export function faultyHost({ host, subjects }: World, faults: Faults, gate: Gate, watches: Set<Cancel>): Host {
  const isOnDisk = (path: string): boolean =>
    !/^\/(proc|run)\//.test(path) && !host.now.mounts.list().some(({ target }) => `${path}/`.startsWith(`${target}/`));

  /** On a full disk, what is there already can still be made again. */
  function lacksSpace(name: string, path: string): boolean {
    if (host.usage.freeBytes > 0 || !TAKES_SPACE.test(name) || !isOnDisk(path)) return false;
    return name.startsWith("write") || name === "symlink" || !host.now.stat(path);
  }

  const gated = <Calls extends object>(calls: Calls): Calls =>
    wrapCalls(calls, (name, call) => {
      const [changes, canFail] = [CHANGES.test(name), !NEVER_FAILS.test(name)];
      return (...args: unknown[]) => {
        const path = pathOf(name === "symlink" ? args.slice(1) : args);
        const refusal = (code: string): Error => new KubeletError(code, `injected ${code}: ${name} '${path}'`);
        const outcome = gate.pass({
          port: "host",
          label: `${name} ${path}`,
          changes,
          hangMs: faults.isOver() ? 0 : faults.dice.between(500, 8000),
          errorOf: canFail ? () => refusal("EIO") : undefined,
          act: () => (lacksSpace(name, path) ? Promise.reject(refusal("ENOSPC")) : call(...args)),
        });
        const noted = TAKES_SPACE.test(name) && subjects.withUid(RESTART_NOTE.exec(path)?.[1] ?? "");
        if (noted) outcome.catch(() => (noted.lostRestartNote ||= !gate.isDead()));
        return outcome;
      };
    });

  function watch(path: string, onChange: (name?: string) => void): Cancel {
    const stop = host.files.watch(path, onChange);
    const cancel = (): void => {
      watches.delete(cancel);
      stop();
    };
    watches.add(cancel);
    return cancel;
  }

  return {
    ...host,
    files: { ...gated(host.files), watch },
    mounts: gated(host.mounts),
    foreign: (homeDir) => gated(host.foreign(homeDir)),
  };
}
