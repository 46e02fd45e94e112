import { formatMicroTime } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import { defaultConfig, type KubeletConfig } from "@kubelet-ts/config";
import { CriError, type CriClient } from "@kubelet-ts/cri-client";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { systemNetwork, type KeyPair } from "@kubelet-ts/host";
import { createFakeHost, createFakeNetwork } from "@kubelet-ts/host/testing";
import { nodes, pods, type ApiResponse, type ConnectionSettings, type Credentials } from "@kubelet-ts/kube-client";
import { createFakeApiServer } from "@kubelet-ts/kube-client/testing";
import { CONFIG_ANNOTATIONS, podLabels } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCertificates } from "../system/certificates.ts";
import { examineNode, findRunningKubelet, formatFindings, type DoctorOptions } from "./index.ts";
import { rehearseStaticPods } from "./static-pods.ts";

const DAY_MS = 24 * 3_600_000;
const [ROOT, MANIFESTS, KUBECONFIG] = ["/var/lib/kubelet", "/etc/manifests", "/etc/kubelet.conf"];
const SOCKET = "/run/containerd/containerd.sock";
const NEVER = new AbortController().signal;

// Each is valid for a year from an hour ago, and every test's clock starts from that.
const issue = (commonName: string) => systemNetwork.selfSignedCertificate({ commonName, dnsNames: [], ips: [] });
const [own, other] = await Promise.all([issue("system:node:node"), issue("system:node:other")]);
const START_MS = readCertificates(own.cert)[0].notBeforeMs + DAY_MS;

const base64 = (text: string) => Buffer.from(text).toString("base64");
const holding = ({ cert, key }: KeyPair) => ({
  "client-certificate-data": base64(cert),
  "client-key-data": base64(key),
});
const kubeconfigOf = (user: object) =>
  JSON.stringify({
    "current-context": "c",
    contexts: [{ name: "c", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: { server: "https://api.test" } }],
    users: [{ name: "u", user }],
  });
const manifestOf = (name: string, uid?: string) =>
  JSON.stringify({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, uid },
    spec: { containers: [{ name, image: "busybox:1" }] },
  });

async function* bodyOf(value: object) {
  yield Buffer.from(JSON.stringify(value));
}

