export { loadClientIdentity, type ClientIdentity, type ClientIdentityOptions } from "./client-identity.ts";
export type { KeptCertificate, Renewal } from "./keeper.ts";
export type { CertificateOptions } from "./options.ts";
export { createServingCertificate, type ServingCertificateOptions } from "./serving-certificate.ts";
export type { Certificate, X509 } from "./x509.ts";
