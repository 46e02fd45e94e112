import { readFileSync } from "node:fs";
import { run } from "../processes.ts";
import { kubernetesVersion } from "../toolchain/releases.ts";
import { daemon, flags } from "./daemon.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";

const { pki, nodeIp, nodeName, adminKubeconfig } = facts;

async function issueCredentials(): Promise<void> {
  const apiVersion = "kubeadm.k8s.io/v1beta4";
  const documents = [
    {
      apiVersion,
      kind: "InitConfiguration",
      localAPIEndpoint: { advertiseAddress: nodeIp },
      nodeRegistration: { name: nodeName, criSocket: facts.runtimeEndpoint },
    },
    {
      apiVersion,
      kind: "ClusterConfiguration",
      kubernetesVersion: `v${kubernetesVersion}`,
      encryptionAlgorithm: "ECDSA-P256",
      apiServer: { certSANs: ["127.0.0.1"] },
    },
  ];
  const config = writeConfig(
    "/run/kubeadm.yaml",
    documents.map((document) => `---\n${JSON.stringify(document)}\n`).join(""),
  );
  for (const phase of ["certs", "kubeconfig"])
    await run(["kubeadm", "init", "phase", phase, "all", "--config", config]);
  // Only the kubelet reaches the API server at the node's address, so a test can cut it off alone.
  writeConfig(adminKubeconfig, readFileSync("/etc/kubernetes/super-admin.conf", "utf8").replace(nodeIp, "127.0.0.1"));
}

const apiServerFlags = flags({
  "advertise-address": nodeIp,
  "allow-privileged": true,
  "authorization-mode": "Node,RBAC",
  "client-ca-file": `${pki}/ca.crt`,
  "enable-admission-plugins": "NodeRestriction",
  "enable-bootstrap-token-auth": true,
  "etcd-servers": "http://127.0.0.1:2379",
  // Lets pods carry fields that a kubelet has off by default, as they can under a newer API server.
  "feature-gates":
    "ContainerRestartRules=true,ContainerStopSignals=true,EnvFiles=true,HostnameOverride=true,ImageVolume=true",
  "kubelet-client-certificate": `${pki}/apiserver-kubelet-client.crt`,
  "kubelet-client-key": `${pki}/apiserver-kubelet-client.key`,
  "kubelet-preferred-address-types": "InternalIP",
  "service-account-issuer": "https://kubernetes.default.svc",
  "service-account-key-file": `${pki}/sa.pub`,
  "service-account-signing-key-file": `${pki}/sa.key`,
  "service-cluster-ip-range": "10.96.0.0/16",
  "tls-cert-file": `${pki}/apiserver.crt`,
  "tls-private-key-file": `${pki}/apiserver.key`,
});

const clientFlags = flags({ kubeconfig: adminKubeconfig, "leader-elect": false, "secure-port": 0 });

const controllerFlags = flags({
  "allocate-node-cidrs": true,
  "cluster-cidr": "10.201.0.0/16",
  "cluster-signing-cert-file": `${pki}/ca.crt`,
  "cluster-signing-key-file": `${pki}/ca.key`,
  "flex-volume-plugin-dir": "/run/flex-volume-plugins",
  "node-cidr-mask-size": 22,
  "root-ca-file": `${pki}/ca.crt`,
  "service-account-private-key-file": `${pki}/sa.key`,
});

export function apiServerIsUp(): Promise<void> {
  return daemon("kube-apiserver").waitFor("the API server to be ready", () => run(["kubectl", "get", "--raw=/readyz"]));
}

export async function startControlPlane(): Promise<void> {
  await daemon("etcd").start(["etcd", ...flags({ "data-dir": "/run/etcd", "log-level": "warn" })]);
  await issueCredentials();
  await daemon("kube-apiserver").start(["kube-apiserver", ...apiServerFlags]);
  await apiServerIsUp();
  // The group of the certificate with which the API server calls the kubelet.
  await run([
    "kubectl",
    "create",
    "clusterrolebinding",
    "admins",
    "--clusterrole=cluster-admin",
    "--group=kubeadm:cluster-admins",
  ]);
  await daemon("kube-scheduler").start(["kube-scheduler", ...clientFlags]);
  const controllers = daemon("kube-controller-manager");
  await controllers.start(["kube-controller-manager", ...clientFlags, ...controllerFlags]);
  await controllers.waitFor("the default service account", () =>
    run(["kubectl", "get", "serviceaccount/default", "configmap/kube-root-ca.crt"]),
  );
}
