import { createPrivateKey, X509Certificate } from "node:crypto";

export interface CertificateFacts {
  readonly commonName: string;
  readonly notBeforeMs: number;
  readonly notAfterMs: number;
}

/** The certificates in a PEM text, in order. Throws if there is none, or if a key is given that is not the first one's. */
export function readCertificates(pem: string, key?: string): [CertificateFacts, ...CertificateFacts[]] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  const [first, ...others] = blocks.map((block) => new X509Certificate(block));
  if (!first) throw new Error("it holds no PEM certificate");
  if (key !== undefined && !first.checkPrivateKey(createPrivateKey(key))) {
    throw new Error("the key does not belong to the certificate");
  }
  const factsOf = (certificate: X509Certificate): CertificateFacts => ({
    commonName: String(certificate.toLegacyObject().subject?.CN ?? ""),
    notBeforeMs: Date.parse(certificate.validFrom),
    notAfterMs: Date.parse(certificate.validTo),
  });
  return [factsOf(first), ...others.map(factsOf)];
}
