import { goQuote, podRequests, wholeUnits, type Pod, type Volume } from "@kubelet-ts/kube-model";
import type { MakeScratch, Medium } from "./scratch.ts";
import { PLUGINS, type VolumeKind } from "./volume-kind.ts";

const HUGE_PAGES = "hugepages-";

function hugePageSize(pod: Pod, medium: string, namedSize: string | undefined): bigint {
  const requested = Object.keys(podRequests(pod)).filter((resource) => resource.startsWith(HUGE_PAGES));
  const [size, another] = requested
    .map((resource) => wholeUnits(resource.slice(HUGE_PAGES.length)))
    .filter((bytes) => namedSize === undefined || bytes === wholeUnits(namedSize));
  if (another) throw new Error(`medium ${medium} must name a size, as the pod requests huge pages of several`);
  if (!size) throw new Error(`medium ${medium} needs a resource request for such huge pages`);
  return size;
}

function mediumOf(pod: Pod, { medium, sizeLimit }: NonNullable<Volume["emptyDir"]>): Medium {
  if (!medium) return { kind: "disk" };
  if (medium === "Memory") return { kind: "memory", sizeLimit };
  const hugePages = /^HugePages(?:-(.+))?$/.exec(medium);
  if (!hugePages) throw new Error(`unknown storage medium ${goQuote(medium)}`);
  return { kind: "hugePages", pageBytes: hugePageSize(pod, medium, hugePages[1]) };
}

export function emptyDirKind(makeScratch: MakeScratch): VolumeKind {
  return ({ name, emptyDir }) =>
    emptyDir && {
      followsChanges: false,
      async setUp(pod, { signal }) {
        const hostPath = await makeScratch(
          pod,
          { plugin: PLUGINS.emptyDir, name, medium: mediumOf(pod, emptyDir) },
          signal,
        );
        return { name, source: { hostPath, readOnly: false, selinuxRelabel: true } };
      },
    };
}
