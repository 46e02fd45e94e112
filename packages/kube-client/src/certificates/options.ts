import { silentLogger, systemClock, systemRandom, type Clock, type Logger, type Random } from "@kubelet-ts/base";
import { systemHost, type Files, type Host } from "@kubelet-ts/host";
import { systemX509 } from "../system/x509.ts";
import type { X509 } from "./x509.ts";

/** What both of a node's certificates take. */
export interface CertificateOptions {
  nodeName: string;
  /** `/var/lib/kubelet/pki` by default. */
  certDir?: string;
  host?: Pick<Host, "files">;
  x509?: X509;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

export function withDefaults({
  certDir = "/var/lib/kubelet/pki",
  host: { files } = systemHost,
  x509 = systemX509,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: CertificateOptions): { certDir: string; files: Files; x509: X509; clock: Clock; random: Random; logger: Logger } {
  return { certDir, files, x509, clock, random, logger };
}
