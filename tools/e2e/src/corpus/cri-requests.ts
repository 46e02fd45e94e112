import { fromBinary } from "@bufbuild/protobuf";
import * as cri from "@kubelet-ts/cri-client/api";
import type { CriCall } from "./cri-recorder.ts";
import type { Findings } from "./findings.ts";

const GRACE_STEP_SECONDS = 300;

/**
 * Notes what each call that makes, changes or stops something asked for. Lists and status calls are left out: how
 * often to look is each kubelet's own business.
 */
export function noteCriRequests(findings: Findings, calls: readonly CriCall[]): void {
  const subjects = new Map<string, string>();
  const lastUpdates = new Map<string, cri.UpdateContainerResourcesRequest>();
  const subjectOf = (id: string): string => subjects.get(id) ?? id;
  const identify = (id: string, subject: string): void => {
    subjects.set(id, subject);
    findings.alias(id, `id of ${subject}`);
  };
  for (const { method, request, response } of calls) {
    if (method === "RunPodSandbox") {
      const asked = fromBinary(cri.RunPodSandboxRequestSchema, request);
      const subject = asked.config?.metadata?.name ?? "";
      identify(fromBinary(cri.RunPodSandboxResponseSchema, response).podSandboxId, subject);
      findings.note(subject, "sandbox", asked.config);
      findings.note(subject, method, { ...asked, config: undefined });
    } else if (method === "CreateContainer") {
      const asked = fromBinary(cri.CreateContainerRequestSchema, request);
      const { name, attempt } = asked.config?.metadata ?? {};
      const subject = `${subjectOf(asked.podSandboxId)}/${name}${attempt ? `#${attempt}` : ""}`;
      identify(fromBinary(cri.CreateContainerResponseSchema, response).containerId, subject);
      findings.note(subject, "sandbox", asked.sandboxConfig);
      findings.note(subject, method, { ...asked, sandboxConfig: undefined });
    } else if (method === "PullImage") {
      const asked = fromBinary(cri.PullImageRequestSchema, request);
      const subject = `${asked.sandboxConfig?.metadata?.name}/${asked.image?.image}`;
      findings.note(subject, "sandbox", asked.sandboxConfig);
      findings.note(subject, method, { ...asked, sandboxConfig: undefined });
    } else if (method === "ExecSync") {
      const asked = fromBinary(cri.ExecSyncRequestSchema, request);
      findings.note(subjectOf(asked.containerId), `${method}[${asked.cmd.join(" ")}]`, asked);
    } else if (method === "UpdateContainerResources") {
      const asked = fromBinary(cri.UpdateContainerResourcesRequestSchema, request);
      // A resize may take a call for each resource. The last one says where it ends.
      lastUpdates.set(subjectOf(asked.containerId), asked);
    } else if (method === "StopContainer") {
      const asked = fromBinary(cri.StopContainerRequestSchema, request);
      // What is left of the grace period depends on how long hooks and other containers took.
      const timeout = Math.ceil(Number(asked.timeout) / GRACE_STEP_SECONDS) * GRACE_STEP_SECONDS;
      findings.note(subjectOf(asked.containerId), method, { ...asked, timeout });
    }
  }
  for (const [subject, asked] of lastUpdates) findings.note(subject, "UpdateContainerResources", asked);
}
