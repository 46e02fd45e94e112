import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import go from "./fixtures/go-kubelet-1.34.3.json" with { type: "json" };
import { GATES } from "./gate-table.ts";
import { configurationReference, defaultConfig, loadConfig, shownConfiguration } from "./index.ts";
import { SETTINGS } from "./settings.ts";

const HEADER = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";

function load(argv: string[], files: Record<string, string | Uint8Array> = {}) {
  const host = createFakeHost({ clock: createVirtualClock() });
  for (const [path, content] of Object.entries(files)) host.put(path, content);
  return loadConfig(argv, { version: "0.1.0", host });
}

async function run(argv: string[], files?: Record<string, string | Uint8Array>) {
  const loaded = await load(argv, files);
  if (loaded.kind !== "run") throw new Error(JSON.stringify(loaded));
  return loaded;
}

const withFile = (body: string, ...argv: string[]) =>
  run(["--config=/k/c.yaml", ...argv], { "/k/c.yaml": HEADER + body });

async function problemsOf(body: string, ...argv: string[]) {
  const loaded = await load(["--config=/k/c.yaml", ...argv], { "/k/c.yaml": HEADER + body });
  return loaded.kind === "invalid" ? loaded.problems : [];
}

describe("against the Go kubelet", () => {
  it("knows each of its flags, and which of them take a value", () => {
    const takesValue = new Map([...SETTINGS.values()].map(({ flag, type }) => [flag, type.name !== "bool"]));
    // Its help prints a word after --seccomp-default, which is a switch all the same.
    expect(go.flags.filter((flag) => takesValue.get(flag) !== true)).toEqual(["seccomp-default"]);
    expect(go.switches.filter((flag) => takesValue.get(flag) !== false)).toEqual([]);
  });

  it("has its feature gates with their defaults", () => {
    const named = (on: boolean) => [...GATES].flatMap(([name, { fallback }]) => (fallback === on ? [name] : []));
    expect(new Set(named(true))).toEqual(new Set(go.gatesOn));
    expect(new Set(named(false))).toEqual(new Set(go.gatesOff));
  });

  it("gives the same /configz for the same file", async () => {
    const { config } = await withFile(`
authentication: {x509: {clientCAFile: /etc/kubernetes/pki/ca.crt}}
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
staticPodPath: /etc/kubernetes/manifests
oomScoreAdj: 0
evictionHard: {memory.available: 100Mi, nodefs.available: 10Mi, imagefs.available: 10Mi, nodefs.inodesFree: "100"}
imageGCHighThresholdPercent: 100`);
    expect(shownConfiguration(config)).toEqual(go.configz.kubeletconfig);
  });

  it("reads where traces go, and refuses a rate or an endpoint that cannot be", async () => {
    const { config } = await withFile("tracing: {endpoint: collector:4317, samplingRatePerMillion: 100}");
    expect(config.tracing).toEqual({ endpoint: "collector:4317", samplingRatePerMillion: 100 });
    expect((await problemsOf("tracing: {samplingRatePerMillion: 1000001}")).join()).toContain("1000000");
    expect((await problemsOf("tracing: {endpoint: 'http://collector'}")).join()).toContain("localhost:4317");
  });

  it("reads its /configz back as a file, with no unknown key", async () => {
    const text = JSON.stringify({
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      ...go.configz.kubeletconfig,
    });
    const { config, warnings } = await run(["--config", "/c"], { "/c": text });
    expect(warnings.filter((warning) => warning.includes("not a setting"))).toEqual([]);
    expect(shownConfiguration(config)).toEqual(go.configz.kubeletconfig);
  });
});

