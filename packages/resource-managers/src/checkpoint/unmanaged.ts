import { isDeepStrictEqual } from "node:util";
import type { Logger } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { Layout } from "@kubelet-ts/kube-model";
import { createCheckpointFile } from "./checkpoint-file.ts";
import { verify } from "./verify.ts";

/** What the Go kubelet writes under its default policies. It does not start on another policy's checkpoint. */
export const UNMANAGED = {
  cpu: { policyName: "none", defaultCpuSet: "", checksum: 1_353_318_690 },
  memory: { policyName: "None", machineState: {}, checksum: 4_236_770_233 },
} as const;

export const checkpointPath = ({ rootDir }: Layout, manager: keyof typeof UNMANAGED): string =>
  `${rootDir}/${manager}_manager_state`;

/** Leaves the checkpoint of a manager that is off. Nothing here depends on it, so a failure is only logged. */
export async function markUnmanaged(
  manager: keyof typeof UNMANAGED,
  { layout, host, logger }: { layout: Layout; host: Pick<Host, "files">; logger: Logger },
): Promise<void> {
  const [path, document] = [checkpointPath(layout, manager), UNMANAGED[manager]];
  const file = createCheckpointFile(path, host.files, logger);
  try {
    await file.load((json) => {
      const content = verify(json, document.policyName, () => document.checksum);
      if (!isDeepStrictEqual(content, document)) throw new Error("its checksum is wrong");
    });
    await file.save(document);
  } catch (error) {
    logger.error("Could not write a checkpoint", error, { path });
  }
}
