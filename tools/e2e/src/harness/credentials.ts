import { randomBytes } from "node:crypto";
import { facts, run, until, writeConfig, type KubeletOptions } from "@kubelet-ts/dev/cluster";
import { KubeConfig } from "@kubernetes/client-node";
import { coordination, kubectl } from "./api.ts";

export const clusterCa = `${facts.pki}/ca.crt`;

export function writeKubeconfig(path: string, user: object, more: object = {}): string {
  const cluster = { server: `https://${facts.nodeIp}:6443`, "certificate-authority": clusterCa, ...more };
  return writeConfig(path, {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "e2e",
    contexts: [{ name: "e2e", context: { cluster: "e2e", user: "e2e" } }],
    clusters: [{ name: "e2e", cluster }],
    users: [{ name: "e2e", user }],
  });
}

/** A client certificate from the cluster's authority, and its key, in one text. */
export async function issuePem(user = `system:node:${facts.nodeName}`, validity = "1h"): Promise<string> {
  const flags = [`--client-name=${user}`, "--org=system:nodes", `--validity-period=${validity}`];
  const issued = new KubeConfig();
  issued.loadFromString(await run(["kubeadm", "kubeconfig", "user", "--config=/run/kubeadm.yaml", ...flags]));
  const { certData = "", keyData = "" } = issued.getCurrentUser() ?? {};
  return atob(certData) + atob(keyData);
}

/** A kubeconfig's user whose certificate and key are in this file. */
export function pemUser(path: string): object {
  return { "client-certificate": path, "client-key": path };
}

/** A token whose requests for a node's client certificate are approved, as kubeadm arranges it. */
export async function bootstrapToken(): Promise<string> {
  const [id, secret] = [randomBytes(3).toString("hex"), randomBytes(8).toString("hex")];
  const fields = [`token-id=${id}`, `token-secret=${secret}`, "usage-bootstrap-authentication=true"];
  const options = [
    "-n=kube-system",
    "--type=bootstrap.kubernetes.io/token",
    ...fields.map((each) => `--from-literal=${each}`),
  ];
  await kubectl("create", "secret", "generic", `bootstrap-token-${id}`, ...options);
  for (const role of ["node-bootstrapper", "certificates.k8s.io:certificatesigningrequests:nodeclient"]) {
    await kubectl(
      "create",
      "clusterrolebinding",
      `${id}-${role}`,
      `--clusterrole=system:${role}`,
      `--user=system:bootstrap:${id}`,
    );
  }
  return `${id}.${secret}`;
}

/** For a kubelet that uses this kubeconfig, with a heartbeat every two seconds. */
export function usingKubeconfig(path: string, { config, flags = [], ...rest }: KubeletOptions = {}): KubeletOptions {
  return { ...rest, config: { nodeLeaseDurationSeconds: 8, ...config }, flags: [`--kubeconfig=${path}`, ...flags] };
}

/** Waits for a heartbeat that is sent from now on, which shows that the API server accepts the kubelet. */
export async function expectHeartbeat(): Promise<void> {
  const sinceMs = Date.now();
  const lease = { namespace: "kube-node-lease", name: facts.nodeName };
  const isRenewed = async (): Promise<boolean> =>
    new Date((await coordination.readNamespacedLease(lease)).spec?.renewTime ?? 0).getTime() > sinceMs;
  await until("a heartbeat", isRenewed, { timeoutMs: 180_000, intervalMs: 500 });
}
