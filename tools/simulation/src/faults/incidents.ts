import type { Cancel } from "@kubelet-ts/base";
import { findContainer } from "@kubelet-ts/kube-model";
import type { Plugin } from "../world/plugin.ts";
import { describeRun, isReady } from "../world/processes.ts";
import type { World } from "../world/world.ts";
import { INCIDENTS, type Faults, type Incident } from "./faults.ts";

/** The faults that come by themselves, and not with a call. */
export interface Incidents {
  /** Gives each a chance to happen now. */
  roll(): void;
  /** Ends those that last. The wall clock stays where it has jumped to. */
  mend(): void;
}

/** Says what it struck, or nothing if there was nothing to strike. */
type Strike = () => string | undefined;

/** Those that make the agent decide something matter most in combination, so they come more often. */
const chanceOf = (incident: Incident): number => (/^(container|sandbox|agent)/.test(incident) ? 0.2 : 0.07);

export function createIncidents(
  world: World,
  faults: Faults,
  plugins: readonly Plugin[],
  killAgent: Strike,
): Incidents {
  const { api, cri, host, clock, processes, subjects, journal } = world;
  const { dice } = faults;
  const lasting = new Map<string, Cancel>();

  function forAWhile(what: string, set: (isBroken: boolean) => void): string | undefined {
    if (lasting.has(what)) return undefined;
    const mend = (): void => {
      cancelTimer();
      lasting.delete(what);
      journal.note(`${what} is mended`);
      set(false);
    };
    const cancelTimer = clock.after(dice.pick([300, 2000, 8000, 25_000]), mend);
    lasting.set(what, mend);
    set(true);
    return what;
  }

  function jump(direction: 1 | -1): string {
    const offsetMs = direction * dice.pick([2000, 90_000, 3_600_000, 86_400_000]);
    clock.jump(offsetMs);
    return `by ${offsetMs} ms`;
  }

  const roomy = host.usage;
  const strikes: Record<Incident, Strike> = {
    "watch: cut"() {
      if (api.openWatches().length === 0) return undefined;
      api.dropWatches();
      return "";
    },
    "watch: gap": () =>
      forAWhile("the API server", (isBroken) => {
        if (!isBroken) api.compact();
        api.setDown(isBroken);
      }),
    "api: away": () => forAWhile("the API server", api.setDown),
    "runtime: away": () => forAWhile("the runtime", (isBroken) => cri.set({ availability: isBroken ? "down" : "up" })),
    "runtime: frozen": () =>
      forAWhile("the runtime", (isBroken) => cri.set({ availability: isBroken ? "frozen" : "up" })),
    "plugin: restarts"() {
      const plugin = dice.pick(plugins);
      return plugin && forAWhile(plugin.name, (isBroken) => (isBroken ? plugin.kill() : plugin.start()));
    },
    "clock: jumps ahead": () => jump(1),
    "clock: jumps back": () => jump(-1),
    "disk: full": () =>
      forAWhile("the disk", (isFull) => (host.usage = isFull ? { ...roomy, freeBytes: 0, availableBytes: 0 } : roomy)),
    "mount: busy"() {
      const target = dice.pick(host.now.mounts.list().filter((mount) => mount.target.includes("/pods/")))?.target;
      return target && forAWhile(target, (isBusy) => host.setBusy(target, isBusy));
    },
    "container: crashes"() {
      const run = dice.pick(processes.running());
      if (run) cri.exit(run.container.status.id, 137, "OOMKilled");
      return run && describeRun(run);
    },
    "container: fails its probes"() {
      const hasLiveness = ({ subject, name }: (typeof runs)[number]): boolean =>
        findContainer(subject.pod, name)?.livenessProbe !== undefined;
      const runs = processes.running();
      const run = dice.pick(runs.filter(hasLiveness));
      if (run) run.isSick = true;
      return run && describeRun(run);
    },
    "sandbox: dies"() {
      const sandbox = dice.pick(cri.sandboxes().filter(isReady));
      if (!sandbox) return undefined;
      subjects.ofSandbox(sandbox).lostSandbox = true;
      cri.killSandbox(sandbox.status.id);
      return `${sandbox.status.id.slice(0, 8)} of ${sandbox.status.metadata?.uid}`;
    },
    "agent: killed": killAgent,
  };

  return {
    roll() {
      for (const incident of INCIDENTS) {
        const struck = faults.roll(incident, chanceOf(incident)) ? strikes[incident]() : undefined;
        if (struck !== undefined) faults.count(incident, struck);
      }
    },
    mend: () => [...lasting.values()].forEach((mend) => mend()),
  };
}
