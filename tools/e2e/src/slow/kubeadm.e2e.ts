import { X509Certificate } from "node:crypto";
import { readdirSync, readFileSync, readlinkSync, renameSync, writeFileSync } from "node:fs";
import { kubernetesVersion, startMachines, tail, writeConfig, type Argv, type Machine } from "@kubelet-ts/dev/cluster";
import type { V1Node, V1Pod } from "@kubernetes/client-node";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { container, currentCluster, isReady, podSpec, run, serve, until } from "../harness/index.ts";
import { startSession } from "../harness/session.ts";
import { pushControlPlaneImages } from "../kubeadm/images.ts";
import { installKubelet, writeInitConfig } from "../kubeadm/machines.ts";

// Both versions are tags of the same programs. The upgrade still replaces every pod that has such a tag.
const NEW_VERSION = `v${kubernetesVersion}`;
const OLD_VERSION = NEW_VERSION.replace(/\d+$/, (patch) => String(Number(patch) - 1));
const CLIENT_PEM = "/var/lib/kubelet/pki/kubelet-client-current.pem";
const CONTROLLER_MANIFEST = "/etc/kubernetes/manifests/kube-controller-manager.yaml";
const HEARTBEAT_MS = 10_000;
const PATIENT = { timeoutMs: 300_000, intervalMs: 2000 };
const LONG_MS = 1_200_000;

let first: Machine;
let second: Machine;
let initConfig: string;

const on = (machine: Machine, ...command: Argv): Promise<string> => run(machine.inside(command));
const kubectl = (...args: string[]): Promise<string> => on(first, "kubectl", ...args);
const get = async <T>(...args: string[]): Promise<T> => JSON.parse(await kubectl("get", "-o=json", ...args)) as T;
const podsIn = async (namespace: string): Promise<V1Pod[]> =>
  (await get<{ items: V1Pod[] }>("pods", `-n=${namespace}`)).items;

function clientCertificate(machine: Machine): X509Certificate {
  return new X509Certificate(readFileSync(machine.path(readlinkSync(machine.path(CLIENT_PEM)))));
}

async function readyNode({ name }: Machine): Promise<V1Node> {
  await kubectl("wait", "--for=condition=Ready", "--timeout=300s", `node/${name}`);
  return get("node", name);
}

async function systemIsReady(count: number, check: (pod: V1Pod) => unknown = Boolean): Promise<V1Pod[]> {
  const look = async (): Promise<V1Pod[] | false> => {
    const pods = (await podsIn("kube-system")).filter(({ metadata }) => !metadata?.name?.startsWith("upgrade-"));
    return pods.length === count && pods.every((pod) => isReady(pod) && check(pod)) && pods;
  };
  return until(`${count} system pods to be Ready`, look, PATIENT);
}

/** Changes the controller manager's manifest, so that what it signs is short-lived. Returns how to undo that. */
async function shortenCertificates(): Promise<() => void> {
  const [path, flag] = [first.path(CONTROLLER_MANIFEST), "--cluster-signing-duration=3m"];
  const usual = readFileSync(path, "utf8");
  const put = (text: string): void => {
    writeFileSync(first.path("/etc/kubernetes/manifests/.new"), text);
    renameSync(first.path("/etc/kubernetes/manifests/.new"), path);
  };
  put(usual.replace(/^( +- )kube-controller-manager$/m, `$&\n$1${flag}`));
  await systemIsReady(
    5,
    ({ metadata, spec }) => !metadata?.name?.includes("controller") || spec?.containers[0]?.command?.includes(flag),
  );
  return () => put(usual);
}

async function fetchThroughService(client: Machine, server: Machine): Promise<string> {
  const ip = await kubectl("get", "service", server.name, "-o=jsonpath={.spec.clusterIP}");
  const fetchPage = (): Promise<string> =>
    kubectl("exec", client.name, "--", "timeout", "5", "wget", "-qO-", `http://${ip}/name`);
  return (await until(`the Service on ${server.name}`, fetchPage, PATIENT)).trim();
}

