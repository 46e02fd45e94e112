import { codeOf, formatTime, messageOf, type Cancel, type Clock, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import type { Certificate, X509 } from "./x509.ts";

export type CertificateUse = "client" | "server";

/**
 * The Go kubelet's files, so that either kubelet carries on from the other: each certificate with its key in
 * `kubelet-USE-DATE.pem`, and the symlink `kubelet-USE-current.pem` to the one in use.
 */
export interface CertificateStore {
  readonly currentPath: string;
  /** Undefined if there is none, or none that can be used. */
  read(): Promise<Certificate | undefined>;
  save(certificate: Certificate): Promise<void>;
  watch(onChange: () => void): Promise<Cancel>;
}

export interface StoreOptions {
  certDir: string;
  files: Files;
  x509: X509;
  clock: Clock;
  logger: Logger;
}

const MAX_FILE_BYTES = 1024 * 1024;

export function createStore(use: CertificateUse, options: StoreOptions): CertificateStore {
  const { certDir, files, x509, clock, logger } = options;
  const nameOf = (qualifier: string): string => `kubelet-${use}-${qualifier}.pem`;
  const pathOf = (qualifier: string): string => `${certDir}/${nameOf(qualifier)}`;
  const currentPath = pathOf("current");

  return {
    currentPath,
    async read() {
      try {
        const pem = await files.readText(currentPath, { maxBytes: MAX_FILE_BYTES });
        return x509.parse({ cert: pem, key: pem });
      } catch (error) {
        if (codeOf(error) !== "ENOENT")
          logger.warn("Cannot use a certificate", { path: currentPath, err: messageOf(error) });
        return undefined;
      }
    },
    async save({ cert, key }) {
      const datedPath = pathOf(formatTime(clock.nowMs()).slice(0, -1).replaceAll(/[T:]/g, "-"));
      const newLink = pathOf("updated");
      await files.makeDir(certDir);
      await files.writeAtomic(datedPath, cert + key, { mode: 0o600 });
      // A rename replaces the link in one step, so there is a current certificate at every moment.
      await files.remove(newLink);
      await files.symlink(await files.realPath(datedPath), newLink);
      await files.rename(newLink, currentPath);
    },
    async watch(onChange) {
      await files.makeDir(certDir);
      return files.watch(certDir, (name = nameOf("current")) => {
        if (name === nameOf("current")) onChange();
      });
    },
  };
}
