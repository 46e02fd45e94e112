import { abortable, createWatched, KubeletError } from "@kubelet-ts/base";
import { createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import type { ConfigMap, Lookup, PersistentVolume, PersistentVolumeClaim, Pod, Volume } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { TokenRequest } from "./lookups.ts";
import { createVolumeManager, type VolumeManagerOptions } from "./volume-manager.ts";

const { signal } = new AbortController();
const POD_DIR = "/var/lib/kubelet/pods/uid-web";
const MINUTE_MS = 60_000;
const dirOf = (plugin: string, name = "v") => `${POD_DIR}/volumes/kubernetes.io~${plugin}/${name}`;

function podWith(source: Omit<Volume, "name">, spec = {}, metadata = {}, container = {}): Pod {
  const containers = [makeContainer("main", { volumeMounts: [{ name: "v", mountPath: "/v" }], ...container })];
  return makePod("web", { volumes: [{ name: "v", ...source }], containers, ...spec }, metadata);
}

function setUp(options: Partial<VolumeManagerOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const events = createRecordedEvents();
  const random = createSeededRandom(1);
  const stored = new Map<string, Lookup<ConfigMap>>();
  const claims = new Map<string, PersistentVolumeClaim>();
  const persistent = new Map<string, PersistentVolume>();
  const lookUp = async (_: string, name: string): Promise<Lookup<ConfigMap>> => stored.get(name) ?? { kind: "missing" };
  let issued = 0;
  const token = vi.fn(async (_request: TokenRequest, _signal: AbortSignal) => ({
    token: `token-${++issued}`,
    refreshAtMs: clock.nowMs() + 48 * MINUTE_MS,
    expiresAtMs: clock.nowMs() + 60 * MINUTE_MS,
  }));
  const changes: string[] = [];

  function boot() {
    const manager = createVolumeManager({
      allocatable: () => ({ cpu: "2", memory: "1Gi" }),
      objects: { configMap: lookUp, secret: lookUp, token },
      claims: {
        claim: async (_, name) => claims.get(name),
        volume: async (name) => persistent.get(name),
        node: () => ({ metadata: { name: "node", labels: { zone: "a" } } }),
      },
      ...{ host, clock, random, events },
      ...options,
    });
    manager.onChange((uid) => changes.push(uid));
    return { ...manager, ...start(manager) };
  }
  let agent = boot();
  onTestFinished(() => agent.stop());

  return {
    ...{ clock, host, events, stored, claims, persistent, token, changes },
    volumes: () => agent,
    async restart() {
      await agent.stop();
      agent = boot();
    },
    async sync(pod: Pod) {
      agent.setUp(pod);
      await clock.advance(0);
      const progress = agent.setUp(pod);
      return progress.kind === "done" ? "done" : progress.waits.map(({ message }) => message).join();
    },
    async tearDown(uid = "uid-web") {
      agent.tearDown(uid);
      await clock.advance(0);
      return agent.tearDown(uid).kind;
    },
    async publish(name: string, object: ConfigMap | undefined) {
      stored.set(name, object ? { kind: "found", object } : { kind: "missing" });
      agent.refresh("uid-web");
      await clock.advance(0);
    },
    source: (pod: Pod, subPath = "") =>
      agent.mountSource(pod, pod.spec.containers[0]!, pod.spec.containers[0]!.volumeMounts![0]!, subPath, signal),
    read: (path: string) => (host.now.stat(path) ? host.now.readText(path) : undefined),
    access: (path: string) => {
      const { mode, uid, gid } = host.now.stat(path)!;
      return `${mode.toString(8)} ${uid}:${gid}`;
    },
    mounts: () => host.now.mounts.list().filter(({ target }) => target.includes("/pods/")),
  };
}

describe("emptyDir", () => {
  test("on disk it is open to all, and a restart leaves the pod's own changes alone", async () => {
    const t = setUp();
    const pod = podWith({ emptyDir: {} }, { securityContext: { fsGroup: 2000 } });
    expect(await t.sync(pod)).toBe("done");
    expect(await t.source(pod)).toEqual({ hostPath: dirOf("empty-dir"), readOnly: false, selinuxRelabel: true });
    expect([t.access(dirOf("empty-dir")), t.access(POD_DIR)]).toEqual(["2777 0:2000", "750 0:0"]);
    expect(t.read(`${POD_DIR}/plugins/kubernetes.io~empty-dir/v/ready`)).toBe("");
    t.host.now.chmod(dirOf("empty-dir"), 0o700);
    await t.restart();
    await t.sync(pod);
    expect(t.access(dirOf("empty-dir"))).toBe("700 0:2000");
  });

  test.each([
    [undefined, undefined, 2 ** 30],
    ["10Mi", "64Mi", 10 * 2 ** 20],
    ["100Mi", "64Mi", 64 * 2 ** 20],
  ])("in memory with a size limit of %s and a pod limit of %s it holds %i bytes", async (sizeLimit, memory, bytes) => {
    const t = setUp();
    await t.sync(
      podWith({ emptyDir: { medium: "Memory", sizeLimit } }, {}, {}, memory && { resources: { limits: { memory } } }),
    );
    expect(t.mounts()).toMatchObject([{ type: "tmpfs", options: ["rw", `size=${bytes}`, "noswap"] }]);
  });

  test("in memory it is mounted once, again after a reboot, and on a kernel without noswap", async () => {
    const t = setUp();
    const pod = podWith({ emptyDir: { medium: "Memory" } });
    await t.sync(pod);
    await t.restart();
    await t.sync(pod);
    expect(t.mounts()).toHaveLength(1);
    t.host.now.mounts.unmount(dirOf("empty-dir"));
    await t.restart();
    t.host.intercept = (operation) => {
      if (operation !== "mount") return;
      t.host.intercept = undefined;
      throw new KubeletError("EINVAL", "unknown option");
    };
    expect(await t.sync(pod)).toBe("done");
    expect(t.mounts()).toMatchObject([{ options: ["rw", `size=${2 ** 30}`] }]);
  });

  test.each([
    ["HugePages", ["2Mi"], "pagesize=2097152"],
    ["HugePages-1Gi", ["2Mi", "1Gi"], "pagesize=1073741824"],
    ["HugePages", ["2Mi", "1Gi"], "must name a size"],
    ["HugePages-1Gi", ["2Mi"], "needs a resource request"],
    ["Tape", [], 'unknown storage medium "Tape"'],
  ])("the medium %s with pages of %j gives %s", async (medium, sizes, expected) => {
    const t = setUp();
    const requests = Object.fromEntries(sizes.map((size) => [`hugepages-${size}`, "1Gi"]));
    const outcome = await t.sync(podWith({ emptyDir: { medium } }, {}, {}, { resources: { requests } }));
    expect(outcome === "done" ? t.mounts()[0]!.options.join() : outcome).toContain(expected);
  });
});

describe("hostPath", () => {
  test.each([
    ["/nothing", undefined, "done"],
    ["/run/a.sock", "Socket", "done"],
    ["/tmp", "Socket", "hostPath type check failed: /tmp is not a socket file"],
    ["/etc/hosts", "DirectoryOrCreate", "hostPath type check failed: /etc/hosts is not a directory"],
    ["/nothing", "File", "hostPath type check failed: /nothing is not a file"],
    ["/nothing/file", "FileOrCreate", "ENOENT"],
    ["/tmp/../etc", undefined, "must not contain '..'"],
  ])("%s of type %s gives %s", async (path, type, expected) => {
    const t = setUp();
    t.host.putSpecial("/run/a.sock", "socket");
    expect(await t.sync(podWith({ hostPath: { path, type } }))).toContain(expected);
  });

  test.each([
    ["DirectoryOrCreate", "755 0:0"],
    ["FileOrCreate", "644 0:0"],
  ])("%s makes what is missing, without the pod's group, and it outlives the pod", async (type, access) => {
    const t = setUp();
    await t.sync(podWith({ hostPath: { path: "/tmp/made", type } }, { securityContext: { fsGroup: 2000 } }));
    expect(await t.tearDown()).toBe("done");
    expect(t.access("/tmp/made")).toBe(access);
  });

  test("FileOrCreate keeps a file that someone makes just after it was found missing", async () => {
    const t = setUp();
    t.host.intercept = (operation) => {
      if (operation === "touch" || operation === "write") t.host.put("/run/lock", "precious");
    };
    expect(await t.sync(podWith({ hostPath: { path: "/run/lock", type: "FileOrCreate" } }))).toBe("done");
    expect(t.read("/run/lock")).toBe("precious");
  });

  test("FileOrCreate refuses what is not a file, even if it comes just after the path was found missing", async () => {
    const t = setUp();
    t.host.intercept = (operation) => {
      if (operation === "touch") t.host.putSpecial("/run/lock", "fifo");
    };
    expect(await t.sync(podWith({ hostPath: { path: "/run/lock", type: "FileOrCreate" } }))).toContain("is not a file");
  });

  test("a failure is an event, and is retried", async () => {
    const t = setUp();
    const pod = podWith({ hostPath: { path: "/late", type: "Directory" } });
    await t.sync(pod);
    const message = 'MountVolume.SetUp failed for volume "v" : hostPath type check failed: /late is not a directory';
    expect(t.events.all).toMatchObject([{ type: "Warning", reason: "FailedMount", message }]);
    await t.clock.advance(2000);
    t.host.now.makeDir("/late");
    await t.clock.advance(2000);
    expect([t.volumes().setUp(pod).kind, t.changes]).toEqual(["done", ["uid-web", "uid-web"]]);
  });
});

describe("ConfigMaps and Secrets", () => {
  const DIR = dirOf("configmap");
  const plain = podWith({ configMap: { name: "c" } });

  test("a pod goes ahead as soon as its object appears, and follows each change at once", async () => {
    const t = setUp();
    expect(await t.sync(plain)).toBe('MountVolume.SetUp failed for volume "v" : configmap "c" not found');
    await t.publish("c", { data: JSON.parse('{"a":"1","__proto__":"p"}'), binaryData: { b: btoa("2") } });
    expect(t.volumes().setUp(plain).kind).toBe("done");
    expect(["a", "b", "__proto__"].map((key) => t.read(`${DIR}/${key}`))).toEqual(["1", "2", "p"]);
    await t.publish("c", { data: { a: "3" } });
    expect(t.read(`${DIR}/a`)).toBe("3");
    expect(t.host.now.list(DIR).map(({ name }) => name)).toEqual([
      expect.stringMatching(/^\.\.2025_01_01_00_00_00\.\d+$/),
      "..data",
      "a",
    ]);
    expect((await t.source(plain)).readOnly).toBe(true);
  });

  test("a change that comes during a write is not lost", async () => {
    const t = setUp();
    await t.publish("c", { data: { a: "1" } });
    t.host.intercept = (operation) => {
      if (operation !== "rename") return;
      t.host.intercept = undefined;
      t.stored.set("c", { kind: "found", object: { data: { a: "2" } } });
      t.volumes().refresh("uid-web");
    };
    await t.sync(plain);
    expect(t.read(`${DIR}/a`)).toBe("2");
  });

  test("unchanged content is not written again, even by a restarted agent", async () => {
    const t = setUp();
    await t.publish("c", { data: { a: "1" } });
    await t.sync(plain);
    const calls = new Set<string>();
    t.host.intercept = (operation, path) => {
      if (path.includes("/pods/")) calls.add(operation);
    };
    await t.publish("c", { data: { a: "1" } });
    expect([...calls]).toEqual([]);
    await t.restart();
    expect(await t.sync(plain)).toBe("done");
    expect([...calls].toSorted()).toEqual(["list", "lstat", "read", "readLink"]);
  });

  test("a Secret is decoded into memory, with its items, modes and group", async () => {
    const t = setUp();
    await t.publish("s", { data: { a: btoa("one"), b: btoa("two"), c: btoa("three") } });
    const items = [
      { key: "a", path: "deep/er/a", mode: 0o400 },
      { key: "b", path: "b" },
      { key: "none", path: "none" },
    ];
    await t.sync(
      podWith(
        { secret: { secretName: "s", items, defaultMode: 0o500, optional: true } },
        { securityContext: { fsGroup: 7 } },
      ),
    );
    const dir = dirOf("secret");
    expect(["deep/er/a", "b", "c", "none"].map((path) => t.read(`${dir}/${path}`))).toEqual([
      "one",
      "two",
      undefined,
      undefined,
    ]);
    expect([".", "deep", "deep/er/a", "b"].map((path) => t.access(`${dir}/${path}`))).toEqual([
      "3777 0:7",
      "2755 0:7",
      "440 0:7",
      "540 0:7",
    ]);
    expect(t.mounts()).toMatchObject([{ target: dir, type: "tmpfs" }]);
  });

  test("an optional source is empty when it is missing, but not when it is unknown", async () => {
    const t = setUp();
    const pod = podWith({ configMap: { name: "c", optional: true } });
    const unknown = { kind: "unknown", message: "the API server is down" } as const;
    t.stored.set("c", unknown);
    expect(await t.sync(pod)).toContain("the API server is down");
    await t.publish("c", { data: { a: "1" } });
    t.stored.set("c", unknown);
    await t.restart();
    expect([await t.sync(pod), t.read(`${DIR}/a`)]).toEqual(["done", "1"]);
    await t.publish("c", undefined);
    expect([await t.sync(pod), t.read(`${DIR}/a`)]).toEqual(["done", undefined]);
  });

  test("a required source that is deleted keeps its files, and is reported", async () => {
    const t = setUp();
    await t.publish("c", { data: { a: "1" } });
    await t.sync(plain);
    await t.publish("c", undefined);
    expect([await t.sync(plain), t.read(`${DIR}/a`), t.events.reasons()]).toEqual(["done", "1", ["FailedMount"]]);
  });

  test("without an API server the pod is told why", async () => {
    expect(await setUp({ objects: undefined }).sync(plain)).toContain("configMap needs an API server");
  });
});

describe("projected and downward API", () => {
  const DIR = dirOf("projected");
  const sources = [{ serviceAccountToken: { path: "token", audience: "vault" } }, { configMap: { name: "ca" } }];

  test("every faulty source is named", async () => {
    const t = setUp();
    await t.publish("c", {});
    const faulty = [{ secret: { name: "nope" } }, { configMap: { name: "c", items: [{ key: "z", path: "z" }] } }];
    expect(await t.sync(podWith({ projected: { sources: faulty } }))).toBe(
      'MountVolume.SetUp failed for volume "v" : [secret "nope" not found, configmap references non-existent config key: z]',
    );
  });

  test("a volume that repeats one key past 128 MiB is refused, and nothing is written", async () => {
    const t = setUp();
    await t.publish("c", { data: { big: "x".repeat(2 ** 20) } });
    const repeats = Array.from({ length: 2000 }, (_, index) => ({
      configMap: { name: "c", items: [{ key: "big", path: `copy-${index}` }] },
    }));
    expect(await t.sync(podWith({ projected: { sources: repeats } }))).toBe(
      `MountVolume.SetUp failed for volume "v" : the volume's files are larger than 128 MiB`,
    );
    expect(t.read(`${DIR}/copy-0`)).toBeUndefined();
  });

  test.each([
    [{}, {}, "644 0:0"],
    [{ runAsUser: 1000 }, {}, "600 1000:0"],
    [{ runAsUser: 1000 }, { runAsUser: 5 }, "600 5:0"],
    [{ fsGroup: 2000 }, {}, "640 0:2000"],
    [{ runAsUser: 1000, fsGroup: 2000 }, {}, "640 1000:2000"],
  ])("the token of a pod with %o and a container with %o is %s", async (securityContext, own, access) => {
    const t = setUp();
    await t.publish("ca", {});
    await t.sync(podWith({ projected: { sources } }, { securityContext }, {}, { securityContext: own }));
    expect(t.access(`${DIR}/token`)).toBe(access);
  });

  test("a clock that is set back does not delay a token's renewal", async () => {
    const t = setUp();
    await t.publish("ca", {});
    await t.sync(podWith({ projected: { sources } }));
    t.clock.jump(-600 * MINUTE_MS);
    await t.publish("ca", { data: { "ca.crt": "pem" } });
    await t.clock.advance(49 * MINUTE_MS);
    expect(t.read(`${DIR}/token`)).toBe("token-2");
  });

  test("a token is renewed on time, even when its neighbour is deleted, and is kept while renewal fails", async () => {
    const t = setUp();
    await t.publish("ca", { data: { "ca.crt": "pem" } });
    await t.sync(podWith({ projected: { sources } }, { serviceAccountName: "robot" }));
    await t.clock.advance(47 * MINUTE_MS);
    expect(t.token.mock.calls).toMatchObject([
      [{ serviceAccount: "robot", audiences: ["vault"], expirationSeconds: 3600 }, {}],
    ]);
    await t.clock.advance(MINUTE_MS);
    expect(t.read(`${DIR}/token`)).toBe("token-2");
    await t.publish("ca", undefined);
    await t.clock.advance(51 * MINUTE_MS);
    expect([t.read(`${DIR}/token`), t.read(`${DIR}/ca.crt`)]).toEqual(["token-3", "pem"]);
    t.token.mockRejectedValue(new Error("forbidden"));
    await t.clock.advance(51 * MINUTE_MS);
    expect(t.read(`${DIR}/token`)).toBe("token-3");
    expect(t.events.all.at(-1)!.message).toContain("failed to fetch token: forbidden");
    await t.volumes().stop();
    expect(t.clock.pendingTimers()).toBe(0);
  });

  test("a restarted agent renews a token whose neighbour is deleted, and keeps that one's files until it is back", async () => {
    const t = setUp();
    const pod = podWith({ projected: { sources } });
    await t.publish("ca", { data: { "ca.crt": "pem" } });
    await t.sync(pod);
    await t.publish("ca", undefined);
    await t.restart();
    expect(await t.sync(pod)).toBe("done");
    await t.clock.advance(51 * MINUTE_MS);
    expect([t.read(`${DIR}/token`), t.read(`${DIR}/ca.crt`)]).toEqual(["token-3", "pem"]);
    await t.publish("ca", { data: { other: "new" } });
    expect([t.read(`${DIR}/other`), t.read(`${DIR}/ca.crt`)]).toEqual(["new", undefined]);
  });

  test("downward files follow the pod's labels and resources", async () => {
    const t = setUp();
    const items = [
      { path: "labels", fieldRef: { fieldPath: "metadata.labels" } },
      { path: "cpu", resourceFieldRef: { containerName: "main", resource: "limits.cpu", divisor: "1m" } },
    ];
    const files = () => items.map(({ path }) => t.read(`${dirOf("downward-api")}/${path}`));
    await t.sync(podWith({ downwardAPI: { items } }, {}, { labels: { a: "1" } }));
    expect(files()).toEqual(['a="1"', "2000"]);
    await t.sync(podWith({ downwardAPI: { items } }, {}, { labels: { a: "2" } }));
    expect(files()).toEqual(['a="2"', "2000"]);
    await t.sync(
      podWith({ downwardAPI: { items } }, {}, { labels: { a: "2" } }, { resources: { limits: { cpu: "300m" } } }),
    );
    expect(files()).toEqual(['a="2"', "300"]);
  });
});

describe("which volumes", () => {
  test("one is set up only once a container uses it, and an unknown type is named", async () => {
    const t = setUp();
    const volumes = [
      { name: "v", emptyDir: {} },
      { name: "share", fc: { wwids: ["w"] } },
    ];
    expect(await t.sync(podWith({}, { volumes }))).toBe("done");
    const ephemeralContainers = [makeContainer("debug", { volumeMounts: [{ name: "share", mountPath: "/s" }] })];
    expect(await t.sync(podWith({}, { volumes, ephemeralContainers }))).toContain(
      '"share" : volumes of type fc are not supported',
    );
  });

  test("an image volume is left to the runtime if that is enabled", async () => {
    const pod = podWith({ image: { reference: "data:1" } });
    expect(await setUp({ imageVolumes: true }).sync(pod)).toBe("done");
    expect(await setUp().sync(pod)).toContain("type image are not supported");
  });
});

describe("claims", () => {
  const claiming = (securityContext = {}, readOnly = false, uid = "uid-web") =>
    podWith({ persistentVolumeClaim: { claimName: "data", readOnly } }, { securityContext }, { uid });

  function bound(spec: PersistentVolume["spec"] = { local: { path: "/disk" } }) {
    const t = setUp();
    t.host.put("/disk/file", "precious");
    t.claims.set("data", { metadata: { uid: "c" }, spec: { volumeName: "pv" }, status: { phase: "Bound" } });
    t.persistent.set("pv", { spec: { claimRef: { uid: "c" }, capacity: { storage: "1Gi" }, ...spec } });
    return t;
  }

  test("a local volume is bound once, given to the group, and outlives the pod", async () => {
    const t = bound();
    const pod = claiming({ fsGroup: 7 });
    await t.sync(pod);
    await t.restart();
    await t.sync(pod);
    await t.source(pod, "file");
    expect(t.mounts().map(({ target }) => target)).toEqual([
      dirOf("local-volume", "pv"),
      `${POD_DIR}/volume-subpaths/pv/main/0`,
    ]);
    expect([await t.tearDown(), t.mounts(), t.host.now.list(POD_DIR)]).toEqual(["done", [], []]);
    expect([t.read("/disk/file"), t.access("/disk/file"), t.access("/disk")]).toEqual([
      "precious",
      "664 0:7",
      "2775 0:7",
    ]);
  });

  test.each([
    ["Always", false, "664 0:7"],
    ["OnRootMismatch", false, "644 0:0"],
    ["Always", true, "644 0:0"],
  ])(
    "under a matching root, the policy %s with readOnly %s leaves a file %s",
    async (fsGroupChangePolicy, readOnly, access) => {
      const t = bound();
      t.host.now.chown("/disk", 0, 7);
      t.host.now.chmod("/disk", 0o2770);
      const pod = claiming({ fsGroup: 7, fsGroupChangePolicy }, readOnly);
      await t.sync(pod);
      expect([t.access("/disk/file"), (await t.source(pod)).readOnly]).toEqual([access, readOnly]);
    },
  );

  test("a second pod does not take a shared volume from the first one's group", async () => {
    const t = bound();
    await Promise.all([t.sync(claiming({ fsGroup: 7 })), t.sync(claiming({ fsGroup: 8 }, false, "uid-other"))]);
    expect([t.access("/disk/file"), t.events.reasons()]).toEqual(["664 0:7", ["AlreadyMountedVolume"]]);
  });

  test("a hostPath volume is used in place", async () => {
    const t = bound({ hostPath: { path: "/disk" } });
    await t.sync(claiming());
    expect([(await t.source(claiming())).hostPath, t.mounts()]).toEqual(["/disk", []]);
  });

  test.each([
    ["42", [42]],
    ["wheel", []],
  ])("the GID annotation %s gives the pod the groups %j", async (gid, groups) => {
    const t = bound();
    t.persistent.get("pv")!.metadata = { annotations: { "pv.beta.kubernetes.io/gid": gid } };
    await t.sync(claiming());
    expect(t.volumes().groupsOf("uid-web")).toEqual(groups);
  });

  test("a mount option that is not applied is reported", async () => {
    const t = bound({ local: { path: "/disk" }, mountOptions: ["ro", "noatime"] });
    await t.sync(claiming());
    expect((await t.source(claiming())).readOnly).toBe(true);
    expect(t.events.all).toMatchObject([
      { reason: "UnsupportedMountOption", message: expect.stringContaining("noatime") },
    ]);
  });

  const elsewhere = {
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key: "zone", operator: "In", values: ["b"] }] }] },
  };
  test.each([
    [{ local: { path: "/none" } }, 'volume "pv" : path "/none" does not exist'],
    [{ local: { path: "/disk" }, claimRef: { uid: "another" } }, "PV pv is not bound to this PVC"],
    [{ local: { path: "/disk" }, nodeAffinity: elsewhere }, "MountVolume.NodeAffinity check failed"],
    [
      { local: { path: "/disk" }, volumeMode: "Block" },
      "volume v has volumeMode Block, but is specified in volumeMounts",
    ],
    [{ hostPath: { path: "/disk" }, mountOptions: ["noexec"] }, "mount options are not supported for this volume type"],
    [{ csi: { driver: "d", volumeHandle: "h" } }, "a CSI volume needs an API server"],
  ])("%j is refused", async (spec, message) => {
    const t = bound(spec);
    expect([await t.sync(claiming()), t.mounts()]).toEqual([expect.stringContaining(message), []]);
  });

  test("a missing claim is named, and an ephemeral volume takes only its own pod's", async () => {
    const t = bound();
    const pod = podWith({ ephemeral: {} });
    expect(await t.sync(pod)).toContain(
      'error processing PVC default/web-v: failed to fetch PVC from API server: persistentvolumeclaims "web-v" not found',
    );
    const claim = t.claims.get("data")!;
    t.claims.set("web-v", claim);
    await t.clock.advance(500);
    expect(await t.sync(pod)).toContain("pod is not owner");
    claim.metadata!.ownerReferences = [
      { apiVersion: "v1", kind: "Pod", name: "web", uid: "uid-web", controller: true },
    ];
    await t.clock.advance(1000);
    expect(await t.sync(pod)).toBe("done");
  });
});

