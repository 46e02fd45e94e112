import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  NamespaceMode,
  SecurityProfile_ProfileType as ProfileType,
  SupplementalGroupsPolicy,
  type LinuxContainerSecurityContextSchema,
  type LinuxSandboxSecurityContextSchema,
  type NamespaceOptionSchema,
  type SecurityProfileSchema,
} from "@kubelet-ts/cri-client/api";
import { allContainers, describePod, type Container, type Pod } from "@kubelet-ts/kube-model";
import type { KernelFacts } from "../kernel.ts";
import type { ReadyImage } from "../options.ts";
import type { IdMapping } from "../user-namespaces.ts";
import { configError } from "./config-error.ts";

type Profile = { type: string; localhostProfile?: string };
type SandboxSecurity = MessageInitShape<typeof LinuxSandboxSecurityContextSchema>;
type ContainerSecurity = MessageInitShape<typeof LinuxContainerSecurityContextSchema>;

export interface SecuritySources {
  readonly image: ReadyImage;
  /** The pod's user namespace, if it has one. */
  readonly idMapping?: IdMapping;
  /** The container whose processes an ephemeral one is to see. */
  readonly targetId?: string;
  /** Groups that the pod needs for its volumes. */
  readonly volumeGroups?: readonly number[];
  readonly seccompDefault: boolean;
  readonly seccompDir: string;
  readonly kernel: KernelFacts;
}

const MASKED_PATHS = [
  ...["asound", "acpi", "interrupts", "kcore", "keys", "latency_stats"].map((name) => `/proc/${name}`),
  ...["timer_list", "timer_stats", "sched_debug", "scsi"].map((name) => `/proc/${name}`),
  "/sys/firmware",
  "/sys/devices/virtual/powercap",
];
const READ_ONLY_PATHS = ["/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys", "/proc/sysrq-trigger"];
const APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";

const boxed = (id: number | bigint | undefined): { value: bigint } | undefined =>
  id === undefined ? undefined : { value: BigInt(id) };

function namespacesOf(
  { spec }: Pod,
  idMapping: IdMapping | undefined,
  targetId?: string,
): MessageInitShape<typeof NamespaceOptionSchema> {
  const { NODE, POD, CONTAINER, TARGET } = NamespaceMode;
  const pid = spec.hostPID ? NODE : spec.shareProcessNamespace ? POD : CONTAINER;
  return {
    network: spec.hostNetwork ? NODE : POD,
    ipc: spec.hostIPC ? NODE : POD,
    // Where the processes are shared anyway, a target adds nothing.
    ...(targetId && pid === CONTAINER ? { pid: TARGET, targetId } : { pid }),
    usernsOptions: idMapping ? { mode: POD, uids: [idMapping], gids: [idMapping] } : { mode: NODE },
  };
}

function groupsOf(
  { spec: { securityContext = {} } }: Pod,
  volumeGroups: readonly number[] = [],
): {
  supplementalGroups: bigint[];
  supplementalGroupsPolicy: SupplementalGroupsPolicy;
} {
  const { fsGroup, supplementalGroups = [], supplementalGroupsPolicy } = securityContext;
  const extra = volumeGroups.filter((gid) => !supplementalGroups.includes(gid));
  return {
    supplementalGroups: [...(fsGroup === undefined ? [] : [fsGroup]), ...supplementalGroups, ...extra].map(BigInt),
    supplementalGroupsPolicy: SupplementalGroupsPolicy[supplementalGroupsPolicy === "Strict" ? "Strict" : "Merge"],
  };
}

function criProfile({ type, localhostProfile }: Profile, prefix = ""): MessageInitShape<typeof SecurityProfileSchema> {
  if (type === "RuntimeDefault" || type === "Unconfined") return { profileType: ProfileType[type] };
  if (type === "Localhost" && localhostProfile) {
    return { profileType: ProfileType.Localhost, localhostRef: prefix + localhostProfile };
  }
  throw configError(`a security profile of the type ${type} needs a localhostProfile, or is not known`);
}

