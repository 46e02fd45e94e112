import { KubeletError } from "@kubelet-ts/base";
import type { ApiObject, KubeClient, Resource } from "@kubelet-ts/kube-client";
import type { Container, Pod, PodUid } from "@kubelet-ts/kube-model";

export interface PreparedDevice {
  readonly pool: string;
  readonly name: string;
  /** The claim's requests that it serves. None means all. */
  readonly requests: readonly string[];
  readonly cdiDevices: readonly string[];
}

/** A claim that is prepared on this node, or may be. */
export interface Claim {
  readonly uid: string;
  readonly namespace: string;
  readonly name: string;
  readonly pods: Set<PodUid>;
  /** Every driver in its allocation, with what that has prepared. */
  readonly drivers: Map<string, readonly PreparedDevice[]>;
  /** Its drivers have said so to this agent, or a pod was running on it when the agent started. */
  isPrepared?: boolean;
}

interface ResourceClaim extends ApiObject {
  status?: {
    allocation?: { devices?: { results?: { driver: string }[] } };
    reservedFor?: { uid: string }[];
  };
}

export const resourceClaims: Resource<ResourceClaim> = {
  apiVersion: "resource.k8s.io/v1",
  kind: "ResourceClaim",
  plural: "resourceclaims",
};

export const claimError = (message: string): Error => new KubeletError("CLAIM_NOT_READY", message);

/** The name of the ResourceClaim behind one of a pod's own names. Undefined if it has none, or none yet. */
function claimNameOf({ spec, status }: Pod, ownName: string): string | undefined {
  const isIt = ({ name }: { name: string }): boolean => name === ownName;
  return (
    spec.resourceClaims?.find(isIt)?.resourceClaimName ?? status?.resourceClaimStatuses?.find(isIt)?.resourceClaimName
  );
}

/** Throws unless each of the pod's claims is allocated, and reserved for the pod. */
export async function fetchClaims(client: KubeClient, pod: Pod, signal: AbortSignal): Promise<Claim[]> {
  const { namespace, uid: podUid } = pod.metadata;
  const claims = new Map<string, Claim>();
  for (const { name: ownName, resourceClaimTemplateName: template } of pod.spec.resourceClaims ?? []) {
    if (template && !pod.status?.resourceClaimStatuses?.some(({ name }) => name === ownName)) {
      throw claimError(`the ResourceClaim for ${ownName} is not created yet`);
    }
    const name = claimNameOf(pod, ownName);
    if (name === undefined) continue;
    const { metadata, status } = (await client.get(resourceClaims, { namespace, name }, { signal })) ?? {};
    if (!metadata?.uid) throw claimError(`ResourceClaim ${name} not found`);
    if (template && !metadata.ownerReferences?.some((owner) => owner.controller && owner.uid === podUid)) {
      throw claimError(`ResourceClaim ${name} was not created for this pod`);
    }
    if (!status?.allocation) throw claimError(`ResourceClaim ${name} is not allocated`);
    if (!status.reservedFor?.some(({ uid }) => uid === podUid)) {
      throw claimError(
        `pod ${pod.metadata.name} (${podUid}) is not allowed to use ResourceClaim ${name} (${metadata.uid})`,
      );
    }
    const drivers = new Map(status.allocation.devices?.results?.map(({ driver }) => [driver, []]));
    claims.set(name, { uid: metadata.uid, namespace, name, pods: new Set(), drivers });
  }
  return [...claims.values()];
}

/** Those of the pod's claims that the container names, each with the devices that serve the requests that it names. */
export function claimsOfContainer(pod: Pod, container: Container, claims: readonly Claim[]): Claim[] {
  return claims.flatMap((claim) => {
    const uses = (container.resources?.claims ?? []).filter(({ name }) => claimNameOf(pod, name) === claim.name);
    // A request with alternatives is served as `request/alternative`.
    const isUsed = ({ requests }: PreparedDevice): boolean =>
      requests.length === 0 ||
      uses.some(({ request }) => !request || requests.some((each) => `${each}/`.startsWith(`${request}/`)));
    const drivers = new Map([...claim.drivers].map(([driver, devices]) => [driver, devices.filter(isUsed)]));
    return uses.length > 0 ? { ...claim, drivers } : [];
  });
}
