import { X509Certificate } from "node:crypto";
import type { Socket } from "node:net";
import { DEFAULT_CIPHERS, TLSSocket, type TlsOptions } from "node:tls";
import { KubeletError } from "@kubelet-ts/base";
import type { ClientCertificate, ServerTls } from "../network.ts";

const TLS_13_CIPHERS = ["TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256"];

/** OpenSSL's name for a suite of TLS 1.2 or older. */
export function opensslCipherName(standardName: string): string {
  return standardName
    .replace(/^TLS_(RSA_)?/, "")
    .replace("WITH_", "")
    .replace(/AES_(\d+)(_CBC)?/, "AES$1")
    .replace("3DES_EDE_CBC", "DES_CBC3")
    .replace("POLY1305_SHA256", "POLY1305")
    .replaceAll("_", "-");
}

/** Node takes any text for a list of authorities, and would then turn every client away without a word. */
function requireCertificate(clientCa: string): void {
  try {
    new X509Certificate(clientCa);
  } catch (cause) {
    throw new KubeletError("EINVAL", "the client CA holds no PEM certificate", { cause });
  }
}

export function serverTlsOptions({ cert, key, clientCa, minVersion = "TLSv1.2", ciphers = [] }: ServerTls): TlsOptions {
  if (clientCa !== undefined) requireCertificate(clientCa);
  const chosen = ciphers.filter((name) => !TLS_13_CIPHERS.includes(name)).map(opensslCipherName);
  const list = ciphers.length > 0 ? [...TLS_13_CIPHERS, ...chosen].join(":") : DEFAULT_CIPHERS;
  const isLegacy = minVersion === "TLSv1" || minVersion === "TLSv1.1";
  return {
    cert,
    key,
    minVersion,
    // OpenSSL speaks the versions before 1.2 only at its lowest security level.
    ciphers: isLegacy ? `${list}:@SECLEVEL=0` : list,
    // With no list at all, any certificate from a public authority would count as verified.
    ca: clientCa || [],
    requestCert: Boolean(clientCa),
    rejectUnauthorized: false,
  };
}

export function verifiedClient(socket: Socket): ClientCertificate | undefined {
  if (!(socket instanceof TLSSocket) || !socket.authorized) return undefined;
  const { subject, valid_to: validTo } = socket.getPeerCertificate();
  // A connection, or a session that is resumed, can outlast the certificate that began it.
  if (!subject || Date.parse(validTo) < Date.now()) return undefined;
  // Node gives a list for an attribute that repeats, and Go takes the last common name.
  const all = (values: string | string[] | undefined): string[] => [values ?? []].flat();
  return { commonName: all(subject.CN).at(-1) ?? "", organizations: all(subject.O) };
}
