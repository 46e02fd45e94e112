import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { abortable } from "@kubelet-ts/base";
import { implement, systemGrpc, type GrpcListener, type Handlers } from "@kubelet-ts/plugins";
import { Node } from "@kubelet-ts/plugins/csi";
import { servePlugin } from "@kubelet-ts/plugins/testing";
import type {
  V1CSIDriverSpec,
  V1CSIPersistentVolumeSource,
  V1PersistentVolumeSpec,
  V1Volume,
} from "@kubernetes/client-node";
import { allow, core, follow, nodeFolder, test as base, until, type TestNamespace } from "../harness/index.ts";
import { startAttacher, storage, type Attacher } from "./attacher.ts";
import { bindClaim, createVolume } from "./claims.ts";
import { detachLoops } from "./loop-devices.ts";
import { createNodeService, VOLUME_BYTES, type NodeService, type NodeServiceOptions } from "./node-service.ts";

type AllHandlers = Required<Handlers<typeof Node>>;
export type Method = keyof AllHandlers;

interface DriverOptions extends Partial<Pick<NodeServiceOptions, "name" | "capabilities">> {
  /** Its CSIDriver's. By default it needs attachment. */
  readonly spec?: V1CSIDriverSpec;
}

/** A CSI driver in this process, with its node service and its registration each on a real socket. */
export interface CsiDriver extends Pick<NodeService, "folderOf" | "mounted" | "violations"> {
  readonly name: string;
  readonly attacher: Attacher;
  requests<M extends Method>(method: M): Parameters<AllHandlers[M]>[0][];
  /** The next such call gets no answer until it is released or its caller leaves. It has done its work by then or not. */
  hold(method: Method, when: "before" | "after"): { reached: Promise<void>; release(): void };
  /** A bound claim, whose volume's handle is its name. */
  claim(
    name: string,
    spec?: Omit<V1PersistentVolumeSpec, "csi"> & { csi?: Partial<V1CSIPersistentVolumeSource> },
  ): Promise<V1Volume>;
  /** Both resolve once the CSINode shows it. The volumes stay as they are. */
  stop(): Promise<void>;
  start(): Promise<void>;
}

async function startDriver(
  ns: TestNamespace,
  options: DriverOptions,
  cleanUps: (() => Promise<unknown>)[],
): Promise<CsiDriver> {
  const { name = `${ns.name}.e2e.test`, capabilities = ["STAGE_UNSTAGE_VOLUME"], spec = {} } = options;
  const service = createNodeService({ name, capabilities, attaches: spec.attachRequired !== false });
  const endpoint = `${nodeFolder()}/csi.sock`;
  const calls: { method: string; request: unknown }[] = [];
  const holds = new Map<string, (signal: AbortSignal) => Promise<void>>();
  let listeners: GrpcListener[] = [];

  async function pass(point: string, signal: AbortSignal): Promise<void> {
    const hold = holds.get(point);
    holds.delete(point);
    await hold?.(signal);
  }

  const watched = Object.entries(service.handlers).map(([method, handle]) => [
    method,
    async (request: never, signal: AbortSignal) => {
      calls.push({ method, request });
      await pass(`before ${method}`, signal);
      const reply = await handle(request, signal);
      await pass(`after ${method}`, signal);
      return reply;
    },
  ]);
  // The Go kubelet gives a handshake one second, which this process would miss on a busy machine if it polled.
  const csiNodes = await follow("/apis/storage.k8s.io/v1/csinodes", () => storage.listCSINode());
  const isListed = (): boolean =>
    csiNodes.current().some((node) => node.spec.drivers?.some((each) => each.name === name));
  const closeSockets = (): Promise<unknown> => Promise.all(listeners.splice(0).map((each) => each.close()));

  await storage.createCSIDriver({ body: { metadata: { name }, spec } });
  const driver: CsiDriver = {
    ...service,
    name,
    attacher: await startAttacher(name),
    requests: (method) => calls.filter((call) => call.method === method).map(({ request }) => request as never),
    hold(method, when) {
      let release = (): void => {};
      const released = new Promise<void>((resolve) => (release = resolve));
      const reached = new Promise<void>((resolve) =>
        holds.set(`${when} ${method}`, (signal) => {
          resolve();
          return abortable(released, signal);
        }),
      );
      cleanUps.push(async () => release());
      return { reached, release };
    },
    async claim(claimName, { csi, ...terms } = {}) {
      const source = { driver: name, volumeHandle: claimName, ...csi };
      const volume = { spec: { capacity: { storage: String(VOLUME_BYTES) }, ...terms, csi: source } };
      return bindClaim(ns, claimName, await createVolume(ns, claimName, volume));
    },
    async start() {
      const socketPath = `/var/lib/kubelet/plugins_registry/${name}-reg.sock`;
      listeners = [
        await systemGrpc.listen(endpoint, async () => [implement(Node, Object.fromEntries(watched) as AllHandlers)]),
      ];
      listeners.push(
        await servePlugin(systemGrpc, { socketPath, type: "CSIPlugin", name, versions: ["1.0.0"], endpoint }),
      );
      await until(`the CSINode to list ${name}`, isListed);
    },
    async stop() {
      await closeSockets();
      await until(`the CSINode to drop ${name}`, () => !isListed());
    },
  };
  cleanUps.push(async () => {
    const folders = (): string[] => [
      ...driver.requests("nodeStageVolume").map(({ stagingTargetPath }) => stagingTargetPath),
      ...driver.requests("nodePublishVolume").map(({ targetPath }) => dirname(targetPath)),
    ];
    const isClear = (): boolean => service.mounted.size === 0 && !folders().some((folder) => existsSync(folder));
    // The kubelet needs the driver until it has had the last reply, and a finished pod leaves the API before that.
    const isDone = async (): Promise<boolean> =>
      isClear() && (await core.listNamespacedPod({ namespace: ns.name })).items.length === 0 && isClear();
    const deleting = core.deleteCollectionNamespacedPod({ namespace: ns.name, gracePeriodSeconds: 1 });
    await deleting
      .then(() => until(`the volumes of ${name} to be released`, isDone, { intervalMs: 500 }))
      .finally(async () => {
        await closeSockets();
        await detachLoops(`/volumeDevices/${ns.name}-`).finally(() => service.destroy());
        await Promise.all([
          csiNodes.stop(),
          driver.attacher.stop(),
          storage.deleteCSIDriver({ name }).catch(allow(404)),
        ]);
      });
    if (service.violations.length > 0) throw new Error(`${name} was misused: ${service.violations.join("; ")}`);
  });
  await driver.start();
  return driver;
}

/** The harness's `test`, with a way to start drivers. One that was misused, or is left with a mount, fails the scenario. */
export const test = base.extend<{ startDriver: (options?: DriverOptions) => Promise<CsiDriver> }>({
  async startDriver({ ns, task }, use) {
    const cleanUps: (() => Promise<unknown>)[] = [];
    await use((options = {}) => startDriver(ns, options, cleanUps));
    if (task.result?.state === "fail") console.error(`${task.name}, before its drivers stop:\n${ns.describe()}`);
    const failure = (await Promise.allSettled(cleanUps.map((each) => each()))).find(
      ({ status }) => status === "rejected",
    );
    if (failure?.status === "rejected") throw failure.reason;
  },
});
