import type { RequestOptions } from "node:https";
import { messageOf } from "@kubelet-ts/base";
import type { KubeConfig } from "@kubernetes/client-node";
import {
  invalidKubeconfig,
  problemWithServer,
  type ConnectionSettings,
  type Credentials,
} from "../connection-settings.ts";
import type { LoadPlugin } from "../kubeconfig-plugins.ts";

function pemOf(value: unknown): string | undefined {
  return typeof value === "string" || Buffer.isBuffer(value) ? value.toString() : undefined;
}

async function credentialsOf(config: KubeConfig): Promise<Credentials> {
  const headers: Record<string, string> = {};
  const options: RequestOptions = { headers };
  await config.applyToHTTPSOptions(options);
  const token = headers.Authorization?.replace(/^Bearer /, "").trim();
  return { ca: pemOf(options.ca), cert: pemOf(options.cert), key: pemOf(options.key), token };
}

/** The settings of the current context of a `KubeConfig` from `@kubernetes/client-node`. */
export function settingsFromKubeConfig(config: KubeConfig): ConnectionSettings {
  const [cluster, user] = [config.getCurrentCluster(), config.getCurrentUser()];
  if (!cluster || !user) throw invalidKubeconfig("the KubeConfig's current context needs a cluster and a user");
  const problem = problemWithServer(cluster.server);
  if (problem) throw invalidKubeconfig(`the KubeConfig's server ${problem}`);
  const unsupported = { username: user.username, impersonateUser: user.impersonateUser };
  for (const [field, value] of Object.entries(unsupported)) {
    if (value) throw invalidKubeconfig(`the KubeConfig's ${field} is not supported`);
  }
  return {
    server: cluster.server,
    serverName: cluster.tlsServerName,
    insecure: cluster.skipTLSVerify,
    proxy: cluster.proxyUrl,
    credentials: () => credentialsOf(config),
  };
}

export const loadClientNodePlugin: LoadPlugin = async (user) => {
  // This module alone costs a fifth of the memory that the whole library does.
  const { KubeConfig } = await import("@kubernetes/client-node/dist/config.js");
  const configure = (): KubeConfig => {
    const config = new KubeConfig();
    config.loadFromClusterAndUser(
      { name: "unused", server: "https://unused.invalid", skipTLSVerify: false },
      { name: "plugin", ...user },
    );
    return config;
  };
  let config = configure();
  return (last) => {
    // The library keeps a plugin's answer until it expires, even if it has been revoked.
    if (last?.wereRejected) config = configure();
    return credentialsOf(config).catch((error: unknown) => {
      // The JSON parser's message quotes the plugin's output, which may be a token.
      const why =
        error instanceof SyntaxError ? "its output is not JSON" : messageOf(error).trim() || "it gave no reason";
      throw new Error(`the kubeconfig's credential plugin failed: ${why}`);
    });
  };
};