describe("flags", () => {
  it("keeps the safe defaults when there is no file", async () => {
    expect(await run([])).toEqual({ kind: "run", config: defaultConfig(), warnings: [] });
    expect(defaultConfig()).toMatchObject({
      readOnlyPort: 0,
      authentication: { anonymous: { enabled: false } },
      authorization: { mode: "Webhook" },
    });
  });

  it("follows pflag's syntax", async () => {
    const argv = `--max_pods 7 --register-node=false --seccomp-default -v3 --oom-score-adj -5 --cluster-dns=10.0.0.1
      --cluster-dns ::1 --node-labels=a=b,c= --node-labels d=e --eviction-hard=memory.available<5% --node-ip=
      --register-with-taints=a=b:NoSchedule,c:NoExecute --manifest-url-header=a:1,b:x:y --manifest-url-header=a:2
      --file-check-frequency=1m30s --hostname-override=Node-A --root-dir=/data/kubelet/`;
    const { config } = await run(argv.split(/\s+/));
    expect(config).toMatchObject({
      maxPods: 7,
      registerNode: false,
      seccompDefault: true,
      logging: { verbosity: 3 },
      oomScoreAdj: -5,
      clusterDNS: ["10.0.0.1", "::1"],
      nodeLabels: { a: "b", c: "", d: "e" },
      registerWithTaints: [
        { key: "a", value: "b", effect: "NoSchedule" },
        { key: "c", effect: "NoExecute" },
      ],
      staticPodURLHeader: { a: ["1", "2"], b: ["x:y"] },
      fileCheckFrequency: 90_000,
      hostnameOverride: "node-a",
      rootDir: "/data/kubelet",
    });
    expect(config.evictionHard).toEqual({ "memory.available": "5%" });
  });

  it("prints the version and a help that marks our own flags", async () => {
    expect(await load(["--version"])).toEqual({ kind: "print", text: "Kubernetes v1.34.3+ts.0.1.0\n" });
    expect(await load(["--bad", "-h"])).toEqual({
      kind: "print",
      text: expect.stringContaining("--early-probes  [kubelet-ts only]"),
    });
  });

  it("warns of a setting that does nothing for want of another", async () => {
    const { warnings } = await run(["--rotate-server-certificates", "--qos-reserved=memory=50%"]);
    expect(warnings.slice(-2)).toEqual([
      "--rotate-server-certificates has no effect without --kubeconfig",
      "--qos-reserved has no effect without the feature gate QOSReserved",
    ]);
  });

  it("starts on an older kubelet's command line, with a warning for each flag", async () => {
    const { warnings } = await run(["--container-runtime=remote", "--pod-infra-container-image=pause:3"]);
    expect(warnings).toEqual([
      expect.stringMatching(/^--container-runtime has no effect/),
      expect.stringMatching(/^--pod-infra/),
    ]);
  });

  it("answers any value of any flag without throwing", async () => {
    const flag = fc.constantFrom(...[...SETTINGS.values()].flatMap((setting) => setting.flag ?? []));
    const value = fc.oneof(fc.string(), fc.constantFrom("", "0", "-1", "a=b", "__proto__=1", "a:b", "1s"));
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(flag, value), { maxLength: 3 }), async (pairs) => {
        const loaded = await load(pairs.map((pair) => `--${pair.join("=")}`));
        expect(["run", "invalid"]).toContain(loaded.kind);
      }),
    );
  });
});

