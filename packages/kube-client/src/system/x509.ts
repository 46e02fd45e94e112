import { createPrivateKey, X509Certificate } from "node:crypto";
import type { CertificateSubject, KeyPair } from "@kubelet-ts/host";
import type { Certificate, X509 } from "../certificates/x509.ts";

function isFor(leaf: X509Certificate, { commonName, organizations = [], dnsNames, ips }: CertificateSubject): boolean {
  const { subject } = leaf.toLegacyObject();
  return (
    subject?.CN === commonName &&
    organizations.every((organization) => [subject.O].flat().includes(organization)) &&
    dnsNames.every((name) => leaf.checkHost(name, { subject: "never" })) &&
    ips.every((ip) => leaf.checkIP(ip))
  );
}

function parse({ cert, key }: KeyPair): Certificate {
  const chain = cert.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (!chain) throw new Error("it holds no PEM certificate");
  if (!key.includes("PRIVATE KEY-----")) throw new Error("it holds no PEM private key");
  const [leaf, privateKey] = [new X509Certificate(chain[0]), createPrivateKey(key)];
  if (!leaf.checkPrivateKey(privateKey)) throw new Error("the key does not belong to the certificate");
  return {
    cert: `${chain.join("\n").replaceAll("\r", "")}\n`,
    key: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    notBeforeMs: Date.parse(leaf.validFrom),
    notAfterMs: Date.parse(leaf.validTo),
    isFor: (subject) => isFor(leaf, subject),
  };
}

/** Node reads certificates by itself. The library that writes a request is loaded for the first one. */
export const systemX509: X509 = {
  createRequest: async (subject) => (await import("./signing-request.ts")).createRequest(subject),
  parse,
};
