import type { MessageInitShape } from "@bufbuild/protobuf";
import { MountPropagation, type MountSchema } from "@kubelet-ts/cri-client/api";
import { climbs, createExpander, goQuote, type Container, type Pod, type VolumeMount } from "@kubelet-ts/kube-model";
import type { Context } from "../context.ts";
import { configError } from "./config-error.ts";
import { hostNetworkHostsFile, podHostsFile } from "./hostname.ts";
import { handlerFeatures, type SandboxRequest } from "./sandbox.ts";

type Mount = Exclude<MessageInitShape<typeof MountSchema>, { $typeName: string }>;

export interface MountSources {
  readonly sandbox: SandboxRequest;
  /** In the runtime's order, which the hosts file keeps even where the pod's status has another. */
  readonly sandboxIps: readonly string[];
  readonly environment: ReadonlyMap<string, string>;
  /** The pulled images of `image` volumes, by volume name. */
  readonly volumeImages: ReadonlyMap<string, string>;
}

const HOSTS_PATH = "/etc/hosts";

function subPathOf({ subPath = "", subPathExpr }: VolumeMount, environment: ReadonlyMap<string, string>): string {
  const missing = new Set<string>();
  const lookUp = (name: string): string | undefined => {
    if (!environment.get(name)) missing.add(name);
    return environment.get(name);
  };
  const path = subPathExpr ? createExpander(lookUp)(subPathExpr) : subPath;
  if (missing.size > 0) throw configError(`missing value for ${[...missing].toSorted().join(", ")}`);
  // A variable may hold a secret, so an error shows the path as it was written.
  const written = subPathExpr || subPath;
  if (path.startsWith("/")) throw configError(`error SubPath \`${written}\` must not be an absolute path`);
  if (climbs(path)) {
    throw configError(`unable to provision SubPath \`${written}\`: must not contain '..'`);
  }
  return path;
}

function propagationOf({ mountPropagation }: VolumeMount): MountPropagation {
  if (mountPropagation === "HostToContainer") return MountPropagation.PROPAGATION_HOST_TO_CONTAINER;
  if (mountPropagation === "Bidirectional") return MountPropagation.PROPAGATION_BIDIRECTIONAL;
  return MountPropagation.PROPAGATION_PRIVATE;
}

function isRecursivelyReadOnly({ name, readOnly, recursiveReadOnly }: VolumeMount, supported: boolean): boolean {
  if (recursiveReadOnly === "Enabled" && !supported) {
    const cause = `volume ${goQuote(name)} requested recursive read-only mode, but it is not supported by the runtime`;
    throw configError(`failed to resolve recursive read-only mode: ${cause}`);
  }
  return supported && readOnly === true && (recursiveReadOnly === "Enabled" || recursiveReadOnly === "IfPossible");
}

async function hostsMount({ host, layout, settings }: Context, pod: Pod, podIps: readonly string[]): Promise<Mount> {
  const hostPath = layout.hostsFile(pod.metadata.uid);
  const text = pod.spec.hostNetwork
    ? hostNetworkHostsFile(pod, await host.files.readText(HOSTS_PATH))
    : podHostsFile(pod, podIps, settings.clusterDomain);
  // The pod's running containers have this very file mounted, so it is written in place, and only if it differs.
  const present = await host.files.stat(hostPath);
  if (present?.size !== Buffer.byteLength(text) || (await host.files.readText(hostPath)) !== text) {
    await host.files.write(hostPath, text, { mode: 0o644 });
  }
  return { containerPath: HOSTS_PATH, hostPath, selinuxRelabel: true };
}

/** Each instance gets a new file, which a container of any user can write. */
async function terminationMount(context: Context, pod: Pod, container: Container): Promise<Mount> {
  const folder = context.layout.containerDir(pod.metadata.uid, container.name);
  const hostPath = `${folder}/${Buffer.from(context.random.bytes(4)).toString("hex")}`;
  await context.host.files.makeDir(folder, { mode: 0o750 });
  await context.host.files.write(hostPath, "", { mode: 0o666 });
  return { containerPath: container.terminationMessagePath, hostPath, selinuxRelabel: true };
}

/** Makes the files that a container mounts, and lists its mounts. */
export async function prepareMounts(
  context: Context,
  pod: Pod,
  container: Container,
  { sandbox, sandboxIps, environment, volumeImages }: MountSources,
  signal: AbortSignal,
): Promise<Mount[]> {
  const canRecurse = handlerFeatures(context, sandbox.runtimeHandler).recursiveReadOnlyMounts ?? false;
  const mounts: Mount[] = [];
  for (const mount of container.volumeMounts ?? []) {
    const subPath = subPathOf(mount, environment);
    const containerPath = mount.mountPath.startsWith("/") ? mount.mountPath : `/${mount.mountPath}`;
    const image = volumeImages.get(mount.name);
    if (image) {
      const userSpecifiedImage = pod.spec.volumes?.find(({ name }) => name === mount.name)?.image?.reference;
      mounts.push({ containerPath, readonly: true, image: { image, userSpecifiedImage }, imageSubPath: subPath });
      continue;
    }
    const source = await context.volumes.mountSource(pod, container, mount, subPath, signal);
    mounts.push({
      containerPath,
      hostPath: source.hostPath,
      readonly: source.readOnly || mount.readOnly,
      recursiveReadOnly: isRecursivelyReadOnly(mount, canRecurse),
      propagation: propagationOf(mount),
      selinuxRelabel: source.selinuxRelabel,
    });
  }
  const ownHosts = mounts.some(({ containerPath }) => containerPath === HOSTS_PATH);
  const managed = await Promise.all([
    ...(ownHosts ? [] : [hostsMount(context, pod, sandboxIps)]),
    ...(container.terminationMessagePath ? [terminationMount(context, pod, container)] : []),
  ]);
  const { selinux } = await context.kernel();
  const ids = sandbox.idMapping ? [sandbox.idMapping] : [];
  return [...mounts, ...managed].map((mount) => ({
    ...mount,
    selinuxRelabel: mount.selinuxRelabel && selinux,
    uidMappings: ids,
    gidMappings: ids,
  }));
}
