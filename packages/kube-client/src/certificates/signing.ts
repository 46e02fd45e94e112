import { createScope, createWatched, messageOf, runTogether, untilWatched } from "@kubelet-ts/base";
import type { CertificateSubject } from "@kubelet-ts/host";
import type { Wire } from "@kubelet-ts/kube-model";
import type { V1CertificateSigningRequest } from "@kubernetes/client-node";
import { createReflector, type FollowerOptions } from "../reflector.ts";
import type { Resource } from "../resources.ts";
import type { CertificateUse } from "./store.ts";
import type { Certificate, X509 } from "./x509.ts";

type SigningRequest = Wire<V1CertificateSigningRequest>;

export const signingRequests: Resource<SigningRequest> = {
  apiVersion: "certificates.k8s.io/v1",
  kind: "CertificateSigningRequest",
  plural: "certificatesigningrequests",
};

const PURPOSES = {
  client: { signerName: "kubernetes.io/kube-apiserver-client-kubelet", usages: ["digital signature", "client auth"] },
  server: { signerName: "kubernetes.io/kubelet-serving", usages: ["digital signature", "server auth"] },
};

export function nodeSubject(nodeName: string): CertificateSubject {
  return { commonName: `system:node:${nodeName}`, organizations: ["system:nodes"], dnsNames: [], ips: [] };
}

type Outcome = { readonly kind: "issued"; readonly pem: string } | { readonly kind: "refused"; readonly why: string };

function outcomeOf({ status: { conditions = [], certificate } = {} }: SigningRequest): Outcome | undefined {
  const refusal = conditions.find(({ type }) => type === "Denied" || type === "Failed");
  if (refusal) {
    const what = refusal.type === "Denied" ? "was denied" : "failed";
    return { kind: "refused", why: [what, refusal.reason, refusal.message].filter(Boolean).join(": ") };
  }
  return certificate ? { kind: "issued", pem: Buffer.from(certificate, "base64").toString() } : undefined;
}

async function awaitOutcome(name: string, options: FollowerOptions, signal: AbortSignal): Promise<Outcome | undefined> {
  const outcome = createWatched<Outcome | undefined>(undefined);
  const reflector = createReflector({ ...options, resource: signingRequests, name });
  const look = (): void => {
    const request = reflector.get(name);
    outcome.set(outcome.get() ?? (request ? outcomeOf(request) : { kind: "refused", why: "was deleted" }));
  };
  reflector.onChange(look);
  reflector.synced.onChange(look);
  const scope = createScope(signal);
  const end = (scoped: AbortSignal): Promise<void> => untilWatched(outcome, Boolean, scoped).then(() => scope.cancel());
  await runTogether(reflector, { run: end }).run(scope.signal);
  return outcome.get();
}

/** Has the cluster sign a new key, and waits for as long as the signal allows. */
export async function requestCertificate(
  use: CertificateUse,
  subject: CertificateSubject,
  { x509, ...options }: FollowerOptions & { x509: X509 },
  signal: AbortSignal,
): Promise<Certificate> {
  const { request, key } = await x509.createRequest(subject);
  const spec = { ...PURPOSES[use], request: Buffer.from(request).toString("base64") };
  const created = await options.client.create(
    signingRequests,
    { metadata: { generateName: "csr-" }, spec },
    { signal },
  );
  const name = created.metadata?.name ?? "";
  options.logger?.info("Waiting for a certificate signing request to be approved and signed", { use, csr: name });
  const outcome = await awaitOutcome(name, options, signal);
  if (!outcome) throw new Error(`the signing request ${name} was not approved and signed: ${messageOf(signal.reason)}`);
  if (outcome.kind === "refused") throw new Error(`the signing request ${name} ${outcome.why}`);
  return x509.parse({ cert: outcome.pem, key });
}
