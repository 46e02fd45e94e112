import { isIP } from "node:net";
import { createWatched, type Watched } from "@kubelet-ts/base";
import type { CertificateSubject } from "@kubelet-ts/host";
import type { KubeNode } from "@kubelet-ts/kube-model";
import type { KubeClient } from "../client.ts";
import { createKeeper, type KeptCertificate } from "./keeper.ts";
import { withDefaults, type CertificateOptions } from "./options.ts";
import { nodeSubject, requestCertificate } from "./signing.ts";
import { createStore } from "./store.ts";
import type { Certificate } from "./x509.ts";

export interface ServingCertificateOptions extends CertificateOptions {
  client: KubeClient;
  /** The certificate is for the addresses in its status, and is renewed when it gains one. */
  node: Watched<KubeNode | undefined>;
  /** The paths of a pair that serves until it is due for renewal. */
  firstFiles?: { readonly cert: string; readonly key: string };
  /** Ask even while the Node has no IP address. */
  allowDnsOnly?: boolean;
}

/** A serving certificate from the cluster's `kubernetes.io/kubelet-serving` signer. Someone has to approve each. */
export function createServingCertificate(options: ServingCertificateOptions): KeptCertificate {
  const { client, node, nodeName, firstFiles, allowDnsOnly = false } = options;
  const common = withDefaults(options);
  const { files, x509 } = common;
  const store = createStore("server", common);
  const subject = createWatched<CertificateSubject | undefined>(
    undefined,
    (a, b) => JSON.stringify(a) === JSON.stringify(b),
  );

  function follow(known: KubeNode | undefined): void {
    const names = [...new Set(known?.status?.addresses?.map(({ address }) => address))].filter(Boolean).sort();
    const [ips, dnsNames] = [names.filter((name) => isIP(name)), names.filter((name) => !isIP(name))];
    const isEnough = (allowDnsOnly ? names : ips).length > 0;
    subject.set(isEnough ? { ...nodeSubject(nodeName), dnsNames, ips } : undefined);
  }

  async function find(): Promise<Certificate | undefined> {
    const stored = await store.read();
    if (stored || !firstFiles || !(await files.stat(firstFiles.cert))) return stored;
    return x509.parse({ cert: await files.readText(firstFiles.cert), key: await files.readText(firstFiles.key) });
  }

  const keeper = createKeeper({
    ...common,
    use: "server",
    store,
    find,
    subject,
    policy: () => "early",
    request: (wanted, _, signal) => requestCertificate("server", wanted, { ...common, client }, signal),
  });
  return {
    ...keeper,
    run(signal) {
      follow(node.get());
      return keeper.run(signal).finally(node.onChange(follow));
    },
  };
}