describe("nfs", () => {
  function withHelper(exitCode = 0) {
    const t = setUp();
    const mount = vi.fn((args: readonly string[]) => {
      if (exitCode === 0) t.host.now.mounts.mount({ source: args.at(-2)!, target: args.at(-1)!, type: "nfs4" });
      return { exitCode, stderr: "mount.nfs: access denied\n" };
    });
    t.host.commands.set("mount", mount);
    return { ...t, mount };
  }

  test("it is mounted once by the system's helper, keeps its owners, and is only unmounted", async () => {
    const t = withHelper();
    const pod = podWith(
      { nfs: { server: "fd00::1", path: "/a b", readOnly: true } },
      { securityContext: { fsGroup: 7 } },
    );
    await t.sync(pod);
    await t.restart();
    await t.sync(pod);
    expect(t.mount.mock.calls.map(([args]) => args)).toEqual([
      ["-t", "nfs", "-o", "ro", "[fd00::1]:/a b", dirOf("nfs")],
    ]);
    expect([await t.source(pod), t.access(dirOf("nfs"))]).toEqual([
      { hostPath: dirOf("nfs"), readOnly: true, selinuxRelabel: false },
      "755 0:0",
    ]);
    expect([await t.tearDown(), t.mounts()]).toEqual(["done", []]);
  });

  test.each([
    [{}, "hard"],
    [{ "volume.beta.kubernetes.io/mount-options": "nfsvers=4.1,soft" }, "nfsvers=4.1,soft"],
  ])("a PersistentVolume with the annotations %j is mounted with %s", async (annotations, options) => {
    const t = withHelper();
    t.claims.set("data", { metadata: { uid: "c" }, spec: { volumeName: "pv" }, status: { phase: "Bound" } });
    const spec = { claimRef: { uid: "c" }, nfs: { server: "server", path: "/" }, mountOptions: ["hard"] };
    t.persistent.set("pv", { metadata: { annotations }, spec });
    await t.sync(podWith({ persistentVolumeClaim: { claimName: "data" } }));
    expect(t.mount.mock.calls[0]![0]).toEqual(["-t", "nfs", "-o", options, "server:/", dirOf("nfs", "pv")]);
  });

  test.each([
    ["server", "mount failed: exit status 32: mount.nfs: access denied"],
    ["-osuid", '"-osuid" is not the name of a server'],
  ])("a failure with the server %s is named", async (server, message) => {
    expect(await withHelper(32).sync(podWith({ nfs: { server, path: "/" } }))).toContain(message);
  });
});

