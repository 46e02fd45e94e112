import { lookup } from "node:dns/promises";
import type { Network } from "../network.ts";
import { dial } from "./connection.ts";
import { request } from "./http-client.ts";
import { serve } from "./http-server.ts";

export const systemNetwork: Network = {
  dial,
  request,
  serve,
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  grpcHealth: async (check, signal) => (await import("./grpc-health.ts")).grpcHealth(check, signal),
  selfSignedCertificate: async (subject) => (await import("./certificate.ts")).selfSignedCertificate(subject),
};