describe("files", () => {
  it("puts flags over drop-ins over the main file, and merges feature gates", async () => {
    const { config, warnings } = await run(
      ["--config=/k/c.yaml", "--config-dir=/k/d", "--port=3", "--feature-gates=ImageVolume=true"],
      {
        "/k/c.yaml": `${HEADER}port: 1\nmaxPods: 1\nclusterDomain: a\nclusterDNS: [1.1.1.1]\nkubeReserved: {cpu: "1", pid: "5"}\nfeatureGates: {CustomCPUCFSQuotaPeriod: true, ImageVolume: false}`,
        "/k/d/10.conf": `${HEADER}port: 2\nmaxPods: 2\nclusterDNS: [2.2.2.2]\nkubeReserved: {memory: 1Gi, pid: null}`,
        "/k/d/20.conf": `${HEADER}maxPods: 3\nclusterDomain: null`,
        "/k/d/30.conf.bak": `${HEADER}maxPods: 4`,
      },
    );
    expect(config).toMatchObject({ port: 3, maxPods: 3, clusterDomain: "", clusterDNS: ["2.2.2.2"] });
    expect(config.kubeReserved).toEqual({ cpu: "1", memory: "1Gi" });
    expect(config.features).toMatchObject({ ImageVolume: true, CustomCPUCFSQuotaPeriod: true });
    expect(warnings).toEqual([expect.stringContaining("30.conf.bak is not read")]);
  });

  it("resolves paths against the file's folder", async () => {
    expect((await withFile("staticPodPath: ../pods")).config.staticPodPath).toBe("/pods");
  });

  it("takes a zero for the default only where Go does", async () => {
    const { config, warnings } = await withFile(
      'syncFrequency: 0s\nmaxPods: 0\ncgroupDriver: ""\nhealthzPort: 0\nresolvConf: ""\nmemorySwap: {}\nlogging:',
    );
    expect(config).toMatchObject({ syncFrequency: 60_000, maxPods: 110, healthzPort: 0, resolvConf: "" });
    expect(warnings).toEqual([]);
  });

  it("finds nothing to warn of in the log settings that kubeadm writes", async () => {
    const options = '{json: {infoBufferSize: "0"}, text: {infoBufferSize: "0"}}';
    const { config, warnings } = await withFile(`logging: {flushFrequency: 0, options: ${options}, verbosity: 0}`);
    expect([config.logging, warnings]).toEqual([defaultConfig().logging, []]);
  });

  it("drops the other eviction defaults once one signal is set, unless asked to merge", async () => {
    const one = "evictionHard: {memory.available: 1Gi}\n";
    expect((await withFile(one)).config.evictionHard).toEqual({ "memory.available": "1Gi" });
    expect((await withFile("evictionHard: {}")).config.evictionHard).toEqual({});
    expect((await withFile(`${one}mergeDefaultEvictionSettings: true`)).config.evictionHard).toEqual({
      ...defaultConfig().evictionHard,
      "memory.available": "1Gi",
    });
  });

  it("derives the defaults that depend on another field", async () => {
    const { config } = await withFile("nodeStatusUpdateFrequency: 4s\nmaxParallelImagePulls: 3");
    expect(config).toMatchObject({ nodeStatusReportFrequency: 4000, serializeImagePulls: false });
  });

  it.each(["utf8", "utf16le"] as const)("reads %s with a byte-order mark and CRLF", async (encoding) => {
    const bytes = Buffer.from(`\uFEFF---\n${HEADER}maxPods: 9\n---\n`.replaceAll("\n", "\r\n"), encoding);
    expect(await run(["--config=/k/c.yaml"], { "/k/c.yaml": bytes })).toEqual(await withFile("maxPods: 9"));
  });

  it("warns of misspelt and repeated keys by file and line, and goes on", async () => {
    const { config, warnings } = await withFile("maxpods: 5\nport: 1\nport: 2\nconstructor: 1");
    expect(config).toMatchObject({ maxPods: 110, port: 2 });
    expect(warnings).toEqual([
      "/k/c.yaml, line 5: port is set again; the last value counts",
      "/k/c.yaml, line 3: maxpods is not a setting (did you mean maxPods?)",
      "/k/c.yaml, line 6: constructor is not a setting",
    ]);
  });

  it("reads our own settings from a file of their own, strictly", async () => {
    const path = "/etc/kubernetes/kubelet-ts.yaml";
    const { config } = await run(["--max-parallel-pod-starts=2"], {
      [path]: "earlyProbes: no\nmaxParallelPodStarts: 8",
    });
    expect(config).toMatchObject({ earlyProbes: false, maxParallelPodStarts: 2 });
    expect(await load([], { [path]: "earlyProbe: no" })).toMatchObject({
      problems: [expect.stringContaining("earlyProbes?")],
    });
    expect(await load(["--ts-config=/none"])).toMatchObject({
      problems: [expect.stringContaining("cannot read /none")],
    });
  });
});

