import { facts, until } from "@kubelet-ts/dev/cluster";
import { implement, systemGrpc, type GrpcListener, type Handlers } from "@kubelet-ts/plugins";
import { DRAPlugin } from "@kubelet-ts/plugins/dra";
import { DRAPlugin as BetaPlugin } from "@kubelet-ts/plugins/dra-v1beta1";
import { servePlugin, type ServedPlugin } from "@kubelet-ts/plugins/testing";
import { KubernetesObjectApi, type KubernetesObject, type V1PodSpec } from "@kubernetes/client-node";
import type { TestContext } from "vitest";
import { allow, kubeConfig, kubectl } from "./api.ts";
import { writeCdiSpec } from "./cdi.ts";
import { PLUGIN_REGISTRY } from "./device-plugin.ts";
import { nodeFolder } from "./host.ts";
import { container, idle } from "./pods.ts";

/** Every claim of the driver has these requests, and each request has a CDI device of its name. */
const REQUESTS = ["first", "second"];

export interface DraDriverOptions {
  /** The namespace of its claims. */
  namespace: string;
  /** By default the namespace's. */
  name?: string;
  version?: "v1" | "v1beta1";
  /** Its ResourceSlice belongs to the node. By default it is for all nodes, and no kubelet removes it. */
  isLocal?: boolean;
}

/** A DRA driver in the test's own process, with the claims `one` and `two` and the template `each`. */
export interface TestDraDriver {
  readonly name: string;
  /** Such as `prepare one`. */
  readonly calls: readonly string[];
  /** Replaces the driver's usual answers. */
  faults: Handlers<typeof DRAPlugin>;
  hasSlice(): Promise<boolean>;
  /** As `kill -9`: the driver stops answering, and is still registered. */
  die(): Promise<void>;
  stop(): Promise<void>;
  start(): Promise<void>;
}

/** A pod for the scheduler to place, whose one container uses all of a claim. */
export function claiming(claim: string, script: string = idle): Partial<V1PodSpec> {
  return {
    nodeName: undefined,
    resourceClaims: [{ name: "it", resourceClaimName: claim }],
    containers: [container(script, { resources: { claims: [{ name: "it" }] } })],
  };
}

function objectsOf(driver: string, { namespace, isLocal }: DraDriverOptions): KubernetesObject[] {
  const object = (kind: string, metadata: object, spec: object): KubernetesObject =>
    Object.assign({ apiVersion: "resource.k8s.io/v1", kind, metadata }, { spec });
  const claim = { devices: { requests: REQUESTS.map((name) => ({ name, exactly: { deviceClassName: driver } })) } };
  const slice = {
    driver,
    ...(isLocal ? { nodeName: facts.nodeName } : { allNodes: true }),
    pool: { name: "pool", generation: 1, resourceSliceCount: 1 },
    devices: Array.from({ length: 12 }, (_, index) => ({ name: `device-${index}` })),
  };
  return [
    object("DeviceClass", { name: driver }, { selectors: [{ cel: { expression: `device.driver == "${driver}"` } }] }),
    object("ResourceSlice", { name: driver }, slice),
    object("ResourceClaim", { namespace, name: "one" }, claim),
    object("ResourceClaim", { namespace, name: "two" }, claim),
    object("ResourceClaimTemplate", { namespace, name: "each" }, { spec: claim }),
  ];
}

/** Resolves once the kubelet has accepted it. It stops when the scenario ends. */
export async function startDraDriver(
  onTestFinished: TestContext["onTestFinished"],
  options: DraDriverOptions,
): Promise<TestDraDriver> {
  const { namespace, name: shortName = namespace, version = "v1" } = options;
  const name = `${shortName}.e2e.test`;
  const api = KubernetesObjectApi.makeApiClient(kubeConfig);
  const objects = objectsOf(name, options);
  const cdiDevice = writeCdiSpec(`dra-${shortName}`, REQUESTS);
  const endpoint = `${nodeFolder()}/dra.sock`;
  const calls: string[] = [];

  const usual: Required<Handlers<typeof DRAPlugin>> = {
    nodePrepareResources({ claims }) {
      calls.push(...claims.map((claim) => `prepare ${claim.name}`));
      const devices = REQUESTS.map((request) => ({
        requestNames: [request],
        poolName: "pool",
        deviceName: request,
        cdiDeviceIds: [cdiDevice(request)],
      }));
      return { claims: Object.fromEntries(claims.map(({ uid }) => [uid, { devices }])) };
    },
    nodeUnprepareResources({ claims }) {
      calls.push(...claims.map((claim) => `unprepare ${claim.name}`));
      return { claims: Object.fromEntries(claims.map(({ uid }) => [uid, {}])) };
    },
  };
  // The two versions differ in their names only.
  const service = implement((version === "v1" ? DRAPlugin : BetaPlugin) as typeof DRAPlugin, {
    nodePrepareResources: (...call) => (self.faults.nodePrepareResources ?? usual.nodePrepareResources)(...call),
    nodeUnprepareResources: (...call) => (self.faults.nodeUnprepareResources ?? usual.nodeUnprepareResources)(...call),
  });
  let server: GrpcListener | undefined;
  let registrar: ServedPlugin | undefined;

  const self: TestDraDriver = {
    name,
    calls,
    faults: {},
    hasSlice: async () => (await kubectl("get", "resourceslice", name, "--ignore-not-found")).trim() !== "",
    die: async () => server?.close(),
    async stop() {
      await registrar?.close();
      await server?.close();
    },
    async start() {
      await self.stop();
      server = await systemGrpc.listen(endpoint, async () => [service]);
      const identity = { type: "DRAPlugin", name, versions: [`${version}.DRAPlugin`], endpoint };
      registrar = await servePlugin(systemGrpc, { ...identity, socketPath: `${PLUGIN_REGISTRY}/${name}.sock` });
      await until(`${name} to be registered`, () => registrar?.statuses.some(({ registered }) => registered));
    },
  };
  onTestFinished(async () => {
    self.faults = {};
    // No pod can end without its driver, and one that is left would outlast the scenario.
    await self.start();
    await kubectl("delete", "pods", "--all", `--namespace=${namespace}`, "--grace-period=1", "--timeout=120s");
    await self.stop();
    for (const object of objects) await api.delete(object).catch(allow(404));
  });
  await self.start();
  // A second driver of the same namespace finds the claims made.
  for (const object of objects) await api.create(object).catch(allow(409));
  return self;
}
