import { bootAgent, type Agent, type AgentOptions } from "./agent.ts";
import type { World } from "./world/world.ts";

/** What systemd is to the agent: it starts a new process whenever the last has ended. */
export interface Supervisor {
  agent(): Agent;
  /** Stops the agent for good. */
  stop(): void;
  hasStopped(): boolean;
}

export function supervise(world: World, options: AgentOptions): Supervisor {
  let state: "running" | "waiting" | "stopping" | "stopped" = "running";
  let agent = boot();

  function boot(): Agent {
    const booted = bootAgent(world, options);
    void booted.ended.then(() => {
      state = state === "stopping" ? "stopped" : "waiting";
      world.clock.after(options.faults.dice.pick([10, 1000, 4000, 12_000]), () => {
        if (state !== "waiting") return;
        state = "running";
        agent = boot();
      });
    });
    return booted;
  }

  return {
    agent: () => agent,
    stop() {
      state = state === "running" ? "stopping" : "stopped";
      agent.stop();
    },
    hasStopped: () => state === "stopped",
  };
}
