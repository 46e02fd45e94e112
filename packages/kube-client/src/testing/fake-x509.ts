import type { CertificateSubject } from "@kubelet-ts/host";
import type { X509 } from "../certificates/x509.ts";

export interface Validity {
  readonly notBeforeMs: number;
  readonly notAfterMs: number;
}

interface Request {
  readonly subject: CertificateSubject;
  readonly keyId: number;
}

function wrap(label: string, content: object): string {
  return `-----BEGIN ${label}-----\n${btoa(JSON.stringify(content))}\n-----END ${label}-----\n`;
}

function unwrap<T extends object>(label: string, pem: string): T {
  const [, body] = new RegExp(`-----BEGIN ${label}-----([^-]+)-----END`).exec(pem) ?? [];
  if (!body) throw new Error(`it holds no PEM ${label.toLowerCase()}`);
  return JSON.parse(atob(body)) as T;
}

function includesAll(all: readonly string[] = [], some: readonly string[] = []): boolean {
  return some.every((each) => all.includes(each));
}

let keysMade = 0;

/** JSON in PEM's armour, with no cryptography, so that it runs in virtual time. */
export const fakeX509: X509 = {
  async createRequest(subject) {
    const keyId = ++keysMade;
    return { request: wrap("CERTIFICATE REQUEST", { subject, keyId }), key: wrap("PRIVATE KEY", { keyId }) };
  },
  parse({ cert, key }) {
    const content = unwrap<Request & Validity>("CERTIFICATE", cert);
    const { subject, keyId, notBeforeMs, notAfterMs } = content;
    if (unwrap<Request>("PRIVATE KEY", key).keyId !== keyId)
      throw new Error("the key does not belong to the certificate");
    return {
      cert: wrap("CERTIFICATE", content),
      key: wrap("PRIVATE KEY", { keyId }),
      notBeforeMs,
      notAfterMs,
      isFor: (wanted) =>
        wanted.commonName === subject.commonName &&
        (["organizations", "dnsNames", "ips"] as const).every((part) => includesAll(subject[part], wanted[part])),
    };
  },
};

/** The certificate for one of `fakeX509`'s requests. */
export function signFakeRequest(request: string, validity: Validity): string {
  return wrap("CERTIFICATE", { ...unwrap<Request>("CERTIFICATE REQUEST", request), ...validity });
}
