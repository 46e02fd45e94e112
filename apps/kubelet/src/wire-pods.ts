import { createAdmission, type Admission } from "@kubelet-ts/admission";
import { runTogether, type Service } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import { createContainerLogs, type ContainerLogs } from "@kubelet-ts/container-logs";
import { wholeUnits } from "@kubelet-ts/kube-model";
import { createPleg } from "@kubelet-ts/pleg";
import { createPodRuntime, type PodRuntime, type PodRuntimeSettings } from "@kubelet-ts/pod-runtime";
import { createPodSources, type PodSources } from "@kubelet-ts/pod-sources";
import { createPodStatus } from "@kubelet-ts/pod-status";
import { createPodSync, type PodSync } from "@kubelet-ts/pod-sync";
import { createProber } from "@kubelet-ts/prober";
import { createSizeRecords } from "@kubelet-ts/resource-managers";
import type { VolumeManager } from "@kubelet-ts/volume-manager";
import { deadContainerPolicy } from "./dead-containers.ts";
import type { ApiParts } from "./wire-api.ts";
import { wireImages } from "./wire-images.ts";
import type { NodeParts } from "./wire-node.ts";
import type { ResourceParts } from "./wire-resources.ts";
import { wireVolumes } from "./wire-volumes.ts";
import type { Wiring } from "./wiring.ts";

export interface PodParts extends Service {
  readonly sync: PodSync;
  readonly sources: PodSources;
  readonly admission: Admission;
  readonly logs: ContainerLogs;
  readonly volumes: VolumeManager;
}

function podRuntimeSettings(config: KubeletConfig): Partial<PodRuntimeSettings> {
  const [firstMs, maxMs] = config.features.ReduceDefaultCrashLoopBackOffDecay ? [1000, 60_000] : [10_000, 300_000];
  return {
    clusterDns: config.clusterDNS,
    clusterDomain: config.clusterDomain,
    resolvConfPath: config.resolvConf,
    cpuCfsQuota: config.cpuCFSQuota,
    cpuCfsQuotaPeriodMs: config.cpuCFSQuotaPeriod,
    seccompDefault: config.seccompDefault,
    idsPerPod: config.userNamespaces.idsPerPod,
    singleProcessOomKill: config.singleProcessOOMKill ?? false,
    firstCrashBackOffMs: firstMs,
    maxCrashBackOffMs: config.crashLoopBackOff.maxContainerRestartPeriod ?? maxMs,
    ...deadContainerPolicy(config),
    concurrentStarts: config.maxParallelPodStarts,
  };
}

export async function wirePods(
  wiring: Wiring,
  api: ApiParts | undefined,
  node: NodeParts,
  resources: ResourceParts,
): Promise<PodParts> {
  const { config, live, ports, observers, common } = wiring;
  const { runtime } = ports.cri;
  const { cgroups } = node;
  const { current, capacity, allocatable, addresses } = node.status;

  const images = await wireImages(wiring, api);
  const pleg = createPleg({ ...common("pleg"), ...observers.pleg, runtime });
  const status = createPodStatus({
    ...common("pod-status"),
    ...observers.podStatus,
    client: api?.client,
    nodeIps: addresses.get,
  });
  const logs = createContainerLogs({
    ...common("container-logs"),
    runtime,
    gzip: ports.gzip,
    rotation: () => ({
      maxSizeBytes: Number(wholeUnits(live.get().containerLogMaxSize)),
      maxFiles: live.get().containerLogMaxFiles,
      monitorIntervalMs: live.get().containerLogMonitorInterval,
    }),
    maxWorkers: config.containerLogMaxWorkers,
  });
  const volumes = wireVolumes(wiring, api, node);
  const prober = createProber({
    ...common("prober"),
    ...observers.prober,
    exec: (containerId, command, timeoutMs, signal) => podRuntime.exec(containerId, command, timeoutMs, signal),
    nodeIps: addresses.get,
    execTimeoutFails: config.features.ExecProbeTimeout,
    earlyProbes: () => live.get().earlyProbes,
  });
  const podRuntime: PodRuntime = createPodRuntime({
    ...common("pod-runtime"),
    ...observers.podRuntime,
    runtime,
    images,
    volumes,
    hardware: { grant: resources.managers.grant, hasExclusiveCpus: resources.hasExclusiveCpus },
    settings: { ...podRuntimeSettings(config), ...node.containerMemory },
    cgroupParentOf: cgroups.parentOf,
    httpGet: prober.httpGet,
    tailLog: logs.tail,
    node: {
      name: common("pod-runtime").nodeName,
      ips: addresses.get,
      capacity,
      allocatable,
      handlers: () => node.runtime.state.get().handlers,
    },
    objects: api && { ...api.objects, services: api.services, runtimeHandler: api.runtimeClasses.handler },
  });
  const sources = createPodSources({
    ...common("pod-sources"),
    client: api?.client,
    node: api?.ownNode.node,
    staticPodPath: config.staticPodPath,
    fileCheckFrequencyMs: config.fileCheckFrequency,
    manifestUrl: config.staticPodURL,
    manifestUrlHeaders: config.staticPodURLHeader,
    httpCheckFrequencyMs: config.httpCheckFrequency,
    acceptManifests: config.enableStaticPodEndpoint,
    runningStaticPods: podRuntime.runningPods,
    stoppingPods: {
      get: () => sync.stoppingStaticPods.get(),
      onChange: (listener) => sync.stoppingStaticPods.onChange(listener),
    },
  });
  const admission = createAdmission({
    ...common("admission"),
    node: current,
    refreshNode: api?.ownNode.refresh,
    evict: (uid, verdict) => void sync.evict(uid, verdict),
    objectToResize: resources.managers.objectToResize,
    allowedUnsafeSysctls: config.allowedUnsafeSysctls,
  });
  const parts = { sources, cgroups, volumes, images, podRuntime, pleg, prober, status, logs };
  const sync: PodSync = createPodSync({
    ...common("pod-sync"),
    ...observers.podWorkers,
    ...parts,
    admission,
    resources: resources.managers,
    objects: api?.objects,
    runtimeState: node.runtime.state,
  });
  const sizeRecords = createSizeRecords({
    ...common("resource-managers"),
    granted: () => (sources.synced.get().has("api") ? admission.reserved() : undefined),
    statusOf: status.get,
    onChange: sync.onChange,
  });
  api?.ownNode.node.onChange(admission.reconsider);

  return {
    ...runTogether(sync, sources, volumes, images, podRuntime, pleg, prober, status, logs, sizeRecords),
    sync,
    sources,
    admission,
    logs,
    volumes,
  };
}
