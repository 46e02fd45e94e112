import { dirname, resolve } from "node:path";
import { messageOf, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { stringify } from "yaml";
import { readKubeconfig, type Kubeconfig } from "../kubeconfig.ts";

export interface BootstrapOptions {
  kubeconfig: string;
  bootstrapKubeconfig: string;
  /** Where the certificate will be. */
  pemPath: string;
  files: Files;
  logger: Logger;
}

/** With the Go kubelet's names, which installers' scripts look for. */
function kubeconfigText(cluster: object, pemPath: string): string {
  const context = { cluster: "default-cluster", user: "default-auth", namespace: "default" };
  const content = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "default-context",
    contexts: [{ name: "default-context", context }],
    clusters: [{ name: context.cluster, cluster }],
    users: [{ name: context.user, user: { "client-certificate": pemPath, "client-key": pemPath } }],
  };
  return stringify(content, { version: "1.1", lineWidth: 0 });
}

/** Gives the bootstrap kubeconfig, and makes the node's own name that cluster and the certificate to come. */
export async function beginBootstrap(options: BootstrapOptions): Promise<Kubeconfig> {
  const { kubeconfig: path, files, logger } = options;
  const bootstrap = await readKubeconfig(options.bootstrapKubeconfig, { files }, { logger }).catch((cause: unknown) => {
    throw new Error(`there are no bootstrap credentials to use: ${messageOf(cause)}`, { cause });
  });
  const text = kubeconfigText(bootstrap.cluster, resolve(options.pemPath));
  if (text !== (await files.readText(path).catch(() => ""))) {
    await files.makeDir(dirname(path));
    // In place, since it may be a link, or a file that is mounted on its own. A torn one is written again.
    await files.write(path, text, { mode: 0o600 });
    logger.info("Wrote a kubeconfig from the bootstrap credentials", { path });
  }
  return bootstrap;
}
