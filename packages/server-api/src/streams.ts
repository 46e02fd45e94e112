import type { HttpRequest } from "@kubelet-ts/host";
import { describePod, findContainer } from "@kubelet-ts/kube-model";
import { observedOf, podAt, runningContainerAt, runningInstance, type ServedPods } from "./pods.ts";
import { parseInteger } from "./query.ts";
import { Refusal } from "./responses.ts";
import type { Call, Route } from "./router.ts";
import { proxyUpgrade, type UpgradePorts } from "./upgrade.ts";

interface Channels {
  stdin: boolean;
  stdout: boolean;
  stderr: boolean;
  tty: boolean;
}

type GetUrl<Request> = (request: Request, options: { signal: AbortSignal }) => Promise<{ url: string }>;

/** The CRI's calls that give the URL of a stream. */
export interface StreamingRuntime {
  exec: GetUrl<Channels & { containerId: string; cmd: string[] }>;
  attach: GetUrl<Channels & { containerId: string }>;
  portForward: GetUrl<{ podSandboxId: string; port: number[] }>;
}

const MAX_PORT = 65_535;

function channelsOf(query: URLSearchParams): Channels {
  const isOn = (name: string): boolean => query.get(name) === "1";
  const tty = isOn("tty");
  // A terminal has one output.
  const channels = { stdin: isOn("input"), stdout: isOn("output"), stderr: isOn("error") && !tty, tty };
  if (channels.stdin || channels.stdout || channels.stderr) return channels;
  throw new Refusal(400, "you must specify at least 1 of stdin, stdout, stderr (as input=1, output=1 or error=1)");
}

/** SPDY names a port in each of its streams; WebSocket has to name them all beforehand. */
function portsOf(request: HttpRequest, query: URLSearchParams): number[] {
  if (request.headers["upgrade"]?.toLowerCase() !== "websocket") return [];
  const ports = query.getAll("port").flatMap((list) => list.split(","));
  if (ports.length === 0) throw new Refusal(400, 'query parameter "port" is required');
  return ports.map((port) => parseInteger("port", port, 1, MAX_PORT));
}

export function streamRoutes(pods: ServedPods, runtime: StreamingRuntime, ports: UpgradePorts): Route[] {
  /** `prepare` checks the request, and `getUrl` is not called for one that could not use the URL. */
  function streamRoute<Request>(
    path: string,
    rest: number[],
    prepare: (call: Call) => Request,
    getUrl: GetUrl<Request>,
  ): Route {
    return {
      path,
      rest,
      methods: ["GET", "POST"],
      subresources: ["proxy"],
      // A WebSocket opens with GET, which would let an account that may only read run commands.
      verb: "create",
      streams: true,
      async handle(call) {
        const { request } = call;
        const prepared = prepare(call);
        if (!request.wantsUpgrade) throw new Refusal(400, "Upgrade request required\n");
        const { url } = await getUrl(prepared, { signal: request.signal });
        return proxyUpgrade(request, url, ports);
      },
    };
  }

  function exec({ rest, query }: Call): Parameters<StreamingRuntime["exec"]>[0] {
    const channels = channelsOf(query);
    const { id } = runningContainerAt(pods, rest);
    if (!query.has("command")) throw new Refusal(400, 'query parameter "command" is required');
    return { containerId: id, cmd: query.getAll("command"), ...channels };
  }

  function attach({ rest, query }: Call): Parameters<StreamingRuntime["attach"]>[0] {
    const channels = channelsOf(query);
    const pod = podAt(pods, rest.slice(0, -1));
    const name = rest.at(-1) ?? "";
    const container = runningInstance(pods, pod, name);
    if (!container) {
      throw new Refusal(500, `container ${name} not found in pod ${pod.metadata.name}_${pod.metadata.namespace}`);
    }
    // Whether there is a terminal was settled when the container was made, whatever the client believes.
    const tty = findContainer(pod, name)?.tty ?? false;
    return { containerId: container.id, ...channels, tty, stderr: channels.stderr && !tty };
  }

  function portForward({ request, rest, query }: Call): Parameters<StreamingRuntime["portForward"]>[0] {
    const port = portsOf(request, query);
    const pod = podAt(pods, rest);
    const sandbox = observedOf(pods, pod).sandboxes.find(({ ready }) => ready);
    if (!sandbox) throw new Refusal(500, `failed to find sandboxID for pod ${describePod(pod)}`);
    return { podSandboxId: sandbox.id, port };
  }

  return [
    streamRoute("/exec", [3, 4], exec, (request, options) => runtime.exec(request, options)),
    streamRoute("/attach", [3, 4], attach, (request, options) => runtime.attach(request, options)),
    streamRoute("/portForward", [2, 3], portForward, (request, options) => runtime.portForward(request, options)),
  ];
}
