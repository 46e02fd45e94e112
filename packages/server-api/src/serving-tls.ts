import { isIP } from "node:net";
import { dirname } from "node:path/posix";
import {
  createWakeup,
  KubeletError,
  messageOf,
  sleep,
  untilWatched,
  type Clock,
  type Logger,
  type Watched,
} from "@kubelet-ts/base";
import type { Files, KeyPair, Network, ServerTls } from "@kubelet-ts/host";

export interface TlsOptions {
  /** Used in place of any files. The port opens once it has a value. */
  certificate?: Watched<KeyPair | undefined>;
  /** Give both or neither. With neither, a self-signed pair is made once and kept in `certDir`. */
  tlsCertFile?: string;
  tlsPrivateKeyFile?: string;
  /** `/var/lib/kubelet/pki` by default. */
  certDir?: string;
  /** Without it, no client certificate is accepted. */
  clientCaFile?: string;
  tlsMinVersion?: "VersionTLS10" | "VersionTLS11" | "VersionTLS12" | "VersionTLS13";
  tlsCipherSuites?: readonly string[];
}

export interface TlsPorts {
  readonly files: Files;
  readonly network: Network;
  readonly clock: Clock;
  readonly logger: Logger;
}

export interface ServingTls {
  readonly initial: ServerTls;
  /** Applies the files again whenever they change, and keeps what it has while they are broken. */
  keepFresh(apply: (tls: ServerTls) => void, signal: AbortSignal): Promise<never>;
}

const VERSIONS = {
  VersionTLS10: "TLSv1",
  VersionTLS11: "TLSv1.1",
  VersionTLS12: "TLSv1.2",
  VersionTLS13: "TLSv1.3",
} as const;
/** A certificate and its key are seldom replaced in one step. */
const SETTLE_MS = 500;
/** A watch on a folder misses a change behind a symlink that leads out of it. */
const RECHECK_MS = 300_000;

async function selfSignedPaths(
  certDir: string,
  hostname: string,
  { files, network, clock, logger }: TlsPorts,
): Promise<KeyPair> {
  const paths = { cert: `${certDir}/kubelet.crt`, key: `${certDir}/kubelet.key` };
  if (await files.stat(paths.cert)) return paths;
  const commonName = `${hostname}@${Math.floor(clock.nowMs() / 1000)}`;
  const names = isIP(hostname) ? { dnsNames: [], ips: [hostname] } : { dnsNames: [hostname], ips: [] };
  const { cert, key } = await network.selfSignedCertificate({ commonName, ...names });
  await files.makeDir(certDir);
  // The certificate goes last: it is what says that the pair is whole.
  await files.writeAtomic(paths.key, key, { mode: 0o600 });
  await files.writeAtomic(paths.cert, cert, { mode: 0o644 });
  logger.info("Made a self-signed serving certificate", { path: paths.cert });
  return paths;
}

interface PairSource {
  readonly paths: readonly string[];
  read(): Promise<KeyPair>;
}

async function onceGiven(
  certificate: Watched<KeyPair | undefined>,
  logger: Logger,
  signal: AbortSignal,
): Promise<PairSource> {
  if (!certificate.get()) logger.info("The kubelet API will listen once it has a serving certificate");
  await untilWatched(certificate, Boolean, signal);
  return {
    paths: [],
    async read() {
      const pair = certificate.get();
      if (!pair) throw new KubeletError("BAD_TLS", "the serving certificate was withdrawn");
      return { cert: pair.cert, key: pair.key };
    },
  };
}

export async function loadServingTls(
  options: TlsOptions,
  hostname: string,
  ports: TlsPorts,
  starting: AbortSignal,
): Promise<ServingTls> {
  const { certificate, tlsCertFile, tlsPrivateKeyFile, clientCaFile, tlsMinVersion, tlsCipherSuites } = options;
  const { files, clock, logger } = ports;
  if (!tlsCertFile !== !tlsPrivateKeyFile) {
    throw new KubeletError("BAD_TLS", "tlsCertFile and tlsPrivateKeyFile must be set together");
  }

  async function readPem(setting: string, path: string): Promise<string> {
    try {
      return await files.readText(path);
    } catch (cause) {
      throw new KubeletError("BAD_TLS", `cannot use ${setting} ${path}: ${messageOf(cause)}`, { cause });
    }
  }

  async function fromFiles(): Promise<PairSource> {
    const { cert, key } =
      tlsCertFile && tlsPrivateKeyFile
        ? { cert: tlsCertFile, key: tlsPrivateKeyFile }
        : await selfSignedPaths(options.certDir ?? "/var/lib/kubelet/pki", hostname, ports);
    return {
      paths: [cert, key],
      read: async () => ({ cert: await readPem("tlsCertFile", cert), key: await readPem("tlsPrivateKeyFile", key) }),
    };
  }

  const source = certificate ? await onceGiven(certificate, logger, starting) : await fromFiles();
  const read = async (): Promise<ServerTls> => ({
    ...(await source.read()),
    clientCa: clientCaFile ? await readPem("authentication.x509.clientCAFile", clientCaFile) : undefined,
    minVersion: tlsMinVersion ? VERSIONS[tlsMinVersion] : undefined,
    ciphers: tlsCipherSuites?.length ? tlsCipherSuites : undefined,
  });

  let applied = await read();
  async function reload(apply: (tls: ServerTls) => void): Promise<void> {
    const fresh = await read();
    if (fresh.cert === applied.cert && fresh.key === applied.key && fresh.clientCa === applied.clientCa) return;
    apply(fresh);
    applied = fresh;
    logger.info("Reloaded the serving certificate and the client authorities");
  }

  return {
    initial: applied,
    async keepFresh(apply, signal) {
      const changed = createWakeup(clock);
      const folders = new Set([...source.paths, ...(clientCaFile ? [clientCaFile] : [])].map(dirname));
      const cancels = [...folders].flatMap((folder) => {
        try {
          return files.watch(folder, changed.wake);
        } catch (error) {
          logger.error("Cannot watch for new certificates, so they are read every five minutes", error, { folder });
          return [];
        }
      });
      if (certificate) cancels.push(certificate.onChange(changed.wake));
      // Something may have changed before the watches began.
      changed.wake();
      try {
        for (;;) {
          await changed.wait(signal, RECHECK_MS);
          await sleep(clock, SETTLE_MS, signal);
          await reload(apply).catch((error: unknown) => logger.error("Keeping the certificates in use", error));
        }
      } finally {
        for (const cancel of cancels) cancel();
      }
    },
  };
}