/** A healthy node, for a test to break. */
function setUp(changed: Partial<KubeletConfig> = {}, uid = 0) {
  const clock = createVirtualClock(START_MS);
  const [host, network] = [createFakeHost({ clock, machine: { uid } }), createFakeNetwork({ clock })];
  const [cri, api] = [createFakeRuntime({ clock }), createFakeApiServer({ clock })];
  const config = {
    ...defaultConfig(),
    configFile: "/c.yaml",
    kubeconfig: KUBECONFIG,
    staticPodPath: MANIFESTS,
    ...changed,
  };
  const server = { version: "v1.34.3", status: 200, aheadMs: 0, error: "" };
  const runtime = { info: {} as Record<string, string> };
  const connections: (Credentials & { insecure?: boolean })[] = [];
  host.putSpecial(SOCKET, "socket");
  host.put(KUBECONFIG, kubeconfigOf(holding(own)));
  host.now.makeDir(MANIFESTS);
  api.create(nodes, { metadata: { name: "node" } });

  function connectApi({ credentials, insecure }: ConnectionSettings) {
    const send: ReturnType<typeof api.transport>["send"] = async (request, signal): Promise<ApiResponse> => {
      connections.push({ ...(await credentials()), insecure });
      if (server.error && !(insecure && server.error.includes("certificate"))) throw new Error(server.error);
      if (request.path !== "/version") return api.transport().send(request, signal);
      const dateMs = Math.floor((clock.nowMs() + server.aheadMs) / 1000) * 1000;
      return { status: server.status, dateMs, body: bodyOf({ gitVersion: server.version }) };
    };
    return { send, close() {} };
  }

  function connectRuntime(): CriClient {
    const client = cri.client();
    const status: CriClient["runtime"]["status"] = async (...call) => ({
      ...(await client.runtime.status(...call)),
      info: runtime.info,
    });
    return { ...client, runtime: { ...client.runtime, status } };
  }

  function examine(options: Partial<DoctorOptions> = {}) {
    const ports = { host, network, clock, connectApi, connectRuntime };
    const loaded = { kind: "run", config, warnings: [] } as const;
    return clock.drive(examineNode({ loaded, nodeName: "node", ...ports, ...options }, NEVER));
  }

  /** Each warning and failure, as `level check: message`. */
  const troubles = async (options?: Partial<DoctorOptions>) =>
    (await examine(options)).flatMap((each) => ("fix" in each ? `${each.level} ${each.check}: ${each.message}` : []));

  async function runPod(name: string, source: string, podUid = `uid-${name}`, hash = podUid) {
    const pod = makePod(name, {}, { uid: podUid });
    const { source: from, hash: hashKey, seen } = CONFIG_ANNOTATIONS;
    const annotations = { [from]: source, [hashKey]: hash, [seen]: formatMicroTime(clock.nowMs()) };
    const sandbox = { metadata: { name, namespace: "default", uid: podUid }, labels: podLabels(pod), annotations };
    await clock.drive(cri.client().runtime.runPodSandbox({ config: sandbox }));
    host.now.makeDir(`${ROOT}/pods/${podUid}`);
    if (source === "api") api.create(pods, { ...pod, spec: { ...pod.spec, nodeName: "node" } });
  }

  function runProcess(pid: number, name: string, argv: string[] = [], namespace = "pid:[1]") {
    host.put(`/proc/${pid}/comm`, `${name}\n`);
    host.put(`/proc/${pid}/cmdline`, argv.map((word) => `${word}\0`).join(""));
    for (const folder of ["fd", "ns"]) host.now.makeDir(`/proc/${pid}/${folder}`);
    host.now.symlink(namespace, `/proc/${pid}/ns/pid`);
  }

  function listen(name: string, local: string, state = "0A") {
    runProcess(7, name);
    host.now.symlink("socket:[4711]", "/proc/7/fd/3");
    const row = `   0: ${local} 00000000:0000 ${state} 00000000:00000000 00:00000000 00000000     0        0 4711 1 0 100\n`;
    host.put(local.length > 13 ? "/proc/net/tcp6" : "/proc/net/tcp", `  sl  local_address rem_address   st\n${row}`);
  }

  const node = { clock, host, network, cri, api, config, server, runtime, connections };
  return { ...node, examine, troubles, runPod, runProcess, listen };
}

type Node = ReturnType<typeof setUp>;
type Case = [name: string, settings: Partial<KubeletConfig>, harm: (node: Node) => unknown, ...found: RegExp[]];

const nothing = () => {};
const swapOn = ({ host }: Node) => host.put("/proc/swaps", "Filename Type Size\n/swapfile file 1024\n");
const later = (days: number) => (node: Node) => node.clock.jump(days * DAY_MS);
const tells = (key: string, value: object) => (node: Node) => (node.runtime.info[key] = JSON.stringify(value));
const cniConfig = {
  PluginDirs: ["/opt/cni/bin"],
  Networks: [{ Config: { Plugins: [{ Network: { type: "bridge", ipam: { type: "host-local" } } }] } }],
};
const oldContainerd = (SystemdCgroup: boolean) => (node: Node) => {
  node.cri.failNext("runtimeConfig", new CriError("UNIMPLEMENTED", "unknown method"));
  const runtimes = { runc: { runtimeType: "io.containerd.runc.v2", options: { SystemdCgroup } } };
  tells("config", { containerd: { defaultRuntimeName: "runc", runtimes } })(node);
};
const serving = { tlsCertFile: "/tls.crt", tlsPrivateKeyFile: "/tls.key" };
const bootstrap = { bootstrapKubeconfig: "/bootstrap.conf" };
const withToken = ({ host }: Node) => host.put("/bootstrap.conf", kubeconfigOf({ token: "secret-token" }));
const all =
  (...harms: Case[2][]) =>
  async (node: Node) => {
    for (const harm of harms) await harm(node);
  };
const put = (path: string, text: string) => (node: Node) => node.host.put(path, text);
const etcd = put(`${MANIFESTS}/etcd.json`, manifestOf("etcd"));
const aMinutePasses = ({ clock }: Node) => clock.advance(60_000);
const running =
  (...pod: Parameters<Node["runPod"]>) =>
  (node: Node) =>
    node.runPod(...pod);

