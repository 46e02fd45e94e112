import assert from "node:assert/strict";
import type { ContractCase } from "@kubelet-ts/base/testing";
import type { KeyPair } from "@kubelet-ts/host";
import type { X509 } from "../certificates/x509.ts";
import type { Validity } from "./fake-x509.ts";

export interface X509Subject {
  readonly x509: X509;
  /** Issues a certificate for all that the request asks. */
  sign(request: string, validity: Validity): string | Promise<string>;
}

const SUBJECT = {
  commonName: "system:node:a",
  organizations: ["system:nodes"],
  dnsNames: ["a", "a.example"],
  ips: ["10.0.0.1", "fd00::1"],
};
// X.509 writes the years from 2050 on in another format.
const VALIDITY = { notBeforeMs: 1_700_000_000_000, notAfterMs: 3_000_000_000_000 };

async function issue({ x509, sign }: X509Subject): Promise<KeyPair> {
  const { request, key } = await x509.createRequest(SUBJECT);
  return { cert: await sign(request, VALIDITY), key };
}

export const x509Contract: readonly ContractCase<X509Subject>[] = [
  {
    name: "a certificate tells its term, and is for its subject or for less",
    async run(subject) {
      const { notBeforeMs, notAfterMs, isFor } = subject.x509.parse(await issue(subject));
      assert.deepEqual({ notBeforeMs, notAfterMs }, VALIDITY);
      assert.ok(isFor(SUBJECT) && isFor({ ...SUBJECT, dnsNames: [], ips: ["fd00::1"] }));
      const others = [{ commonName: "b" }, { organizations: ["b"] }, { dnsNames: ["b"] }, { ips: ["10.0.0.2"] }];
      for (const other of others) assert.ok(!isFor({ ...SUBJECT, ...other }), JSON.stringify(other));
    },
  },
  {
    name: "one file with both halves, saved with CRLF, gives the same pair",
    async run(subject) {
      const pair = await issue(subject);
      const both = `${pair.key}\n${pair.cert}`.replaceAll("\n", "\r\n");
      const [clean, saved] = [subject.x509.parse(pair), subject.x509.parse({ cert: both, key: both })];
      assert.deepEqual([saved.cert, saved.key], [clean.cert, clean.key]);
    },
  },
  {
    name: "a missing half, and another certificate's key, are refused",
    async run(subject) {
      const [{ cert, key }, other] = [await issue(subject), await issue(subject)];
      assert.throws(() => subject.x509.parse({ cert: key, key }), /no PEM certificate/);
      assert.throws(() => subject.x509.parse({ cert, key: cert }), /no PEM private key/);
      assert.throws(() => subject.x509.parse({ cert, key: other.key }), /does not belong/);
    },
  },
];
