import { sleep, systemClock, type Clock } from "@kubelet-ts/base";
import type { HttpResponse } from "@kubelet-ts/host";
import type { Call } from "@kubelet-ts/server-api";
import { systemProfiler } from "../system/profiler.ts";
import { encodeProfile } from "./pprof.ts";
import type { Profiler, Sampled } from "./profiler.ts";

export interface ProfileOptions {
  profiler?: Profiler;
  clock?: Clock;
}

const MAX_SECONDS = 600;
const PROFILES = new Map<string, { what: Sampled; seconds: number; about: string }>([
  ["profile", { what: "cpu", seconds: 30, about: "where the processor's time goes" }],
  ["heap", { what: "heap", seconds: 10, about: "memory in use, by the code that allocated it while sampling" }],
  ["allocs", { what: "allocs", seconds: 10, about: "memory allocated while sampling, freed or not" }],
]);
const INDEX = [...PROFILES].map(([name, { seconds, about }]) => `/debug/pprof/${name}?seconds=${seconds}\t${about}`);

function text(status: number, message: string): HttpResponse {
  // With the second header, pprof shows the message to its user.
  return { status, headers: { "content-type": "text/plain; charset=utf-8", "x-go-pprof": "1" }, body: `${message}\n` };
}

/** Answers the paths below `/debug/pprof/`. Nothing is sampled between requests. */
export function createProfileHandler(options: ProfileOptions = {}): (call: Call) => Promise<HttpResponse> {
  const { profiler = systemProfiler, clock = systemClock } = options;
  let busy = false;

  return async ({ rest, query, request }) => {
    if (rest.length === 0) return text(200, INDEX.join("\n"));
    const name = rest.join("/");
    const profile = PROFILES.get(name);
    if (!profile) return text(404, `no such profile; there are: ${[...PROFILES.keys()].join(", ")}`);
    const asked = query.get("seconds") ?? String(profile.seconds);
    const seconds = /^\d+$/.test(asked) ? Number(asked) : 0;
    if (seconds < 1 || seconds > MAX_SECONDS)
      return text(400, `seconds must be a whole number from 1 to ${MAX_SECONDS}`);
    if (busy) return text(429, "another profile is being taken");

    busy = true;
    try {
      const startMs = clock.nowMs();
      const roots = await profiler.sample(profile.what, () => sleep(clock, seconds * 1000, request.signal));
      const headers = {
        "content-type": "application/octet-stream",
        "content-disposition": `attachment; filename="${name}"`,
      };
      return { status: 200, headers, body: encodeProfile(profile.what, roots, startMs, seconds * 1000) };
    } finally {
      busy = false;
    }
  };
}