describe("a dead mount", () => {
  test.each([["/dead/logs"], ["/link/logs"]])("%s is waited for by name, and its pod can be deleted", async (path) => {
    const t = setUp();
    t.host.now.makeDir("/dead");
    t.host.now.symlink("dead", "/link");
    t.host.now.mounts.mount({ source: "server:/", target: "/dead", type: "nfs4" });
    t.host.intercept = (_, touched) => (/^\/(dead|link\/)/.test(touched) ? new Promise(() => {}) : undefined);
    const pod = podWith({ hostPath: { path, type: "Directory" } });
    await t.sync(pod);
    await t.clock.advance(30_000);
    expect(await t.sync(pod)).toContain(`still waiting for the filesystem of ${path} to answer`);
    expect([await t.tearDown(), t.clock.pendingTimers()]).toEqual(["done", 0]);
  });
});

describe("a volume of a type that only the Go kubelet has", () => {
  const NODE_WIDE = "/var/lib/kubelet/plugins/kubernetes.io/iscsi/iface-default/portal-iqn-lun-0";
  const [OURS, ANOTHER] = ["kubernetes.io/iscsi/portal:iqn:0", "kubernetes.io/iscsi/portal:iqn:1"];
  const iscsi = { targetPortal: "portal", iqn: "iqn", lun: 0 };

  test("is adopted while it is mounted, and stays in use until its last pod has gone", async () => {
    const t = setUp({ node: createWatched({ status: { volumesInUse: [OURS, ANOTHER, "kubernetes.io/fc/gone"] } }) });
    const targets = [dirOf("iscsi"), dirOf("iscsi").replace("uid-web", "uid-twin")];
    for (const path of [NODE_WIDE, ...targets]) t.host.now.makeDir(path);
    t.host.now.mounts.mount({ source: "/dev/sdb", target: NODE_WIDE, type: "ext4" });
    for (const target of targets) t.host.now.mounts.bind({ source: NODE_WIDE, target });
    await t.restart();
    await t.clock.advance(0);
    expect(t.volumes().inUse.get()).toEqual([OURS, ANOTHER]);

    const disks = () => t.host.now.mounts.list().filter(({ source }) => source === "/dev/sdb").length;
    expect([await t.tearDown("uid-twin"), disks()]).toEqual(["done", 2]);
    expect([await t.sync(podWith({ iscsi })), t.volumes().inUse.get()]).toEqual(["done", [OURS]]);
    expect([await t.tearDown(), disks(), t.volumes().inUse.get()]).toEqual(["done", 0, []]);
  });

  test("is refused once a reboot has left only its folder", async () => {
    const t = setUp();
    t.host.now.makeDir(dirOf("iscsi"));
    await t.restart();
    expect(await t.sync(podWith({ iscsi }))).toContain("volumes of type iscsi are not supported");
  });
});

