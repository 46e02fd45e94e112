import { text } from "node:stream/consumers";
import { daemon, run } from "@kubelet-ts/dev/cluster";
import { fromKubelet } from "./api.ts";
import { sum } from "./footprint.ts";

export interface Traffic {
  readonly requests: number;
  readonly kib: number;
  readonly connections: number;
}

const numbersIn = (source: string, pattern: RegExp): number[] =>
  [...source.matchAll(pattern)].map(([, n]) => Number(n));

/** Requests are the kubelet's own count, and bytes are the kernel's, for both directions and with TLS. */
async function totals(): Promise<Traffic> {
  const metrics = await text(fromKubelet("/metrics"));
  const table = await run(["ss", "--tcp", "--info", "--processes", "--oneline", "dport = :6443"]);
  const sockets = table.split("\n").filter((line) => line.includes(`pid=${daemon("kubelet").pid()},`));
  return {
    requests: sum(numbersIn(metrics, /^rest_client_requests_total\{.*\} (\S+)$/gm)),
    kib: sum(numbersIn(sockets.join("\n"), /bytes_(?:sent|received):(\d+)/g)) / 1024,
    connections: sockets.length,
  };
}

/** What passes between the kubelet and the API server during the work. */
export async function trafficOf(work: () => Promise<unknown>): Promise<Traffic> {
  const before = await totals();
  await work();
  const after = await totals();
  return { ...after, requests: after.requests - before.requests, kib: after.kib - before.kib };
}
