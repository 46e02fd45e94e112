import type { CertificateSubject, KeyPair } from "@kubelet-ts/host";

/** A certificate with its key. `cert` may go on with the rest of its chain. */
export interface Certificate extends KeyPair {
  readonly notBeforeMs: number;
  readonly notAfterMs: number;
  /** Whether it has this common name, and at least these organizations and names. */
  isFor(subject: CertificateSubject): boolean;
}

/** The port for cryptography. Everything is PEM text. */
export interface X509 {
  /** A PKCS #10 request, for a new key. */
  createRequest(subject: CertificateSubject): Promise<{ request: string; key: string }>;
  /** Either text may hold both halves. Throws if one is missing, or if they do not belong together. */
  parse(pair: KeyPair): Certificate;
}