// The machines are namespaces, and systemd would start their daemons outside them.
describe.skipIf(currentCluster().cgroupDriver === "systemd")("kubeadm", { timeout: LONG_MS }, () => {
  beforeAll(async () => {
    const machines = await startMachines(["first", "second"]);
    [first, second] = machines.all as [Machine, Machine];
    for (const machine of machines.all) installKubelet(machine);
    const images: string[] = [];
    for (const version of [NEW_VERSION, OLD_VERSION]) {
      initConfig = await writeInitConfig(first, version, machines.podCidr);
      images.push(
        ...(await on(first, "kubeadm", "config", "images", "list", "--config", initConfig)).trim().split("\n"),
      );
    }
    await pushControlPlaneImages(images);
    return machines.remove;
  }, LONG_MS);

  // Each step builds on the one before.
  let hasFailed = false;
  beforeEach(({ skip, onTestFailed }) => {
    skip(hasFailed);
    onTestFailed(() => {
      hasFailed = true;
      for (const machine of [first, second]) console.error(`${machine.name}:\n${tail(machine.log("kubelet"), 40)}`);
    });
  });

  test("init makes a Ready control plane, whose kubeconfig points at the rotated certificate", async () => {
    await on(first, "kubeadm", "init", "--config", initConfig);
    const { status } = await readyNode(first);
    expect(status?.nodeInfo?.kubeletVersion.includes("+ts")).toBe(currentCluster().kubelet.kind === "ts");
    await systemIsReady(5);
    expect(readFileSync(first.path("/etc/kubernetes/kubelet.conf"), "utf8")).toContain(CLIENT_PEM);
  });

  test("a second node joins with a token, and its short-lived certificate rotates with no missed heartbeat", async () => {
    const restore = await shortenCertificates();
    const joinCommand = await on(first, "kubeadm", "token", "create", "--print-join-command");
    await on(second, "sh", "-c", joinCommand);
    const shortLived = clientCertificate(second);
    const expiryMs = Date.parse(shortLived.validTo);
    expect(shortLived.subject).toBe("O=system:nodes\nCN=system:node:second");
    expect(expiryMs - Date.now()).toBeLessThan(180_000);
    restore();

    await readyNode(second);
    const watch = ["--namespace=kube-node-lease", "--watch", String.raw`-o=jsonpath={.spec.renewTime}{"\n"}`];
    // By selector, since a Node can be Ready before it has a Lease.
    const selector = `--field-selector=metadata.name=${second.name}`;
    const lease = startSession(first.inside(["kubectl", "get", "leases", selector, ...watch]));
    await lease.shows(/Z\n/);
    const beats = (): number[] => lease.output().split("\n").slice(0, -1).map(Date.parse);
    await until("a heartbeat after the expiry", () => beats().some((atMs) => atMs > expiryMs + HEARTBEAT_MS), PATIENT);
    lease.stop();

    expect(clientCertificate(second).serialNumber).not.toBe(shortLived.serialNumber);
    const gaps = beats().flatMap((atMs, index, all) => (index > 0 ? atMs - (all[index - 1] ?? 0) : []));
    expect(gaps.length).toBeGreaterThan(10);
    expect(Math.max(...gaps)).toBeLessThan(2 * HEARTBEAT_MS);
    const metrics = await kubectl("get", `--raw=/api/v1/nodes/${second.name}/proxy/metrics`);
    expect(metrics).toMatch(/^kubelet_certificate_manager_client_expiration_renew_errors 0$/m);
    expect(metrics).not.toMatch(/^rest_client_requests_total\{code="401"/m);
  });

  test("a pod on each node reaches one on the other through a Service", async () => {
    await systemIsReady(6);
    const items = [first, second].flatMap(({ name }) => {
      const [metadata, script] = [{ name, labels: { name } }, `hostname >/www/name; ${serve}`];
      return [
        { apiVersion: "v1", kind: "Pod", metadata, spec: podSpec({ nodeName: name, containers: [container(script)] }) },
        { apiVersion: "v1", kind: "Service", metadata, spec: { selector: { name }, ports: [{ port: 80 }] } },
      ];
    });
    writeConfig(first.path("/run/web.json"), { apiVersion: "v1", kind: "List", items });
    await kubectl("create", "-f", "/run/web.json");
    expect([await fetchThroughService(first, second), await fetchThroughService(second, first)]).toEqual([
      "second",
      "first",
    ]);
  });

  test("upgrade apply replaces the control plane, and restarts no other pod", async () => {
    const containers = async (): Promise<unknown> =>
      (await podsIn("default")).map(({ status }) => status?.containerStatuses?.[0]?.containerID);
    const before = await containers();
    const withoutDns = "--ignore-preflight-errors=CoreDNSUnsupportedPlugins,CoreDNSMigration";
    await on(first, "kubeadm", "upgrade", "apply", NEW_VERSION, "--yes", withoutDns);
    await on(second, "kubeadm", "upgrade", "node");
    for (const machine of [first, second]) await on(machine, "systemctl", "restart", "kubelet");
    const pods = await systemIsReady(6, ({ spec }) => !spec?.containers[0]?.image?.endsWith(OLD_VERSION));
    expect(pods.filter(({ spec }) => spec?.containers[0]?.image?.endsWith(NEW_VERSION))).toHaveLength(5);
    expect(await fetchThroughService(first, second)).toBe("second");
    expect(await containers()).toEqual(before);
  });

  test("reset leaves no container, mount or file of the kubelet's", async () => {
    for (const machine of [second, first]) {
      await on(machine, "kubeadm", "reset", "--force");
      expect(await on(machine, "ctr", "--namespace=k8s.io", "containers", "list", "--quiet")).toBe("");
      expect(await on(machine, "cat", "/proc/self/mounts")).not.toContain("/var/lib/kubelet/");
      expect(readdirSync(machine.path("/var/lib/kubelet"))).toEqual([]);
    }
  });
});
