import { facts } from "@kubelet-ts/dev/cluster";
import { systemHost } from "@kubelet-ts/host";
import { createHttp2Transport, createKubeClient, loadKubeconfig, type KubeClient } from "@kubelet-ts/kube-client";

const transport = createHttp2Transport(await loadKubeconfig(facts.adminKubeconfig, systemHost));

/** The administrator's, with no rate limit to speak of. */
export const api: KubeClient = createKubeClient({ transport, qps: 10_000, burst: 10_000 });

export const forever: AbortSignal = new AbortController().signal;

export async function* stream(path: string): AsyncIterable<Uint8Array> {
  const { status, body } = await transport.send({ method: "GET", path }, forever);
  if (status !== 200) throw new Error(`GET ${path} gave ${status}`);
  yield* body;
}

export function fromKubelet(path: string): AsyncIterable<Uint8Array> {
  return stream(`/api/v1/nodes/${facts.nodeName}/proxy${path}`);
}
