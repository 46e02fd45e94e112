import type { User } from "@kubernetes/client-node";
import type { ConnectionSettings } from "./connection-settings.ts";
import type { Section } from "./kubeconfig-section.ts";

/** A user whose credentials come from a program or an identity provider. */
export type PluginUser = Pick<User, "exec" | "authProvider">;

/** Gives a function that fetches that user's current credentials. */
export type LoadPlugin = (user: PluginUser) => Promise<ConnectionSettings["credentials"]>;

const EXEC_VERSIONS = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"];
const EXEC_EXTENSION = "client.authentication.k8s.io/exec";

function clusterInfo(cluster: Section, ca: string | undefined): object {
  return {
    server: cluster.text("server"),
    "tls-server-name": cluster.text("tls-server-name"),
    "insecure-skip-tls-verify": cluster.flag("insecure-skip-tls-verify"),
    "proxy-url": cluster.text("proxy-url"),
    "certificate-authority-data": ca && Buffer.from(ca).toString("base64"),
    config: cluster.items("extensions").find((item) => item.text("name") === EXEC_EXTENSION)?.fields.extension,
  };
}

function execUser(exec: Section, cluster: Section, ca: string | undefined): PluginUser {
  exec.expectOnly("apiVersion", "command", "args", "env", "installHint", "interactiveMode", "provideClusterInfo");
  const [apiVersion = "", command, args] = [exec.text("apiVersion"), exec.text("command"), exec.fields.args ?? []];
  if (!EXEC_VERSIONS.includes(apiVersion)) throw exec.problem("apiVersion", `must be ${EXEC_VERSIONS.join(" or ")}`);
  if (!command) throw exec.problem("command", "is missing");
  if (!Array.isArray(args) || args.some((arg) => typeof arg !== "string"))
    throw exec.problem("args", "must be a list of texts");
  if (exec.text("interactiveMode") === "Always")
    throw exec.problem("interactiveMode", "cannot be Always: an agent has no terminal");
  const spec = { interactive: false, cluster: exec.flag("provideClusterInfo") ? clusterInfo(cluster, ca) : undefined };
  const env = exec.items("env").map((item) => ({ name: item.text("name"), value: item.text("value") ?? "" }));
  // The plugin protocol requires this variable, and client-node does not set it.
  env.push({ name: "KUBERNETES_EXEC_INFO", value: JSON.stringify({ apiVersion, kind: "ExecCredential", spec }) });
  return { exec: { command: command.includes("/") ? exec.file("command") : command, args, env } };
}

export function pluginUserOf(user: Section, cluster: Section, ca: string | undefined): PluginUser | undefined {
  const [exec, provider] = [user.child("exec"), user.child("auth-provider")];
  if (exec && provider) throw user.problem("auth-provider", "cannot be used together with exec");
  if (exec) return execUser(exec, cluster, ca);
  if (!provider) return undefined;
  if (provider.text("name") !== "oidc")
    throw provider.problem("name", "must be oidc; for any other, use an exec plugin");
  return { authProvider: { name: "oidc", config: { ...provider.child("config")?.fields } } };
}