describe("subPath", () => {
  const pod = podWith({ emptyDir: {} });
  const TARGET = `${POD_DIR}/volume-subpaths/v/main/0`;

  test("a missing one is made like the volume's root, and bound once", async () => {
    const t = setUp();
    await t.sync(pod);
    expect([(await t.source(pod, "a/b")).hostPath, (await t.source(pod, "a/b")).hostPath]).toEqual([TARGET, TARGET]);
    t.host.now.write(`${TARGET}/file`, "x");
    expect([t.read(`${dirOf("empty-dir")}/a/b/file`), t.access(TARGET), t.mounts().length]).toEqual([
      "x",
      "777 0:0",
      1,
    ]);
  });

  test("a container that starts again gets the latest ConfigMap file", async () => {
    const t = setUp();
    const configured = podWith({ configMap: { name: "c" } });
    await t.publish("c", { data: { a: "1" } });
    await t.sync(configured);
    await t.source(configured, "a");
    await t.publish("c", { data: { a: "2" } });
    expect(t.read(TARGET)).toBe("1");
    await t.source(configured, "a");
    expect([t.read(TARGET), t.mounts().length]).toEqual(["2", 1]);
  });

  test("a bind mount that has gone stale is made again", async () => {
    const t = setUp();
    await t.sync(pod);
    await t.source(pod, "a");
    t.host.intercept = (operation, path) => {
      if (path !== TARGET) return;
      if (operation === "unmount") t.host.intercept = undefined;
      else throw new KubeletError("ESTALE", "stale file handle");
    };
    expect([(await t.source(pod, "a")).hostPath, t.mounts().length, t.host.intercept]).toEqual([TARGET, 1, undefined]);
  });

  test.each(["/etc", "../..", "out", "out/hosts", "out/new"])("%s does not lead out of the volume", async (subPath) => {
    const t = setUp();
    await t.sync(pod);
    t.host.now.symlink("/etc", `${dirOf("empty-dir")}/out`);
    await expect(t.source(pod, subPath)).rejects.toThrow(/subPath/i);
    expect([t.mounts(), t.read("/etc/new")]).toEqual([[], undefined]);
  });

  test("nor does a symlink that is swapped in at the last moment", async () => {
    const t = setUp();
    await t.sync(pod);
    t.host.intercept = (operation) => {
      if (operation !== "bindBeneath") return;
      t.host.now.remove(`${dirOf("empty-dir")}/a`);
      t.host.now.symlink("/etc", `${dirOf("empty-dir")}/a`);
    };
    await expect(t.source(pod, "a")).rejects.toThrow(
      'failed to prepare subPath for volumeMount "v" of container "main"',
    );
    expect(t.mounts()).toEqual([]);
  });
});

