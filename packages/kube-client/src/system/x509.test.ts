import { webcrypto } from "node:crypto";
import { Pkcs10CertificateRequest, X509CertificateGenerator } from "@peculiar/x509";
import { describe, expect, test } from "vitest";
import { fakeX509, signFakeRequest, x509Contract } from "../testing/index.ts";
import { systemX509 } from "./x509.ts";

const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const authority = await webcrypto.subtle.generateKey(signingAlgorithm, false, ["sign"]);

async function sign(pem, { notBeforeMs, notAfterMs }) {
  const request = new Pkcs10CertificateRequest(pem);
  expect(await request.verify()).toBe(true);
  const certificate = await X509CertificateGenerator.create({
    serialNumber: "01",
    issuer: "CN=authority",
    subject: request.subjectName,
    extensions: request.extensions,
    publicKey: request.publicKey,
    notBefore: new Date(notBeforeMs),
    notAfter: new Date(notAfterMs),
    signingKey: authority.privateKey,
    signingAlgorithm,
  });
  return certificate.toString("pem");
}

describe.for([
  { name: "the real X.509", x509: systemX509, sign },
  { name: "the fake X.509", x509: fakeX509, sign: signFakeRequest },
])("$name", (subject) => {
  for (const rule of x509Contract) test(rule.name, () => rule.run(subject));
});
