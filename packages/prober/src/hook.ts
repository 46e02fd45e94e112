import { codeOf } from "@kubelet-ts/base";
import type { Network } from "@kubelet-ts/host";
import type { Container, HttpGetAction } from "@kubelet-ts/kube-model";
import { formatAddress, resolveAddress } from "./address.ts";
import { httpGet, NOT_TLS } from "./http-get.ts";
import { requestFor, withoutHeaders, type GetRequest } from "./http-request.ts";
import { KUBERNETES_RELEASE } from "./outcome.ts";

export interface HookReply {
  /** The host and port that were called first. */
  readonly address: string;
  /** A hook has done its job whatever this is. */
  readonly status: number;
  /** The hook asked for HTTPS and its server speaks none, so it was sent in the clear, without `Authorization`. */
  readonly fellBackToHttp: boolean;
}

export async function callHttpHook(
  network: Pick<Network, "dial">,
  action: HttpGetAction,
  container: Container,
  podIp: string,
  signal: AbortSignal,
): Promise<HookReply> {
  const address = resolveAddress(action, container, podIp);
  const first = requestFor(action, address, `kube-lifecycle/${KUBERNETES_RELEASE}`);
  const send = async (request: GetRequest): Promise<HookReply> => {
    const status = await httpGet(network, request, signal, async (reply) => {
      await reply.readBody().catch(() => {});
      return reply.status;
    }).finally(() => signal.throwIfAborted());
    return { address: formatAddress(address), status, fellBackToHttp: request !== first };
  };
  try {
    return await send(first);
  } catch (error) {
    if (codeOf(error) !== NOT_TLS) throw error;
    return send({ ...withoutHeaders(first, "Authorization"), scheme: "http" });
  }
}