describe("tear-down", () => {
  const inMemory = podWith({ emptyDir: { medium: "Memory" } });
  const tokenOnly = podWith({ projected: { sources: [{ serviceAccountToken: { path: "token" } }] } });

  test("interrupts a set-up that hangs, and leaves no mount, event or timer", async () => {
    const t = setUp();
    t.token.mockImplementation((_, aborted) => abortable(new Promise(() => {}), aborted));
    expect(await t.sync(tokenOnly)).toBe('setting up volume "v"');
    expect([await t.tearDown(), t.mounts(), t.events.all, t.clock.pendingTimers()]).toEqual(["done", [], [], 0]);
  });

  test("waits for a mount that is under way, and then undoes it", async () => {
    const t = setUp();
    let finish = () => {};
    t.host.intercept = (operation) =>
      operation === "mount" ? new Promise<void>((resolve) => (finish = resolve)) : undefined;
    await t.sync(inMemory);
    expect(await t.tearDown()).toBe("waiting");
    finish();
    expect([await t.tearDown(), t.mounts()]).toEqual(["done", []]);
  });

  test("needs no memory of the pod, also when the agent's folder is a symlink", async () => {
    const t = setUp();
    await t.volumes().stop();
    for (const { target } of t.host.now.mounts.list())
      if (target === "/var/lib/kubelet") t.host.now.mounts.unmount(target);
    t.host.now.removeTree("/var/lib/kubelet");
    t.host.now.makeDir("/big/kubelet");
    t.host.now.symlink("/big/kubelet", "/var/lib/kubelet");
    await t.restart();
    await t.sync(inMemory);
    await t.source(inMemory, "a");
    await t.restart();
    expect([await t.tearDown(), t.mounts(), t.host.now.stat(`${POD_DIR}/volumes`)]).toEqual(["done", [], undefined]);
  });

  test("deletes nothing through a mount that is busy, and ends once it is free", async () => {
    const t = setUp();
    await t.sync(podWith({ emptyDir: {} }));
    const inner = `${dirOf("empty-dir")}/inner`;
    t.host.put("/disk/file", "precious");
    t.host.now.makeDir(inner);
    t.host.now.mounts.bind({ source: "/disk", target: inner });
    t.host.setBusy(inner, true);
    await t.tearDown();
    expect(t.volumes().tearDown("uid-web")).toMatchObject({ waits: [{ reason: "FailedUnmount" }] });
    t.host.setBusy(inner, false);
    await t.clock.advance(100);
    expect([await t.tearDown(), t.read("/disk/file")]).toEqual(["done", "precious"]);
  });

  test("never unmounts what the host mounted inside a bound folder", async () => {
    const t = setUp();
    const pod = podWith({ hostPath: { path: "/disk" } });
    t.host.now.makeDir("/disk/a/inner");
    await t.sync(pod);
    const target = `${(await t.source(pod, "a")).hostPath}/inner`;
    t.host.now.mounts.mount({ source: "tmpfs", type: "tmpfs", target });
    expect([await t.tearDown(), t.mounts().at(-1)!.target]).toEqual(["waiting", target]);
  });

  test("in an unknown plugin's folder it only unmounts and removes empty folders", async () => {
    const t = setUp();
    const target = `${dirOf("csi", "mounted")}/mount`;
    t.host.put("/disk/file", "precious");
    t.host.put(`${dirOf("iscsi", "stray")}/file`, "written while unmounted");
    t.host.now.makeDir(target);
    t.host.now.mounts.bind({ source: "/disk", target });
    expect([await t.tearDown(), t.mounts(), t.read("/disk/file")]).toEqual(["done", [], "precious"]);
    expect(t.host.now.list(`${POD_DIR}/volumes`)).toMatchObject([{ name: "kubernetes.io~iscsi" }]);
    expect(t.read(`${dirOf("iscsi", "stray")}/file`)).toBe("written while unmounted");
  });

  test("a pod that comes back under its UID waits for it, and gets fresh volumes", async () => {
    const t = setUp();
    await t.sync(inMemory);
    t.host.now.write(`${dirOf("empty-dir")}/old`, "x");
    t.volumes().tearDown("uid-web");
    expect(t.volumes().setUp(inMemory).kind).toBe("waiting");
    await t.clock.advance(0);
    expect([await t.sync(inMemory), t.host.now.list(dirOf("empty-dir"))]).toEqual(["done", []]);
    expect([await t.tearDown(), t.mounts()]).toEqual(["done", []]);
  });
});
