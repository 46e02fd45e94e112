import { createSeededRandom } from "@kubelet-ts/base/testing";
import type { V1Container, V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  isFinished,
  isHealthy,
  needsBothKubelets,
  prepareKubelet,
  test,
  uidOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { changingPolicies, checkpointOf, placed, STATIC_POLICIES } from "../harness/placement.ts";
import { pretending, type Shape } from "../harness/pretended-machine.ts";

const CHIPLETS: Shape = { sockets: 2, nodesPerSocket: 2, cachesPerNode: 2, coresPerCache: 4, threadsPerCore: 2 };
const TWO_SOCKETS: Shape = { sockets: 2, nodesPerSocket: 1, cachesPerNode: 1, coresPerCache: 12, threadsPerCore: 2 };
const NO_THREADS: Shape = { sockets: 1, nodesPerSocket: 4, cachesPerNode: 1, coresPerCache: 12, threadsPerCore: 1 };

const on = (...names: string[]): Record<string, string> => Object.fromEntries(names.map((name) => [name, "true"]));
const cpuOnly = { memoryManagerPolicy: "None" };
const counted = { reservedSystemCPUs: "", kubeReserved: { cpu: "2500m" } };

const PODS = 18;

const CASES: [name: string, shape: Shape, settings: Record<string, unknown>, pods?: number][] = [
  ["no topology policy", CHIPLETS, counted],
  ["caches", CHIPLETS, { ...cpuOnly, cpuManagerPolicyOptions: on("prefer-align-cpus-by-uncorecache") }],
  [
    "spreading",
    NO_THREADS,
    { ...cpuOnly, cpuManagerPolicyOptions: on("distribute-cpus-across-numa", "strict-cpu-reservation") },
  ],
  [
    "spreading whole cores",
    CHIPLETS,
    { ...cpuOnly, cpuManagerPolicyOptions: on("distribute-cpus-across-numa", "full-pcpus-only") },
  ],
  // With the seventh pod the Go kubelet splits a group of nodes, which docs/differences.md describes.
  ["best-effort", CHIPLETS, { topologyManagerPolicy: "best-effort" }, 6],
  [
    "restricted pods",
    NO_THREADS,
    {
      ...cpuOnly,
      topologyManagerPolicy: "restricted",
      topologyManagerScope: "pod",
      topologyManagerPolicyOptions: on("prefer-closest-numa-nodes"),
    },
  ],
  ["single-numa-node", TWO_SOCKETS, { ...counted, topologyManagerPolicy: "single-numa-node" }],
  ["best-effort CPUs", CHIPLETS, { ...cpuOnly, topologyManagerPolicy: "best-effort" }],
];

/** The volume never mounts, so nothing is asked of the runtime. */
function randomPod(below: (limit: number) => number): Partial<V1PodSpec> {
  const sized = (name: string, fields?: Partial<V1Container>): V1Container => {
    const cpus = [1, 2, 2, 3, 4, 4, 6, 7, 8, 10, 14, 18, 22][below(13)];
    const memory = `${[64, 64, 128, 128, 300, 600, 1200][below(7)]}Mi`;
    return placed(String(cpus), memory, { name, volumeMounts: [{ name: "never", mountPath: "/never" }], ...fields });
  };
  return {
    initContainers: [[], [], [sized("init")], [sized("side", { restartPolicy: "Always" })]][below(4)],
    containers: [sized("main"), ...(below(3) === 0 ? [sized("second")] : [])],
    volumes: [{ name: "never", configMap: { name: "absent" } }],
  };
}

/** What each of a run of pods is given, or why it is refused. At most three are on the node at a time. */
async function outcomes(ns: TestNamespace, seed: number, pods: number): Promise<unknown[]> {
  const random = createSeededRandom(seed);
  const below = (limit: number): number => Math.floor(random.fraction() * limit);
  const [results, present]: [unknown[], string[]] = [[], []];
  const remove = async (name = ""): Promise<void> => {
    await ns.delete(name);
    await ns.gone(name);
  };
  for (let index = 0; index < pods; index++) {
    const [name, spec, leaver] = [`p${index}`, randomPod(below), below(3)];
    const uid = uidOf(await ns.create(name, spec));
    // A Go kubelet that has just started reports a pod that it refused as Pending at first, with no containers.
    const pod = await ns.wait(name, (each) => isFinished(each) || each.status?.containerStatuses);
    const held = { cpus: checkpointOf("cpu").entries?.[uid], memory: checkpointOf("memory").entries?.[uid] };
    const asked = [...(spec.initContainers ?? []), ...(spec.containers ?? [])].map(
      (each) => `${each.name} ${Object.values(each.resources?.limits ?? {}).join(" ")}`,
    );
    results.push({ name, asked, ...(isFinished(pod) ? { refused: pod.status?.message } : held) });
    if (isFinished(pod)) await remove(name);
    else if (present.push(name) === 3) await remove(present.splice(leaver, 1)[0]);
  }
  await Promise.all(present.map(remove));
  return results;
}

test.for(CASES.map(([name, shape, settings, pods = PODS], seed) => [name, shape, settings, pods, seed] as const))(
  "on a large machine, with %s, each pod gets the CPUs and memory that the Go kubelet gives it",
  needsBothKubelets(),
  async ([, shape, settings, pods, seed], { ns, node }) => {
    const under = (go: boolean): Promise<unknown[]> =>
      changingPolicies(node, async () => {
        await node.kubelet.start([
          ...pretending(shape),
          ...prepareKubelet({ go, config: { ...STATIC_POLICIES, ...settings } }),
        ]);
        await node.kubelet.waitFor("the kubelet's /healthz", isHealthy);
        await until("the checkpoints", () => checkpointOf("cpu") && checkpointOf("memory"));
        const results = await outcomes(ns, seed + 1, pods);
        await node.emptied();
        return results;
      });
    const go = await under(true);
    expect(go.filter((outcome) => "cpus" in (outcome as object)).length).toBeGreaterThan(3);
    expect(await under(false)).toEqual(go);
  },
);
