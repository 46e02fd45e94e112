import { KeyObject, randomBytes, webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";
import type { CertificateSubject, KeyPair } from "../network.ts";

const HOUR_MS = 3_600_000;
const YEAR_MS = 365 * 24 * HOUR_MS;
/** RSA, as the Go kubelet's is, so that a list of cipher suites that was written for it still works. */
const ALGORITHM = {
  name: "RSASSA-PKCS1-v1_5",
  hash: "SHA-256",
  modulusLength: 2048,
  publicExponent: Uint8Array.of(1, 0, 1),
};

export async function selfSignedCertificate(subject: CertificateSubject): Promise<KeyPair> {
  const { commonName, organizations = [], dnsNames, ips } = subject;
  const { digitalSignature, keyEncipherment, keyCertSign } = x509.KeyUsageFlags;
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const names = [
    ...dnsNames.map((value) => ({ type: "dns", value }) as const),
    ...ips.map((value) => ({ type: "ip", value }) as const),
  ];
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    keys,
    signingAlgorithm: ALGORITHM,
    serialNumber: `01${randomBytes(15).toString("hex")}`,
    name: [...organizations.map((organization) => ({ O: [organization] })), { CN: [commonName] }],
    // A client's clock may be a little behind ours.
    notBefore: new Date(Date.now() - HOUR_MS),
    notAfter: new Date(Date.now() + YEAR_MS),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(digitalSignature | keyEncipherment | keyCertSign, true),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  return { cert: `${certificate.toString("pem")}\n`, key: key.toString() };
}