// prettier-ignore
const CASES: Record<string, Case[]> = {
  "the settings and the machine": [
    ["a soft threshold without a grace period", { evictionSoft: { "memory.available": "1Gi" } }, nothing, /^failure config: evictionSoftGracePeriod/],
    ["no resolver file", { resolvConf: "/absent" }, nothing, /^failure config: \/absent does not exist/],
    ["no file of credential providers", { imageCredentialProviderConfig: "/p.yaml" }, nothing, /^failure config: .*\/p\.yaml/],
    ["a broken manifest", {}, put(`${MANIFESTS}/a.yaml`, "kind: [\n"), /^failure manifests: .*a\.yaml, line \d/],
    ["a manifest URL that is down", { staticPodURL: "http://192.0.2.1/" }, nothing, /^failure manifests: .*192\.0\.2\.1/],
    ["too large a reservation", { kubeReserved: { memory: "9Gi" } }, nothing, /^failure machine: kubeReserved memory=9Gi/],
    ["too large a threshold", { evictionSoft: { "memory.available": "9Gi" }, evictionSoftGracePeriod: { "memory.available": "1s" } }, nothing, /^failure machine: evictionSoft memory.available .* 8 GiB/],
    ["too large a minimum reclaim", { evictionHard: { "memory.available": "1Gi" }, evictionMinimumReclaim: { "memory.available": "7.5Gi" } }, nothing, /^failure machine: evictionHard memory.available plus its evictionMinimumReclaim .* 8 GiB/],
    ["a threshold of more process ids than there are", { evictionHard: { "pid.available": "64k" } }, nothing, /^failure machine: evictionHard pid.available .* 63000 process ids/],
    ["a threshold that allocatable ignores", { kubeReserved: { memory: "5Gi" }, evictionHard: { "memory.available": "4Gi" }, allocatableIgnoresEviction: true }, nothing],
    ["another machine's address", { nodeIP: "192.0.2.99" }, nothing, /^failure machine: .*192\.0\.2\.99/],
    ["a protected kernel setting", { protectKernelDefaults: true }, put("/proc/sys/kernel/panic", "0\n"), /^failure machine: .*kernel\.panic is 0/],
    ["a kernel setting that the agent would change", {}, put("/proc/sys/kernel/panic", "0\n")],
    ["swap", {}, swapOn, /^failure swap: .*\/swapfile/],
    ["swap that is allowed", { failSwapOn: false }, swapOn],
  ],
  "the runtime": [
    ["no socket", {}, ({ host, cri }) => (host.now.remove(SOCKET), cri.set({ availability: "down" })), /^failure runtime: There is no socket at \/run\/containerd/],
    ["a frozen one", {}, ({ cri }) => cri.set({ availability: "frozen" }), /^failure runtime: .* does not answer/],
    ["no CRI", {}, ({ cri }) => cri.failNext("version", new CriError("UNIMPLEMENTED", "unknown service")), /^failure runtime: .* does not speak CRI v1/],
    ["no image service", { imageServiceEndpoint: "unix:///i.sock" }, ({ cri }) => cri.failNext("imageFsInfo", new CriError("UNAVAILABLE", "no")), /^failure runtime: .* \/i\.sock/],
    ["another cgroup driver", { cgroupDriver: "systemd" }, nothing, /^warning cgroups: .* uses cgroupfs, which the agent will follow/],
    ["another driver in an old containerd", {}, oldContainerd(true), /^failure cgroups: cgroupDriver is cgroupfs, .* uses systemd/],
    ["the same driver in an old containerd", {}, oldContainerd(false)],
    ["the systemd driver without systemd", { cgroupDriver: "systemd" }, oldContainerd(true), /^failure cgroups: .* systemd does not run/],
    ["no network", {}, ({ cri }) => cri.set({ networkReady: false }), /^failure cni: .*cni plugin not initialized/],
    ["a missing CNI plugin", {}, all(tells("cniconfig", cniConfig), put("/opt/cni/bin/bridge", ""), ({ host }) => host.now.chmod("/opt/cni/bin/bridge", 0o755)), /^failure cni: .* host-local is not in \/opt\/cni\/bin/],
    ["information of another shape", {}, ({ runtime }) => (runtime.info = { cniconfig: "[1", config: "null" })],
  ],
  "disks and ports": [
    ["little space", { evictionHard: { "nodefs.available": "80%" } }, nothing, /^failure disk: .*\/var\/lib\/kubelet has 75 GiB free, .* 80 GiB \(evictionHard nodefs.available\)/],
    ["little space for images", { evictionSoft: { "imagefs.available": "80Gi" }, evictionSoftGracePeriod: { "imagefs.available": "1m" } }, nothing, /^warning disk: .*\/var\/lib\/containerd/],
    ["a soft threshold beyond the disk's size", { evictionSoft: { "imagefs.available": "1Ti" }, evictionSoftGracePeriod: { "imagefs.available": "1m" } }, nothing, /^failure disk: evictionSoft imagefs.available is more than the 100 GiB/],
    ["few inodes", { evictionHard: { "nodefs.inodesFree": "90%" } }, nothing, /^failure disk: .* 5000000 inodes free/],
    ["a read-only folder", { podLogsDir: "/tmp/a/b" }, ({ host }) => host.now.mounts.mount({ source: "x", target: "/tmp", type: "tmpfs", flags: ["readOnly"] }), /^failure disk: \/tmp\/a\/b is on a read-only/],
    ["a port that is taken", {}, ({ listen }) => listen("nginx", "0100007F:2808"), /^failure ports: Port 10248 is taken by nginx \(pid 7\)/],
    ["a port that is taken over IPv6", {}, ({ listen }) => listen("nginx", "00000000000000000000000001000000:280A"), /^failure ports: Port 10250 /],
    ["the dashboard's port", { dashboardPort: 4194 }, ({ listen }) => listen("cadvisor", "00000000:1062"), /^failure ports: Port 4194 /],
    ["a port that is taken on another address", {}, ({ listen }) => listen("nginx", "0A0200C0:2808")],
    ["a port that only a connection uses", {}, ({ listen }) => listen("nginx", "0100007F:2808", "01")],
    ["a port that a kubelet holds", {}, ({ listen }) => listen("kubelet", "0100007F:2808")],
    ["one port for two servers", { readOnlyPort: 10_250 }, nothing, /^failure ports: port and readOnlyPort are both 10250/],
    ["an address that is not ours", { address: "192.0.2.99" }, nothing, /^failure ports: .* 192\.0\.2\.99/],
  ],
  "certificates": [
    ["an expired one", {}, later(400), /^failure certificates: The client certificate in \/etc\/kubelet\.conf expired/],
    ["an expired one, and a bootstrap token", bootstrap, all(later(400), withToken), /^warning certificates: .* expired/],
    ["an expired one, and no bootstrap file", bootstrap, later(400), /^failure certificates: .* expired/],
    ["one from the future", {}, later(-2), /^failure certificates: .* is not valid until/],
    ["one that nothing renews", {}, later(340), /^warning certificates: .* nothing renews it/],
    ["a renewal that is overdue", { rotateCertificates: true }, later(340), /^warning certificates: .* should have been renewed/],
    ["another node's", {}, put(KUBECONFIG, kubeconfigOf(holding(other))), /^failure certificates: .* node other, but this node is node/],
    ["a rotated one, which counts before the kubeconfig's", { rotateCertificates: true }, put(`${ROOT}/pki/kubelet-client-current.pem`, other.cert + other.key), /^failure certificates: .*kubelet-client-current\.pem is that of the node other/],
    ["no kubeconfig", { kubeconfig: "/absent" }, nothing, /^failure certificates: cannot read the kubeconfig \/absent/],
    ["no kubeconfig yet, and a bootstrap token", { ...bootstrap, kubeconfig: "/absent" }, withToken],
    ["a key that does not fit", serving, all(put("/tls.crt", own.cert), put("/tls.key", other.key)), /^failure certificates: .*\/tls\.crt cannot be used: the key does not belong/],
    ["a serving certificate that awaits approval", { serverTLSBootstrap: true }, nothing, /^warning certificates: No serving certificate/],
    ["a client CA that is none", { authentication: { ...defaultConfig().authentication, x509: { clientCAFile: "/ca" } } }, put("/ca", "hello"), /^failure certificates: The client CA \/ca .* no PEM certificate/],
  ],
  "the API server and the clock": [
    ["no answer", {}, ({ server }) => (server.error = "ECONNREFUSED"), /^failure api-server: https:\/\/api\.test cannot be reached: ECONNREFUSED/],
    ["silence", {}, ({ api }) => api.setSilent(true), /^failure api-server: .* timed out/],
    ["rejected credentials", {}, ({ server }) => (server.status = 401), /^failure api-server: .* does not accept the credentials of \/etc\/kubelet\.conf/],
    ["an older control plane", {}, ({ server }) => (server.version = "v1.33.5"), /^failure api-server: .* is v1\.33\.5/],
    ["a control plane three releases on", {}, ({ server }) => (server.version = "v1.37.0-eks")],
    ["a Node that nobody makes", { registerNode: false }, ({ api }) => api.delete(nodes, { name: "node" }), /^warning api-server: There is no Node node/],
    ["a clock that is a little ahead", {}, ({ server }) => (server.aheadMs = -11_000), /^warning clock: .* 10s ahead/],
    ["a clock so far behind that TLS fails", {}, ({ server }) => Object.assign(server, { aheadMs: DAY_MS, error: "certificate is not yet valid" }), /^failure api-server: .* not trusted/, /^failure clock: .* 24h0m0s behind/],
    ["a clock that went back on a standalone node", { kubeconfig: "" }, all(put(`${ROOT}/pods/x`, ""), later(-1)), /^warning clock: .*\/pods was written at/],
  ],
  "a live swap": [
    ["pods of the Go kubelet", {}, all(etcd, aMinutePasses, running("etcd-node", "file"), running("web", "api"))],
    ["a manifest that was written since", {}, all(running("etcd-node", "file"), aMinutePasses, etcd), /^failure swap-to-ts: .* default\/etcd-node would restart/],
    ["a manifest that is not found", {}, running("etcd-node", "file"), /^failure swap-to-ts: .*etcd-node would be stopped/, /^warning swap-to-go: .*etcd-node would be stopped/],
    ["no --kubeconfig", { kubeconfig: "" }, running("web", "api"), /^failure swap-to-ts: Without an API server.* default\/web/],
    ["another node's name", {}, all(running("web", "api"), ({ api }) => (api.delete(nodes, { name: "node" }), api.delete(pods, { namespace: "default", name: "web" }, { gracePeriodSeconds: 0 }))), /^failure swap-to-ts: Pods would be stopped.* default\/web/],
    ["another root folder", { rootDir: "/data" }, running("web", "api"), /^failure swap-to-ts: .*\/data\/pods has no folder for default\/web/],
    ["an iSCSI volume", {}, all(running("db", "api"), put(`${ROOT}/pods/uid-db/volumes/kubernetes.io~iscsi/disk/f`, ""), put(`${ROOT}/pods/uid-db/volumes/kubernetes.io~csi/ok/f`, "")), /^failure swap-to-ts: The kubernetes\.io\/iscsi volume disk of default\/db/],
    ["exclusive CPUs under another policy", {}, put(`${ROOT}/cpu_manager_state`, '{"policyName":"static"}'), /^failure swap-to-ts: .*cpu_manager_state would be dropped/],
    ["no config file", { configFile: "" }, nothing, /^warning swap-to-go: .* let anyone in/],
  ],
};

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  test.each(cases)("%s", async (_name, settings, harm, ...found) => {
    const node = setUp(settings);
    await harm(node);
    const operations = new Set<string>();
    node.host.intercept = (operation) => void operations.add(operation);
    const earlierCalls = node.cri.calls.length;
    expect(await node.troubles()).toEqual(found.map((pattern) => expect.stringMatching(pattern)));

    expect([...operations].filter((name) => !/^(read|list|l?stat|realPath|filesystem)/.test(name))).toEqual([]);
    const asked = /^(version|status|listPodSandbox|runtimeConfig|imageFsInfo)$/;
    expect(node.cri.calls.slice(earlierCalls).filter(({ method }) => !asked.test(method))).toEqual([]);
    expect(node.api.requests.filter(({ verb }) => verb !== "get" && verb !== "list")).toEqual([]);
  });
});

