import { messageOf, withTimeout } from "@kubelet-ts/base";
import { decodeText, readAll } from "@kubelet-ts/host";
import { ApiError, createKubeClient, fieldEquals, nodes, pods, type ApiTransport } from "@kubelet-ts/kube-client";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { FoundCredentials, Login } from "./credentials.ts";
import { failure, ok, skipped, warning, type Note } from "./finding.ts";
import { ANSWER_TIMEOUT_MS, type Context } from "./options.ts";

export type ClusterSurvey =
  | { readonly kind: "unknown"; readonly why: Note }
  | {
      readonly kind: "answers";
      readonly server: string;
      readonly version: string;
      /** Absent with bootstrap credentials, which may not read these. */
      readonly node?: { readonly isRegistered: boolean; readonly podUids: ReadonlySet<PodUid> };
    };

/** A kubelet of 1.34 may be up to three minor releases behind the API server, and never ahead. */
const [OLDEST_MINOR, NEWEST_MINOR] = [34, 37];
const MAX_VERSION_BYTES = 64 * 1024;

async function readVersion(transport: ApiTransport, signal: AbortSignal): Promise<string> {
  const { status, body } = await transport.send({ method: "GET", path: "/version" }, signal);
  const text = decodeText(await readAll(body, MAX_VERSION_BYTES));
  if (status !== 200) throw new ApiError("BadReply", `it answers ${status} to /version`, { status });
  return /"gitVersion":\s*"([^"]+)"/.exec(text)?.[1] ?? "of unknown version";
}

function troubleWith({ path, connection: { server } }: Login, nodeName: string, error: unknown): Note {
  const [status, cause] = [error instanceof ApiError ? error.status : 0, messageOf(error).replace(`${server}: `, "")];
  if (status === 401) {
    const fix =
      "Get new credentials from this cluster: a token may have expired, or a certificate be another cluster's.";
    return failure(`${server} does not accept the credentials of ${path}`, fix);
  }
  if (status === 403) {
    const fix = `Use credentials of the user system:node:${nodeName} in the group system:nodes.`;
    return failure(`${server} denies the credentials of ${path} what a node needs: ${cause}`, fix);
  }
  if (status > 0) return failure(`${server} is in trouble: ${cause}`, "Read the API server's log.");
  if (/certificate/i.test(cause)) {
    const fix = `Check the server's name and the certificate authority in ${path}, and this machine's clock.`;
    return failure(`The certificate of ${server} is not trusted: ${cause}`, fix);
  }
  const fix = `Check that the API server runs, that ${path} has its address, and that no firewall or proxy is in the way.`;
  return failure(`${server} cannot be reached: ${cause}`, fix);
}

export async function surveyCluster(context: Context, { own, usable }: FoundCredentials): Promise<ClusterSurvey> {
  const { nodeName, clock } = context;
  if (!own) return { kind: "unknown", why: skipped("Without --kubeconfig the agent runs standalone") };
  if (!usable) return { kind: "unknown", why: skipped("It needs valid credentials") };
  const transport = context.connectApi(usable.connection);
  try {
    return await withTimeout(clock, ANSWER_TIMEOUT_MS, context.signal, async (signal) => {
      const version = await readVersion(transport, signal);
      const answers = { kind: "answers", server: usable.connection.server, version } as const;
      if (usable !== own) return answers;
      const client = createKubeClient({ transport, clock });
      const node = await client.get(nodes, { name: nodeName }, { signal });
      const { items } = await client.list(pods, { fieldSelector: fieldEquals("spec.nodeName", nodeName), signal });
      const podUids = new Set(items.map(({ metadata }) => metadata.uid));
      return { ...answers, node: { isRegistered: node !== undefined, podUids } };
    });
  } catch (error) {
    return { kind: "unknown", why: troubleWith(usable, nodeName, error) };
  } finally {
    transport.close();
  }
}

export function checkApiServer({ settings, nodeName }: Context, cluster: ClusterSurvey): readonly Note[] {
  if (cluster.kind === "unknown") return [cluster.why];
  const { server, version, node } = cluster;
  const minor = Number(/^v1\.(\d+)/.exec(version)?.[1]);
  if (minor < OLDEST_MINOR || minor > NEWEST_MINOR) {
    const message = `${server} is ${version}, and this kubelet is for 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`;
    return [failure(message, minor < OLDEST_MINOR ? "Upgrade the control plane first." : "Use a newer kubelet.")];
  }
  if (!node) return [ok(`${server} is ${version}, and accepts the bootstrap credentials`)];
  if (node.isRegistered) return [ok(`${server} is ${version}, and knows the Node ${nodeName}`)];
  if (settings.registerNode) return [ok(`${server} is ${version}, and the agent will register ${nodeName} there`)];
  return [warning(`There is no Node ${nodeName}, and registerNode is false`, "Create the Node, or let the agent.")];
}