/** The container's field wins over the older annotation, which wins over the pod's field. */
function appArmorProfileOf({ metadata, spec }: Pod, container: Container): Profile | undefined {
  const annotation = metadata.annotations?.[APPARMOR_ANNOTATION + container.name];
  if (container.securityContext?.appArmorProfile) return container.securityContext.appArmorProfile;
  if (annotation === "runtime/default") return { type: "RuntimeDefault" };
  if (annotation === "unconfined") return { type: "Unconfined" };
  if (annotation?.startsWith("localhost/")) return { type: "Localhost", localhostProfile: annotation.slice(10) };
  return spec.securityContext?.appArmorProfile;
}

/** Older runtimes read only this spelling. */
function legacyAppArmorName({ type, localhostProfile }: Profile): string {
  if (type === "Localhost") return `localhost/${localhostProfile}`;
  return type === "RuntimeDefault" ? "runtime/default" : "unconfined";
}

function checkNonRoot(pod: Pod, container: Container, runAsUser: number | undefined, image: ReadyImage): void {
  const where = `(pod: "${describePod(pod)}", container: ${container.name})`;
  if (runAsUser === 0) throw configError(`container's runAsUser breaks non-root policy ${where}`);
  if (runAsUser !== undefined || image.uid) return;
  if (image.uid === 0n || !image.username) {
    throw configError(`container has runAsNonRoot and image will run as root ${where}`);
  }
  throw configError(
    `container has runAsNonRoot and image has non-numeric user (${image.username}), cannot verify user is non-root ${where}`,
  );
}

export function sandboxSecurity(
  pod: Pod,
  { idMapping, volumeGroups }: Pick<SecuritySources, "idMapping" | "volumeGroups">,
): SandboxSecurity {
  const { runAsUser, runAsGroup, seLinuxOptions } = pod.spec.securityContext ?? {};
  return {
    ...groupsOf(pod, volumeGroups),
    namespaceOptions: namespacesOf(pod, idMapping),
    privileged: allContainers(pod).some((container) => container.securityContext?.privileged),
    runAsUser: boxed(runAsUser),
    runAsGroup: boxed(runAsGroup),
    selinuxOptions: seLinuxOptions,
    // The pod's own profile might not allow what the pause process does.
    seccomp: { profileType: ProfileType.RuntimeDefault },
  };
}

export function containerSecurity(pod: Pod, container: Container, sources: SecuritySources): ContainerSecurity {
  const { image, kernel } = sources;
  const own = container.securityContext ?? {};
  const { runAsUser, runAsGroup, runAsNonRoot, seLinuxOptions, seccompProfile } = {
    ...pod.spec.securityContext,
    ...own,
  };
  if (runAsNonRoot) checkNonRoot(pod, container, runAsUser, image);
  const user = runAsUser ?? image.uid ?? (image.username ? undefined : 0);
  const seccomp = seccompProfile ?? { type: sources.seccompDefault ? "RuntimeDefault" : "Unconfined" };
  const appArmor = appArmorProfileOf(pod, container);
  const masked = own.procMount !== "Unmasked";
  return {
    ...groupsOf(pod, sources.volumeGroups),
    namespaceOptions: namespacesOf(pod, sources.idMapping, sources.targetId),
    capabilities: own.capabilities && {
      addCapabilities: own.capabilities.add,
      dropCapabilities: own.capabilities.drop,
    },
    privileged: own.privileged,
    readonlyRootfs: own.readOnlyRootFilesystem,
    noNewPrivs: own.allowPrivilegeEscalation === false,
    runAsUser: boxed(user),
    runAsUsername: user === undefined ? image.username : "",
    runAsGroup: boxed(runAsGroup),
    selinuxOptions: seLinuxOptions,
    seccomp: criProfile(seccomp, `${sources.seccompDir}/`),
    apparmor: appArmor && criProfile(appArmor),
    apparmorProfile: appArmor && legacyAppArmorName(appArmor),
    maskedPaths: masked ? [...MASKED_PATHS, ...kernel.thermalThrottlePaths] : [],
    readonlyPaths: masked ? READ_ONLY_PATHS : [],
  };
}
