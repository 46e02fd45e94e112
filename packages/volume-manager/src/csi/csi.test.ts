import { createWatched, onAbort, runTogether } from "@kubelet-ts/base";
import { createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { nodes, persistentVolumeClaims, persistentVolumes } from "@kubelet-ts/kube-client";
import { createFakeApiServer } from "@kubelet-ts/kube-client/testing";
import type { PersistentVolume, Pod } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { GrpcError, implement } from "@kubelet-ts/plugins";
import { Node, NodeServiceCapability_RPC_Type as Capability } from "@kubelet-ts/plugins/csi";
import { createFakeGrpc } from "@kubelet-ts/plugins/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createCsiNode, csiNodes } from "../csi-node/csi-node.ts";
import { createVolumeManager } from "../volume-manager.ts";
import { volumeAttachments } from "./attachment.ts";
import { createCsi } from "./csi.ts";
import { csiDrivers, type Policy } from "./policies.ts";
import { attachmentNameOf, sha256 } from "./volume.ts";

const { signal } = new AbortController();
const ROOT = "/var/lib/kubelet";
const IN_USE = "kubernetes.io/csi/disk.test^h";
const MINUTE_MS = 60_000;
const NODE = { name: "node" };
const CLAIM = { namespace: "default", name: "data" };
const folderOf = (uid: string) => `${ROOT}/pods/${uid}/volumes/kubernetes.io~csi/pv`;
const never = () => new Promise<void>(() => {});

interface Options {
  policy?: Policy;
  spec?: PersistentVolume["spec"];
  capabilities?: (keyof typeof Capability)[];
}

async function setUp({ policy = {}, spec, capabilities = ["STAGE_UNSTAGE_VOLUME"] }: Options = {}) {
  const clock = createVirtualClock();
  const random = createSeededRandom(1);
  const host = createFakeHost({ clock });
  const api = createFakeApiServer({ clock });
  const grpc = createFakeGrpc({ host, clock });
  const events = createRecordedEvents();
  const { now } = host;
  const isBlock = spec?.volumeMode === "Block";

  api.create(nodes, { metadata: NODE });
  const node = createWatched(api.get(nodes, NODE));
  api.onRevision(() => node.set(api.get(nodes, NODE)));
  const { metadata } = api.create(persistentVolumeClaims, {
    metadata: CLAIM,
    spec: { volumeName: "pv" },
    status: { phase: "Bound", capacity: { storage: "1Gi" } },
  });
  const csi = { driver: "disk.test", volumeHandle: "h", fsType: "ext4" };
  const terms = { claimRef: { uid: metadata!.uid }, capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"] };
  api.create(persistentVolumes, { metadata: { name: "pv" }, spec: { ...terms, csi, ...spec } });
  api.create(csiDrivers, { metadata: { name: "disk.test" }, spec: policy });
  const attachment = { name: attachmentNameOf({ driver: "disk.test", handle: "h" }, "node") };
  api.create(volumeAttachments, { metadata: attachment, status: { attached: true } });
  const setAttached = (names: string[]) =>
    api.patch(nodes, NODE, { status: { volumesAttached: names.map((name) => ({ name })) } }, { subresource: "status" });
  setAttached([IN_USE]);
  const listed = () => node.get()?.status?.volumesInUse ?? [];

  host.put("/disk/file", "precious");
  host.putSpecial("/dev/sdb", "blockDevice");
  host.commands.set("losetup", ([flag, path = ""]) => {
    const free = [0, 1, 2].find((index) => !now.stat(`/sys/block/loop${index}`));
    if (flag === "-f") host.put(`/sys/block/loop${free}/loop/backing_file`, `${path}\n`);
    else now.removeTree(path.replace("/dev", "/sys/block"));
    return {};
  });

  /** What the driver has done, and what it was asked that it must never be. */
  const done = new Set<string>();
  const violations: string[] = [];
  const calls: string[] = [];
  const requests: Record<string, unknown> = {};
  const driver = {
    nodeId: "n-1",
    segments: { rack: "r1" } as Record<string, string>,
    around: (async () => {}) as (when: "before" | "after", call: string) => Promise<void> | void,
  };
  const demand = (holds: boolean, rule: string) => holds || violations.push(rule);
  const isAttached = () => policy.attachRequired === false || listed().includes(IN_USE);
  const step =
    <Request>(name: string, work: (request: Request) => void) =>
    async (request: Request) => {
      calls.push(name);
      requests[name] = request;
      await driver.around("before", name);
      work(request);
      await driver.around("after", name);
      return {};
    };
  const handlers = implement(Node, {
    nodeGetInfo: () => ({ nodeId: driver.nodeId, accessibleTopology: { segments: driver.segments } }),
    nodeGetCapabilities: () => ({
      capabilities: capabilities.map((each) => ({ type: { case: "rpc" as const, value: { type: Capability[each] } } })),
    }),
    nodeStageVolume: step("stage", ({ stagingTargetPath: target }) => {
      demand(isAttached(), "staged while it may be detached");
      if (!done.has(target) && !isBlock) now.mounts.bind({ source: "/disk", target });
      done.add(target);
    }),
    nodePublishVolume: step("publish", ({ stagingTargetPath, targetPath: target }) => {
      demand(done.has(stagingTargetPath), "published before it was staged");
      if (done.has(target)) return;
      if (isBlock) now.write(target, "");
      else now.makeDir(target);
      now.mounts.bind({ source: isBlock ? "/dev/sdb" : "/disk", target });
      done.add(target);
    }),
    nodeUnpublishVolume: step("unpublish", ({ targetPath }) => {
      if (done.delete(targetPath)) now.mounts.unmount(targetPath);
      now.remove(targetPath);
    }),
    nodeUnstageVolume: step("unstage", ({ stagingTargetPath }) => {
      if (!done.delete(stagingTargetPath)) return;
      demand(done.size === 0 && isAttached(), "unstaged while it was published, or after it could be detached");
      if (!isBlock) now.mounts.unmount(stagingTargetPath);
    }),
    nodeExpandVolume: step("expand", () => {}),
    nodeGetVolumeStats({ volumePath, stagingTargetPath }) {
      demand(done.has(volumePath) && done.has(stagingTargetPath), "measured where it is not published and staged");
      return {
        usage: [
          { unit: 1, total: 10n, used: 3n, available: 7n },
          { unit: 2, total: -1n },
        ],
      };
    },
  });
  await grpc.listen("/run/csi.sock", async () => [handlers]);

  const load = vi.fn(async () => ({ createCsi }));
  function boot() {
    const client = api.client();
    const death = new AbortController();
    const manager = createVolumeManager({
      allocatable: () => ({}),
      claims: {
        claim: async (namespace, name) => api.get(persistentVolumeClaims, { namespace, name }),
        volume: async (name) => api.get(persistentVolumes, { name }),
        node: () => node.get()!,
      },
      csi: { load, nodeName: "node", client, grpc },
      ...{ node, host, clock, random, events },
    });
    const stopReporting = manager.inUse.onChange((volumesInUse) =>
      clock.after(
        0,
        () => death.signal.aborted || api.patch(nodes, NODE, { status: { volumesInUse } }, { subresource: "status" }),
      ),
    );
    onAbort(death.signal, stopReporting);
    const running = start(runTogether(manager, createCsiNode({ client, node, clock })));
    return { ...manager, death, stop: () => (death.abort(), running.stop()) };
  }
  let agent = boot();
  onTestFinished(() => agent.stop());
  const register = (name = "disk.test", versions = ["1.0.0"], whileThere = signal) =>
    clock.drive(
      agent.registerCsiDriver({ name, versions, endpoint: "/run/csi.sock", socketPath: "/run/r.sock" }, whileThere),
    );

  const podOf = (uid: string, securityContext = {}): Pod => {
    const use = isBlock
      ? { volumeDevices: [{ name: "v", devicePath: "/d" }] }
      : { volumeMounts: [{ name: "v", mountPath: "/v" }] };
    const volumes = [{ name: "v", persistentVolumeClaim: { claimName: "data" } }];
    return makePod(uid, { volumes, securityContext, containers: [makeContainer("main", use)] }, { uid });
  };
  const answer = (progress: ReturnType<typeof agent.setUp>) =>
    progress.kind === "done" ? "done" : progress.waits.map(({ message }) => message).join();

  return {
    ...{ clock, host, api, events, driver, calls, requests, violations, load, listed, setAttached, register, podOf },
    volumes: () => agent,
    async restart() {
      await agent.stop();
      host.intercept = undefined;
      agent = boot();
      await clock.advance(0);
    },
    async sync(pod: Pod, forMs = 0) {
      agent.setUp(pod);
      await clock.advance(forMs);
      return answer(agent.setUp(pod));
    },
    async tearDown(uid: string, forMs = 0) {
      agent.tearDown(uid);
      await clock.advance(forMs);
      return answer(agent.tearDown(uid));
    },
    /** Whatever is left of the volume on the node and in the API. */
    traces() {
      const filesIn = (folder: string): string[] =>
        now.stat(folder)
          ? now
              .list(folder)
              .flatMap(({ name, kind }) =>
                kind === "directory" ? filesIn(`${folder}/${name}`) : [`${folder}/${name}`],
              )
          : [];
      const mounts = now.mounts
        .list()
        .map(({ target }) => target)
        .filter((target) => target.startsWith(`${ROOT}/`));
      return [...done, ...mounts, ...filesIn(ROOT), ...filesIn("/sys/block"), ...listed(), ...violations];
    },
  };
}

async function registered(options?: Options) {
  const t = await setUp(options);
  const deregister = await t.register();
  return { ...t, deregister };
}

describe("registration", () => {
  test("a node without CSI has its CSINode and loads none of the code", async () => {
    const t = await setUp();
    await t.sync(makePod("plain"));
    await t.tearDown("uid-plain");
    expect(t.api.get(csiNodes, NODE)).toMatchObject({ metadata: { ownerReferences: [{ kind: "Node" }] } });
    expect(t.load).not.toHaveBeenCalled();
  });

  test("a driver stays on the CSINode over a restart and an upgrade, and leaves with its last socket", async () => {
    const t = await registered();
    const drivers = () => t.api.get(csiNodes, NODE)!.spec.drivers ?? [];
    await t.restart();
    expect(drivers()).toEqual([{ name: "disk.test", nodeID: "n-1", topologyKeys: ["rack"] }]);
    const older = await t.register();
    t.driver.nodeId = "n-2";
    const newer = await t.register();
    await older();
    await t.clock.advance(0);
    expect(drivers()).toMatchObject([{ nodeID: "n-2" }]);
    await newer();
    await t.clock.advance(0);
    const { labels, annotations } = t.api.get(nodes, NODE)!.metadata!;
    expect([drivers(), labels, annotations ?? {}]).toEqual([[], { rack: "r1" }, {}]);
  });

  test("a driver that goes while it is being announced is not left on the Node", async () => {
    const t = await setUp();
    const socket = new AbortController();
    const nodeIds = () => t.api.get(nodes, NODE)!.metadata!.annotations ?? {};
    t.api.onRevision(() => Object.keys(nodeIds()).length > 0 && socket.abort());
    await expect(t.register("disk.test", ["1.0.0"], socket.signal)).rejects.toThrow("abort");
    await t.clock.advance(0);
    expect([nodeIds(), t.api.get(csiNodes, NODE)!.spec.drivers ?? []]).toEqual([{}, []]);
  });

  test("a driver that makes no sense is told why", async () => {
    const t = await registered();
    await expect(t.register("../up")).rejects.toThrow("not a valid name");
    await expect(t.register("old.test", ["0.3.0"])).rejects.toThrow("the driver has 0.3.0");
    t.driver.segments = { rack: "r2" };
    await expect(t.register("other.test")).rejects.toThrow('reports rack="r2", but the Node has "r1"');
    t.driver.nodeId = "";
    await expect(t.register("other.test")).rejects.toThrow("no node ID");
    expect(t.api.get(csiNodes, NODE)!.spec.drivers).toHaveLength(1);
  });
});

describe("set-up and tear-down", () => {
  test("each wait is named, and ends with its cause", async () => {
    const t = await setUp();
    t.setAttached([]);
    expect(await t.sync(t.podOf("a"), 5000)).toContain("disk.test not found in the list of registered CSI drivers");
    await t.register();
    expect(await t.sync(t.podOf("a"), 2 * MINUTE_MS)).toContain("still waiting for the volume to be attached");
    expect([t.calls, t.listed()]).toEqual([[], [IN_USE]]);
    t.setAttached([IN_USE]);
    expect(await t.sync(t.podOf("a"))).toBe("done");
  });

  test("a pod that never got its volume goes without the driver", async () => {
    const t = await setUp();
    await t.sync(t.podOf("a"));
    expect([await t.tearDown("a"), t.traces()]).toEqual(["done", []]);
  });

  test("two pods share a stage, and calls for one volume never overlap", async () => {
    const t = await registered();
    let running = 0;
    t.driver.around = async (when) => {
      running += when === "before" ? 1 : -1;
      if (running > 1) t.violations.push("overlap");
      if (when === "before") await new Promise<void>((resolve) => t.clock.after(100, resolve));
    };
    t.volumes().setUp(t.podOf("a"));
    await t.sync(t.podOf("b"), 1000);
    t.volumes().tearDown("a");
    await t.tearDown("b", 1000);
    expect([t.calls, t.traces()]).toEqual([["stage", "publish", "publish", "unpublish", "unpublish", "unstage"], []]);
  });

  test.each([
    ["stage", ["stage", "unstage"]],
    ["publish", ["stage", "publish", "unpublish", "unstage"]],
  ])("a %s call that timed out is waited for, and then undone", async (hung, calls) => {
    const t = await registered();
    t.driver.around = (when, call) => (when === "after" && call === hung ? never() : undefined);
    await t.sync(t.podOf("a"));
    expect(await t.tearDown("a", MINUTE_MS)).not.toBe("done");
    expect([await t.tearDown("a", MINUTE_MS), t.calls, t.traces()]).toEqual(["done", calls, []]);
  });

  test("a call that was refused outright leaves nothing to undo", async () => {
    const t = await registered();
    t.driver.around = () => Promise.reject(new GrpcError("NotFound", "no such disk"));
    expect(await t.sync(t.podOf("a"))).toBe(
      'MountVolume.MountDevice failed for volume "pv" : rpc error: code = NotFound desc = no such disk (driver disk.test)',
    );
    await t.deregister();
    expect([await t.tearDown("a"), t.traces()]).toEqual(["done", []]);
  });

  test("an unstaging that fails holds no pod, and keeps the volume in use until it succeeds", async () => {
    const t = await registered();
    await t.sync(t.podOf("a"));
    t.driver.around = (_, call) => (call === "unstage" ? Promise.reject(new Error("busy")) : undefined);
    expect([await t.tearDown("a", MINUTE_MS), t.listed()]).toEqual(["done", [IN_USE]]);
    t.driver.around = () => {};
    await t.clock.advance(3 * MINUTE_MS);
    expect(t.traces()).toEqual([]);
  });

  test("a driver that says it has unpublished, and has not, loses no data", async () => {
    const t = await registered();
    await t.sync(t.podOf("a"));
    t.driver.around = (when, call) => {
      if (when !== "after" || call !== "unpublish") return;
      t.host.now.makeDir(`${folderOf("a")}/mount`);
      t.host.now.mounts.bind({ source: "/disk", target: `${folderOf("a")}/mount` });
      t.driver.around = never;
    };
    expect(await t.tearDown("a")).toContain("EBUSY");
    expect([t.host.now.readText("/disk/file"), t.listed()]).toEqual(["precious", [IN_USE]]);
  });

  test("after a restart the volume stays in use, with no driver and no word of its pod", async () => {
    const t = await registered();
    await t.sync(t.podOf("a"));
    await t.restart();
    expect(await t.tearDown("a", MINUTE_MS)).toContain("not found in the list of registered CSI drivers");
    expect(t.listed()).toEqual([IN_USE]);
    await t.register();
    expect([await t.tearDown("a", MINUTE_MS), t.traces()]).toEqual(["done", []]);
  });

  test("a damaged record keeps its volume staged, and its pod can still go", async () => {
    const t = await registered();
    await t.sync(t.podOf("a"));
    t.host.put(`${folderOf("a")}/vol_data.json`, '{"driverN');
    await t.restart();
    await t.register();
    await t.clock.advance(MINUTE_MS);
    expect(t.calls).toEqual(["stage", "publish"]);
    expect([await t.tearDown("a"), t.host.now.stat(folderOf("a"))]).toEqual(["done", undefined]);
    expect(t.calls.at(-1)).toBe("unstage");
  });

  test.each(["torn", "unreadable"])(
    "a stage whose record is %s is still undone before it is detached",
    async (damage) => {
      const t = await registered();
      await t.sync(t.podOf("a"));
      const record = `${ROOT}/plugins/kubernetes.io/csi/disk.test/${sha256("h")}/vol_data.json`;
      t.host.now.remove(record);
      if (damage === "torn") t.host.put(record, "null");
      else t.host.now.makeDir(record);
      await t.restart();
      await t.register();
      expect([await t.tearDown("a"), t.traces()]).toEqual(["done", []]);
    },
  );

  test("a restart removes the folders of a stage that has no record, unless something is in them", async () => {
    const t = await registered();
    const csi = `${ROOT}/plugins/kubernetes.io/csi`;
    const [empty, drafted, mounted] = ["a", "b", "c"].map((handle) => `disk.test/${sha256(handle)}`);
    const gone = [empty, drafted, "volumeDevices/pv", "volumeDevices/publish/pv"];
    const kept = [
      `${mounted}/globalmount`,
      "disk.test/own",
      "volumeDevices/staging/other",
      "volumeDevices/publish/busy/a",
    ];
    for (const path of [...gone, ...kept, "volumeDevices/pv/data", "volumeDevices/busy/data"])
      t.host.now.makeDir(`${csi}/${path}`);
    t.host.put(`${csi}/${drafted}/.vol_data.json.1.tmp`, "{");
    for (const path of [kept[0], kept[3]]) t.host.now.mounts.bind({ source: "/disk", target: `${csi}/${path}` });
    await t.restart();
    await t.register();
    expect([...gone, ...kept].filter((path) => t.host.now.stat(`${csi}/${path}`))).toEqual(kept);
    expect(await t.sync(t.podOf("a"))).toBe("done");
  });

  test("a claim that a pod names twice is published for writing, and its reader's mount is read-only", async () => {
    const t = await registered();
    const volumes = [true, false].map((readOnly, index) => ({
      name: `v${index}`,
      persistentVolumeClaim: { claimName: "data", readOnly },
    }));
    const volumeMounts = volumes.map(({ name }) => ({ name, mountPath: `/${name}` }));
    const main = makeContainer("main", { volumeMounts });
    const pod = makePod("a", { volumes, containers: [main] }, { uid: "a" });
    t.driver.around = () => {
      if ((t.requests["publish"] as { readonly?: boolean })?.readonly) t.violations.push("read-only");
    };
    await t.sync(pod);
    const sources = await Promise.all(
      volumeMounts.map((mount) => t.volumes().mountSource(pod, main, mount, "", signal)),
    );
    expect(sources.map(({ readOnly }) => readOnly)).toEqual([true, false]);
    expect([await t.tearDown("a"), t.traces()]).toEqual(["done", []]);
  });

  test.each([
    ["Filesystem", "wanted again"],
    ["Filesystem", "deleted"],
    ["Block", "wanted again"],
    ["Block", "deleted"],
  ])(
    "a %s volume is cleaned up after a crash at any file or driver call, if its pod is then %s",
    async (volumeMode, fate) => {
      let hasCrashed = true;
      let crashAt = 0;
      while (hasCrashed) {
        const t = await registered({ spec: { volumeMode } });
        const { death, stop } = t.volumes();
        let left = crashAt++;
        const tick = () => {
          if (left-- === 0) void stop();
          if (death.signal.aborted) throw new GrpcError("Unavailable", "the agent is dead");
        };
        t.host.intercept = t.driver.around = tick;
        await t.sync(t.podOf("a", { fsGroup: 7 }));
        await t.tearDown("a");
        hasCrashed = death.signal.aborted;
        t.driver.around = () => {};
        await t.restart();
        await t.register();
        if (fate === "wanted again") expect(await t.sync(t.podOf("a", { fsGroup: 7 }))).toBe("done");
        expect([crashAt, await t.tearDown("a"), t.traces()]).toEqual([crashAt, "done", []]);
        expect(t.host.now.readText("/disk/file")).toBe("precious");
        await t.volumes().stop();
      }
      expect(crashAt).toBeGreaterThan(30);
    },
    60_000,
  );

  test("a pod that runs keeps its ReadWriteOncePod volume over a restart, whichever pod is set up first", async () => {
    const t = await registered({ spec: { accessModes: ["ReadWriteOncePod"] } });
    await t.sync(t.podOf("a"));
    await t.restart();
    await t.register();
    expect(await t.sync(t.podOf("b"))).toContain("already in use by another pod");
    expect(await t.sync(t.podOf("a"))).toBe("done");
  });

  test("a failed republication is reported, and leaves the volume to its pod", async () => {
    const t = await registered({ policy: { requiresRepublish: true } });
    await t.sync(t.podOf("a"));
    t.driver.around = () => Promise.reject(new GrpcError("PermissionDenied", "expired"));
    expect(await t.sync(t.podOf("a"), 2 * MINUTE_MS)).toBe("done");
    expect(t.events.all.at(-1)!.message).toContain("expired");
    expect(t.host.now.list(folderOf("a"))).toMatchObject([{ name: "mount" }, { name: "vol_data.json" }]);
  });

  test("a driver that neither republishes nor expands is not polled for", async () => {
    const t = await registered();
    await t.sync(t.podOf("a"));
    const before = t.api.requests.length;
    await t.clock.advance(4 * MINUTE_MS);
    expect([t.calls, t.api.requests.length]).toEqual([["stage", "publish"], before]);
  });

  test.each(["Filesystem", "Block"])(
    "a %s volume's stats are the driver's, without figures that make no sense",
    async (volumeMode) => {
      const t = await registered({ spec: { volumeMode }, capabilities: ["STAGE_UNSTAGE_VOLUME", "GET_VOLUME_STATS"] });
      await t.sync(t.podOf("a"));
      expect(await t.volumes().meterOf("a", "v")!(signal)).toEqual({
        capacityBytes: 10,
        usedBytes: 3,
        availableBytes: 7,
      });
      expect(t.violations).toEqual([]);
    },
  );
});

describe("SELinux", () => {
  const seLinuxOptions = { level: "s0:c1,c2" };
  const CONTEXT = 'context="system_u:object_r:container_file_t:s0:c1,c2"';

  test.each([
    ["ReadWriteOncePod", true, { seLinuxOptions }, [CONTEXT]],
    ["ReadWriteOncePod", true, { seLinuxOptions, seLinuxChangePolicy: "Recursive" }, []],
    ["ReadWriteOncePod", true, {}, []],
    ["ReadWriteOncePod", false, { seLinuxOptions }, []],
    ["ReadWriteOnce", true, { seLinuxOptions }, []],
  ])("%s with seLinuxMount %s and %j is mounted with %j", async (mode, seLinuxMount, securityContext, mountFlags) => {
    const t = await registered({ policy: { seLinuxMount }, spec: { accessModes: [mode] } });
    t.host.put("/sys/fs/selinux/enforce", "1");
    await t.sync(t.podOf("a", securityContext));
    const request = { volumeCapability: { accessType: { value: { mountFlags } } } };
    expect(t.requests).toMatchObject({ stage: request, publish: request });
    expect("seLinuxMountContext" in JSON.parse(t.host.now.readText(`${folderOf("a")}/vol_data.json`))).toBe(
      mountFlags.length > 0,
    );
  });

  test("a volume that passes to a pod with another label is staged afresh", async () => {
    const t = await registered({ policy: { seLinuxMount: true }, spec: { accessModes: ["ReadWriteOncePod"] } });
    t.host.put("/sys/fs/selinux/enforce", "1");
    const next = t.podOf("b", { seLinuxOptions });
    await t.sync(t.podOf("a", { seLinuxOptions: { level: "s0:c3,c4" } }));
    await t.sync(next);
    await t.tearDown("a");
    expect([await t.sync(next, MINUTE_MS), t.violations]).toEqual(["done", []]);
    expect(t.calls).toEqual(["stage", "publish", "unpublish", "unstage", "stage", "publish"]);
    expect(t.requests["stage"]).toMatchObject({
      volumeCapability: { accessType: { value: { mountFlags: [CONTEXT] } } },
    });
  });

  test("a level cannot carry mount options", async () => {
    const t = await registered({ policy: { seLinuxMount: true }, spec: { accessModes: ["ReadWriteOncePod"] } });
    t.host.put("/sys/fs/selinux/enforce", "1");
    expect(await t.sync(t.podOf("a", { seLinuxOptions: { level: 's0",suid,x="' } }))).toContain(
      "is not an SELinux label",
    );
  });
});

describe("expansion", () => {
  const size = { storage: "2Gi" };
  const PENDING = { allocatedResources: size, allocatedResourceStatuses: { storage: "NodeResizePending" } };

  async function grown(status: object, failure?: GrpcError) {
    const t = await registered({ capabilities: ["STAGE_UNSTAGE_VOLUME", "EXPAND_VOLUME"] });
    await t.sync(t.podOf("a"));
    t.driver.around = () => failure && Promise.reject(failure);
    t.api.patch(persistentVolumes, { name: "pv" }, { spec: { capacity: size } });
    const conditions = [{ type: "FileSystemResizePending", status: "True" }];
    t.api.patch(
      persistentVolumeClaims,
      CLAIM,
      { status: { ...status, conditions } },
      { type: "merge", subresource: "status" },
    );
    expect(await t.sync(t.podOf("a"), 5 * MINUTE_MS)).toBe("done");
    const claim = t.api.get(persistentVolumeClaims, CLAIM)!.status!;
    return {
      calls: t.calls.filter((call) => call === "expand").length,
      capacity: claim.capacity!["storage"],
      phase: claim.allocatedResourceStatuses?.["storage"],
      condition: claim.conditions?.at(-1)?.type,
    };
  }

  test.each([[PENDING], [{}]])("a claim with the status %j is grown once", async (status) => {
    expect(await grown(status)).toEqual({ calls: 1, capacity: "2Gi" });
  });

  test("the node waits for the controller's part", async () => {
    const status = { ...PENDING, allocatedResourceStatuses: { storage: "ControllerResizeInProgress" } };
    expect(await grown(status)).toMatchObject({ calls: 0, capacity: "1Gi" });
  });

  test.each([
    ["OutOfRange", "NodeResizeInfeasible"],
    ["FailedPrecondition", "NodeResizeInProgress"],
  ] as const)("after %s the claim says %s, and the driver is left alone", async (code, phase) => {
    expect(await grown(PENDING, new GrpcError(code, "no"))).toEqual({
      calls: 1,
      capacity: "1Gi",
      phase,
      condition: "NodeResizeError",
    });
  });
});