describe("bad input", () => {
  it("names the setting, the value and what is allowed, for every problem at once", async () => {
    expect(await problemsOf("port: 70000\nauthorization: {mode: RBAC}", "--max-pod", "3", "--address=here")).toEqual([
      "unknown flag --max-pod (did you mean max-pods?)",
      "/k/c.yaml, line 3: port: 70000 is not allowed; use a whole number from 1 to 65535",
      '/k/c.yaml, line 4: authorization.mode: "RBAC" is not allowed; use one of Webhook, AlwaysAllow',
      '--address: "here" is not allowed; use an IPv4 or IPv6 address',
    ]);
  });

  it.each([
    ["a: [", "", /c\.yaml, line 3/],
    ["kind: Pod", "", /kind is "Pod", but must be KubeletConfiguration/],
    ["authentication: yes", "", /line 3: authentication must be a map/],
    ["syncFrequency: 10", "", /10 is not allowed; use a duration/],
    ["kubeReserved: {cpu: lots}", "", /"lots" is not allowed.*for cpu/],
    ["userNamespaces: {idsPerPod: 100000}", "", /100000 is not allowed; use a multiple of 65536/],
    ["preloadedImagesVerificationAllowlist: [a]", "", /Allowlist: \["a"\] is refused, because/],
    ["qosReserved: {memory: 101%}", "", /"101%" is not allowed; use a whole percentage/],
    ["systemCgroups: /system", "", /systemCgroups.* needs cgroupRoot/],
    ["tlsCertFile: a", "", /must be set together/],
    ["cpuCFSQuotaPeriod: 50ms", "", /needs the feature gate CustomCPUCFSQuotaPeriod/],
    ["imageMaximumGCAge: 1h", "--feature-gates=ImageMaximumGCAge=false", /needs the feature gate ImageMaximumGCAge/],
    [
      'cpuManagerPolicy: static\nreservedSystemCPUs: "0"\ncpuManagerPolicyOptions: {strict-cpu-reservation: "true"}',
      "--feature-gates=CPUManagerPolicyBetaOptions=false",
      /strict-cpu-reservation needs the feature gate/,
    ],
    [
      'topologyManagerPolicyOptions: {max-allowable-numa-nodes: "9"}',
      "--feature-gates=TopologyManagerPolicyBetaOptions=false",
      /max-allowable-numa-nodes needs the feature gate/,
    ],
    [
      'topologyManagerPolicyOptions: {prefer-closest-numa-nodes: "true"}',
      "--feature-gates=TopologyManagerPolicyOptions=false",
      /needs the feature gate TopologyManagerPolicyOptions/,
    ],
    ["", "--feature-gates=ImageVolumes=true", /did you mean ImageVolume\?/],
    ["", "--feature-gates=SidecarContainers=false", /locked it on/],
    ["", "--node-labels=node-role.kubernetes.io/worker=", /node-role.* is not allowed/],
    ["", "--node-ip=10.0.0.1,10.0.0.2", /one of each family/],
    ["", "--root-dir=", /--root-dir: "" is not allowed/],
    ["", "--port", /--port needs a value/],
    ["", "false", /unexpected argument "false"/],
    ["", "--runonce", /needs staticPodPath/],
  ])("refuses %j %s", async (body, flag, message) => {
    expect(await problemsOf(body, ...(flag ? [flag] : []))).toEqual([expect.stringMatching(message)]);
  });

  it("warns of each setting that does nothing here", async () => {
    expect((await withFile("hairpinMode: none", "--feature-gates=WatchList=false")).warnings).toEqual([
      expect.stringMatching(/line 3: hairpinMode has no effect, because/),
      expect.stringMatching(/WatchList=false has no effect/),
    ]);
  });

  it("never shows the value of a header", async () => {
    expect((await problemsOf("staticPodURLHeader: {Authorization: hunter2}")).join()).toMatch(/^(?!.*hunter2).*a list/);
    const { config } = await withFile("staticPodURLHeader: {Authorization: [hunter2]}");
    expect(JSON.stringify(shownConfiguration(config))).not.toContain("hunter2");
  });
});

it("lists every flag and gate in the reference", () => {
  const reference = configurationReference();
  const names = [...go.flags.map((flag) => `--${flag}`), ...go.gatesOn];
  expect(names.filter((name) => !reference.includes(`\`${name}\``))).toEqual([]);
});