test("on a healthy node every check passes, and none is skipped", async () => {
  const findings = await setUp().examine();
  expect(findings.filter(({ level }) => level !== "ok")).toEqual([]);
  expect(new Set(findings.map(({ check }) => check)).size).toBe(14);
});

test("a static pod that kubelet-ts started restarts on the way back, unless it has a UID, and one that was put stops", async () => {
  const node = setUp({ enableStaticPodEndpoint: true });
  const { host, network, clock, config } = node;
  host.put(`${MANIFESTS}/a.json`, manifestOf("derived"));
  host.put(`${MANIFESTS}/b.json`, manifestOf("fixed", "my-uid"));
  host.put(`${ROOT}/kubelet-ts/manifests/default_put.yaml`, manifestOf("put"));
  const context = { settings: config, nodeName: "node", layout: { stateDir: `${ROOT}/kubelet-ts` }, signal: NEVER };
  const rehearsal = rehearseStaticPods({ ...context, host, network, clock } as never, { kind: "silent" } as never);
  for (const { metadata } of (await clock.drive(rehearsal)).wanted.pods) {
    const { [CONFIG_ANNOTATIONS.source]: source = "", [CONFIG_ANNOTATIONS.hash]: hash } = metadata.annotations ?? {};
    await node.runPod(metadata.name, source, metadata.uid, hash);
  }
  expect((await node.troubles({ flagsThatGoRefuses: ["--early-probes"] })).toSorted()).toEqual([
    "warning swap-to-go: The Go kubelet would not start with --early-probes",
    expect.stringMatching(/^warning swap-to-go: .*default\/derived-node would restart once/),
    expect.stringMatching(/^warning swap-to-go: .*default\/put-node would be stopped/),
  ]);
});

