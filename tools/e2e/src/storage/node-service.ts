import { createHash } from "node:crypto";
import { existsSync, mkdirSync, statfsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { systemHost } from "@kubelet-ts/host";
import { GrpcError, type Handlers } from "@kubelet-ts/plugins";
import {
  NodeServiceCapability_RPC_Type as Capability,
  VolumeUsage_Unit as Unit,
  type Node,
} from "@kubelet-ts/plugins/csi";
import { nodeFolder, readNode } from "../harness/index.ts";
import { PUBLISH_CONTEXT } from "./attacher.ts";
import { attachLoop, type LoopDevice } from "./loop-devices.ts";

export const VOLUME_BYTES = 8 * 2 ** 20;

export interface NodeServiceOptions {
  readonly name: string;
  readonly capabilities: readonly (keyof typeof Capability)[];
  readonly attaches: boolean;
}

/** A volume is a folder in a tmpfs of its own, or a loop device. Staging and publishing are bind mounts. */
export interface NodeService {
  readonly handlers: Required<Handlers<typeof Node>>;
  /** Where a filesystem volume's files really are. */
  folderOf(handle: string): Promise<string>;
  /** What is staged or published now, by path. */
  readonly mounted: ReadonlyMap<string, string>;
  /** The calls that broke the rules of CSI or Kubernetes. */
  readonly violations: readonly string[];
  destroy(): Promise<void>;
}

const { files, mounts } = systemHost;

export function createNodeService({ name, capabilities, attaches }: NodeServiceOptions): NodeService {
  const home = nodeFolder();
  const stages = capabilities.includes("STAGE_UNSTAGE_VOLUME");
  const backings = new Map<string, Promise<string>>();
  const mounted = new Map<string, string>();
  const violations: string[] = [];
  const loops: LoopDevice[] = [];

  function demand(holds: unknown, rule: string): void {
    if (holds) return;
    violations.push(rule);
    throw new GrpcError("FailedPrecondition", rule);
  }

  function backingOf(handle: string, isBlock = false): Promise<string> {
    const path = `${home}/${createHash("sha256").update(handle).digest("hex")}`;
    async function make(): Promise<string> {
      if (isBlock) {
        const loop = await attachLoop(path, VOLUME_BYTES);
        loops.push(loop);
        return loop.path;
      }
      mkdirSync(path);
      await mounts.mount({ source: "e2e", target: path, type: "tmpfs", data: `size=${VOLUME_BYTES},mode=755` });
      // The Go kubelet does not unstage a folder that is itself mounted somewhere else.
      mkdirSync(`${path}/data`, { mode: 0o755 });
      return `${path}/data`;
    }
    const backing = backings.get(handle) ?? make();
    backings.set(handle, backing);
    return backing;
  }

  async function demandInUse(handle: string): Promise<void> {
    const listed = attaches ? (await readNode()).status?.volumesInUse : undefined;
    demand(!attaches || listed?.includes(`kubernetes.io/csi/${name}^${handle}`), `${handle} is not in volumesInUse`);
  }

  async function unmount(path: string): Promise<void> {
    if ((await mounts.list()).some(({ target }) => target === path)) await mounts.unmount(path);
    mounted.delete(path);
  }

  const handlers: NodeService["handlers"] = {
    nodeGetInfo: () => ({
      nodeId: "node-7",
      maxVolumesPerNode: 50n,
      accessibleTopology: { segments: { "e2e.test/rack": "r1" } },
    }),
    nodeGetCapabilities: () => ({
      capabilities: capabilities.map((each) => ({ type: { case: "rpc" as const, value: { type: Capability[each] } } })),
    }),
    async nodeStageVolume({ volumeId, stagingTargetPath: target, volumeCapability, publishContext }) {
      demand(!attaches || publishContext["lun"] === PUBLISH_CONTEXT.lun, "staged without what the attachment said");
      await demandInUse(volumeId);
      if (mounted.has(target)) return {};
      demand(existsSync(target), "the staging folder was not made");
      const isBlock = volumeCapability?.accessType.case === "block";
      const source = await backingOf(volumeId, isBlock);
      if (!isBlock) await mounts.bind({ source, target });
      mounted.set(target, volumeId);
      return {};
    },
    async nodePublishVolume({ volumeId, stagingTargetPath, targetPath: target, volumeCapability, readonly }) {
      const isInline = volumeId.startsWith("csi-");
      demand(!stages || isInline || mounted.has(stagingTargetPath), "published before it was staged");
      if (mounted.has(target)) return {};
      const isBlock = volumeCapability?.accessType.case === "block";
      if (isBlock) writeFileSync(target, "");
      else if (!existsSync(target)) mkdirSync(target);
      await mounts.bind({ source: await backingOf(volumeId, isBlock), target, readOnly: readonly });
      mounted.set(target, volumeId);
      return {};
    },
    async nodeUnpublishVolume({ targetPath }) {
      await unmount(targetPath);
      await files.remove(targetPath);
      return {};
    },
    async nodeUnstageVolume({ volumeId, stagingTargetPath }) {
      const isPublished = [...mounted].some(([path, handle]) => handle === volumeId && path !== stagingTargetPath);
      demand(!isPublished, "unstaged while it was published");
      if (mounted.has(stagingTargetPath)) await demandInUse(volumeId);
      await unmount(stagingTargetPath);
      return {};
    },
    async nodeExpandVolume({ volumeId, volumePath, capacityRange }) {
      demand(mounted.has(volumePath), "expanded where it is not mounted");
      const data = `size=${capacityRange?.requiredBytes}`;
      await mounts.mount({
        source: "e2e",
        target: dirname(await backingOf(volumeId)),
        type: "tmpfs",
        flags: ["remount"],
        data,
      });
      return { capacityBytes: capacityRange?.requiredBytes };
    },
    async nodeGetVolumeStats({ volumeId }) {
      const { bsize, blocks, bavail } = statfsSync(await backingOf(volumeId), { bigint: true });
      // No filesystem has these, so they show that the driver was asked.
      const inodes = { unit: Unit.INODES, total: 1000n, used: 300n, available: 700n };
      return {
        usage: [
          { unit: Unit.BYTES, total: blocks * bsize, available: bavail * bsize, used: (blocks - bavail) * bsize },
          inodes,
        ],
      };
    },
  };

  return {
    handlers,
    mounted,
    violations,
    folderOf: (handle) => backingOf(handle),
    async destroy() {
      for (const { target } of (await mounts.list()).toReversed())
        if (mounted.has(target) || target.startsWith(`${home}/`))
          await mounts.unmount(target, { detach: true }).catch(() => {});
      for (const loop of loops) loop.release();
    },
  };
}
