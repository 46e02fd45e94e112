import type { Container, PodSpec, Volume } from "@kubelet-ts/kube-model";
import { makeContainer } from "@kubelet-ts/kube-model/testing";
import type { Dice } from "../dice.ts";
import { CLAIMS, CSI_DRIVER } from "../world/csi-driver.ts";
import { DEVICE_RESOURCE, DEVICES } from "../world/device-plugin.ts";
import { commandOf, PROBE_PORT } from "../world/processes.ts";
import { FREE_CPUS } from "../world/profile.ts";

export const CONFIG_MAP = "settings";
export const SECRET = "password";
export const TOKEN_SECONDS = 600;
/** Few, so that pods contend for them. */
const HOST_PORTS = [8001, 8002] as const;

export interface PodChoices {
  /** A static pod may refer to no API object. */
  readonly isStatic: boolean;
  /** A scheduler binds a pod that needs devices only to a Node that lists them. */
  readonly hasDevices: boolean;
}

function chooseVolumes(dice: Dice, { isStatic }: PodChoices): Volume[] {
  const local: Volume[] = [
    { name: "scratch", emptyDir: {} },
    { name: "memory", emptyDir: { medium: "Memory" } },
    { name: "host", hostPath: { path: "/srv/shared", type: "DirectoryOrCreate" } },
  ];
  const token = { serviceAccountToken: { path: "token", expirationSeconds: TOKEN_SECONDS } };
  const fromApi: Volume[] = [
    { name: "settings", configMap: { name: CONFIG_MAP } },
    { name: "password", secret: { secretName: SECRET } },
    { name: "token", projected: { sources: [token] } },
    { name: "inline", csi: { driver: CSI_DRIVER } },
    ...CLAIMS.map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } })),
  ];
  return [...local, ...(isStatic ? [] : fromApi)].filter(() => dice.chance(0.15));
}

function chooseProbes(dice: Dice): Partial<Container> {
  const exec = { exec: { command: ["check"] }, periodSeconds: 5, failureThreshold: 2 };
  const remote = dice.pick([{ httpGet: { port: PROBE_PORT, path: "/" } }, { tcpSocket: { port: PROBE_PORT } }]);
  return {
    ...(dice.chance(0.25) && { livenessProbe: exec }),
    ...(dice.chance(0.15) && { readinessProbe: { ...remote, periodSeconds: 10 } }),
    ...(dice.chance(0.1) && { startupProbe: exec }),
    ...(dice.chance(0.1) && { lifecycle: { [dice.pick(["postStart", "preStop"])]: { exec: { command: ["hook"] } } } }),
  };
}

/** A server if it has no `workMs`. */
function chooseContainer(dice: Dice, name: string, volumes: readonly Volume[], workMs?: number): Container {
  const program = { workMs, failures: dice.pick([0, 0, 0, 0, 0, 1, 2]), stopMs: dice.pick([0, 0, 400, 3000, 60_000]) };
  return makeContainer(name, {
    command: commandOf(program),
    volumeMounts: volumes.map(({ name: volume, emptyDir, persistentVolumeClaim }) => ({
      name: volume,
      mountPath: `/${volume}`,
      ...((emptyDir ?? persistentVolumeClaim) && dice.chance(0.2) && { subPath: "part" }),
    })),
    ...(workMs === undefined && chooseProbes(dice)),
  });
}

function limit(container: Container, limits: Record<string, string>): void {
  const all = { ...container.resources?.limits, ...limits };
  container.resources = { limits: all, requests: all };
}

export function choosePodSpec(dice: Dice, choices: PodChoices): Partial<PodSpec> {
  const restartPolicy = choices.isStatic
    ? "Always"
    : dice.pick(["Always", "Always", "OnFailure", "OnFailure", "Never"]);
  const volumes = chooseVolumes(dice, choices);
  const workMs = (): number => dice.pick([5, 300, 2000, 8000]);
  const isJob = restartPolicy !== "Always" && dice.chance(0.6);
  const containers = (dice.chance(0.25) ? ["a", "b"] : ["a"]).map((name) =>
    chooseContainer(dice, name, volumes, isJob ? workMs() : undefined),
  );
  const initContainers = [
    ...(dice.chance(0.25) ? [chooseContainer(dice, "init", volumes, workMs())] : []),
    ...(dice.chance(0.2) ? [{ ...chooseContainer(dice, "sidecar", volumes), restartPolicy: "Always" }] : []),
  ];
  if (dice.chance(0.5)) initContainers.reverse();

  const all = [...initContainers, ...containers];
  const [first] = containers;
  if (first && dice.chance(0.3))
    first.ports = [{ containerPort: 80, hostPort: dice.pick(HOST_PORTS), protocol: "TCP" }];
  if (dice.chance(0.3))
    for (const each of all) limit(each, { cpu: dice.pick(["1", "1", "2", "100m"]), memory: "64Mi" });
  if (choices.hasDevices && dice.chance(0.35))
    for (const each of all) if (dice.chance(0.7)) limit(each, { [DEVICE_RESOURCE]: dice.pick(["1", "1", "2"]) });
  return { restartPolicy, volumes, initContainers, containers, terminationGracePeriodSeconds: dice.pick([1, 5, 15]) };
}

/** It is admitted only if no CPU, device or host port is still held for some other pod. */
export function greedyPodSpec(): Partial<PodSpec> {
  const container = makeContainer("a", {
    command: commandOf({ failures: 0, stopMs: 0 }),
    ports: HOST_PORTS.map((hostPort) => ({ containerPort: hostPort, hostPort, protocol: "TCP" })),
  });
  limit(container, { cpu: String(FREE_CPUS), memory: "64Mi", [DEVICE_RESOURCE]: String(DEVICES.length) });
  return { containers: [container] };
}
