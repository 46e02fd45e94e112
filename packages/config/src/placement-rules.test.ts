import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { loadConfig } from "./index.ts";

const load = (flags: string) =>
  loadConfig(flags.split(" "), { version: "0.1.0", host: createFakeHost({ clock: createVirtualClock() }) });

test("reserved CPUs replace the other CPU reservations", async () => {
  const { config } = (await load(
    "--reserved-cpus=0-1,4 --kube-reserved=cpu=1,memory=1Gi --system-reserved=cpu=100m",
  )) as { config: object };
  expect(config).toEqual(expect.objectContaining({ kubeReserved: { memory: "1Gi" }, systemReserved: { cpu: "3" } }));
});

test("--reserved-memory may be repeated, or list several nodes", async () => {
  const reservedMemory = ["1Gi", "2Gi", "3Gi"].map((memory, numaNode) => ({ numaNode, limits: { memory } }));
  expect(await load("--reserved-memory=0:memory=1Gi;1:memory=2Gi --reserved-memory=2:memory=3Gi")).toMatchObject({
    config: { reservedMemory },
  });
});

const STATIC = "--cpu-manager-policy=static --reserved-cpus=0 --cpu-manager-policy-options=";

test.for([
  ["--cpu-manager-policy=static", "static needs reservedSystemCPUs"],
  ["--cpu-manager-policy-options=full-pcpus-only=true", "needs cpuManagerPolicy to be static"],
  [`${STATIC}align-by-socket=true`, "use one of full-pcpus-only"],
  [`${STATIC}full-pcpus-only=yes`, '"true" or "false", for full-pcpus-only'],
  [`${STATIC}distribute-cpus-across-numa=1,prefer-align-cpus-by-uncorecache=True`, "cannot both be on"],
  ["--reserved-cpus=3-1", '"3-1" is not allowed'],
  ["--reserved-cpus=0 --kube-reserved-cgroup=/k", "cannot be used with"],
  ["--memory-manager-policy=Static", "needs some memory in reservedMemory"],
  ["--reserved-memory=0:memory=1Gi;0:memory=1Gi", "names a NUMA node twice"],
  ["--reserved-memory=1Gi", "0:memory=1Gi in a flag"],
  ["--topology-manager-policy-options=max-allowable-numa-nodes=4", "a number from 8"],
])("%s is refused", async ([flags, problem]) => {
  expect(await load(flags!)).toMatchObject({ kind: "invalid", problems: [expect.stringContaining(problem!)] });
});