test("invalid settings, or a user other than root, end the examination at once", async () => {
  const loaded = { kind: "invalid", problems: ["one", "two"] } as const;
  expect(await setUp().troubles({ loaded })).toEqual(["failure config: one", "failure config: two"]);
  expect(await setUp({}, 1000).troubles()).toEqual([expect.stringMatching(/^failure machine: .* user id 1000/)]);
});

test("a disk that hangs fails its own check, and the others still answer", async () => {
  const node = setUp({ podLogsDir: "/hung" });
  node.host.intercept = (_, path) => (path === "/hung" ? new Promise(() => {}) : undefined);
  expect(await node.troubles()).toEqual(["failure disk: The check could not finish: timed out after 30s"]);
});

test("credentials go only to a server that is verified, and never into the report", async () => {
  const node = setUp({ kubeconfig: "/bootstrap.conf" });
  withToken(node);
  node.server.status = 401;
  expect(formatFindings(await node.examine())).not.toContain("secret-token");
  expect(node.connections.map(({ insecure = false, token }) => `${insecure} ${token}`).toSorted()).toEqual([
    "false secret-token",
    "true undefined",
  ]);
});

test.each([
  [["/usr/bin/kubelet", "--v=2", "--config", "/c"]],
  [["kubelet", "--no-opt", "/opt/kubelet-ts/dist/main.js", "--v=2", "--config", "/c"]],
])("the flags of %j are found, and not those of a kubelet in a pod", async (argv) => {
  const { host, runProcess } = setUp();
  runProcess(host.machine.pid, "kubelet", ["kubelet", "doctor"]);
  runProcess(2, "kubelet", ["kubelet", "--nested"], "pid:[2]");
  runProcess(3, "sshd", ["sshd"]);
  expect(await findRunningKubelet(host)).toBeUndefined();
  runProcess(4, "kubelet", argv);
  expect(await findRunningKubelet(host)).toEqual({ pid: 4, flags: ["--v=2", "--config", "/c"] });
});

test("whatever a message holds, a failure is two lines with no control character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r", "\u001B", "\u009B", "\u202E", "\0") });
  const property = fc.property(text, text, (message, fix) => {
    const report = formatFindings([{ check: "disk", level: "failure", message, fix }]);
    expect(report).toMatch(/^FAIL {2}disk {10}[ -~]*\n {20}Fix: [ -~]*\n\n1 failure, 0 warnings\n$/);
  });
  fc.assert(property, { seed: 1 });
});
