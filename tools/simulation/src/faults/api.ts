import { sleep } from "@kubelet-ts/base";
import type { ApiTransport } from "@kubelet-ts/kube-client";
import type { World } from "../world/world.ts";
import type { Faults } from "./faults.ts";
import type { Gate } from "./gate.ts";

/** The real transport's pings end a silent connection after about this long. */
const SILENCE_MS = 45_000;

const errorOf = (kind: string): Error => new Error(`injected ${kind === "timeout" ? "ETIMEDOUT" : "ECONNRESET"}`);

/** The refusals that a sound server gives now and then. */
export function injectRefusals({ api }: World, faults: Faults): void {
  api.inject(({ verb, resource }) => {
    if ((verb === "update" || verb === "patch") && faults.roll("api: conflict", 0.1)) {
      faults.count("api: conflict", resource);
      return { kind: "refuse", status: 409, message: "the object has been modified" };
    }
    if (!faults.roll("api: throttles", 0.04)) return undefined;
    faults.count("api: throttles", resource);
    return { kind: "refuse", status: 429, retryAfterSeconds: 1 };
  });
}

export function faultyTransport({ api, clock }: World, faults: Faults, gate: Gate): ApiTransport {
  const transport = api.transport();

  async function* lagging(body: AsyncIterable<Uint8Array>, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    for await (const chunk of body) {
      if (faults.roll("watch: late", 0.08)) {
        faults.count("watch: late");
        await sleep(clock, faults.dice.pick([50, 1000, 8000]), signal);
      }
      yield chunk;
    }
  }

  return {
    send: (request, signal) =>
      gate.pass({
        port: "api",
        label: `${request.method} ${request.path}`,
        changes: request.method !== "GET" || request.path.includes("/pods"),
        signal,
        hangMs: SILENCE_MS,
        errorOf,
        async act() {
          const response = await transport.send(request, signal);
          return request.path.includes("watch=") ? { ...response, body: lagging(response.body, signal) } : response;
        },
      }),
  };
}
