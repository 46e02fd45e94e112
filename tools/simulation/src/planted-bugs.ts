import { ContainerState } from "@kubelet-ts/cri-client/api";
import type { ApiRequest, ApiResponse, ApiTransport } from "@kubelet-ts/kube-client";
import type { Bug, Ports } from "./agent.ts";
import type { CheckName } from "./checks/check.ts";
import { wrapCalls } from "./faults/gate.ts";
import { DEVICES } from "./world/device-plugin.ts";

export interface PlantedBug {
  readonly does: string;
  readonly bug: Bug;
  readonly caughtBy: CheckName;
  readonly saying: RegExp;
}

type Runtime = Ports["cri"]["runtime"];
type Files = Ports["host"]["files"];

const inRuntime =
  (change: (runtime: Runtime, ports: Ports) => Partial<Runtime>): Bug =>
  (ports) => ({
    ...ports,
    cri: { ...ports.cri, runtime: { ...ports.cri.runtime, ...change(ports.cri.runtime, ports) } },
  });

const inFiles =
  (change: (files: Files) => Partial<Files>): Bug =>
  (ports) => ({ ...ports, host: { ...ports.host, files: { ...ports.host.files, ...change(ports.host.files) } } });

const inApi =
  (change: (send: ApiTransport["send"]) => ApiTransport["send"]): Bug =>
  (ports) => ({ ...ports, api: ports.api && { ...ports.api, main: { send: change(ports.api.main.send) } } });

/** Steps in for one method of the plugins. `ask` makes the real call. */
const inPlugins =
  (method: string, answer: (request: never, ask: (request: object) => unknown) => unknown): Bug =>
  (ports) => ({
    ...ports,
    grpc: {
      ...ports.grpc,
      dial(path) {
        const { client, close } = ports.grpc.dial(path);
        return {
          close,
          client: (service) =>
            wrapCalls(client(service), (name, call) =>
              name === method
                ? async (request, options) => answer(request, (changed) => call(changed as never, options))
                : call,
            ),
        };
      },
    },
  });

function reply(value: object): ApiResponse {
  async function* body(): AsyncGenerator<Uint8Array> {
    yield Buffer.from(JSON.stringify(value));
  }
  return { status: 200, body: body() };
}

const resendsStaleStatuses = inApi((send) => {
  const firsts = new Map<string, ApiRequest>();
  return async (request, signal) => {
    const response = await send(request, signal);
    if (!/\/pods\/.*\/status/.test(request.path)) return response;
    const first = firsts.get(request.path);
    if (first) await send(first, signal);
    else if (request.body?.text.includes('"phase":"Running"')) firsts.set(request.path, request);
    return response;
  };
});

const keeps = (paths: RegExp): Bug =>
  inFiles(({ remove, removeTree }) => ({
    remove: async (path) => (paths.test(path) ? undefined : remove(path)),
    removeTree: async (path) => (paths.test(path) ? undefined : removeTree(path)),
  }));

/** Each makes the real agent misbehave in one way. A check that let its bug through would prove nothing. */
export const PLANTED_BUGS: readonly PlantedBug[] = [
  {
    does: "takes each container's first instance for dead while it runs",
    caughtBy: "runs-once",
    saying: /starts while/,
    bug: inRuntime((runtime) => ({
      async containerStatus(request, options) {
        const answer = await runtime.containerStatus(request, options);
        if (answer.status?.state === ContainerState.CONTAINER_RUNNING && answer.status.metadata?.attempt === 0)
          answer.status.state = ContainerState.CONTAINER_EXITED;
        return answer;
      },
    })),
  },
  {
    does: "takes every exit for a failure",
    caughtBy: "finished-stays-finished",
    saying: /was to be its last run/,
    bug: inRuntime((runtime) => ({
      async containerStatus(request, options) {
        const answer = await runtime.containerStatus(request, options);
        if (answer.status?.state === ContainerState.CONTAINER_EXITED) answer.status.exitCode = 1;
        return answer;
      },
    })),
  },
  { does: "resends a stale phase", caughtBy: "phase-is-final", saying: /to Running/, bug: resendsStaleStatuses },
  { does: "resends stale counts", caughtBy: "restarts-never-fall", saying: /fell from/, bug: resendsStaleStatuses },
  {
    does: "sweeps the mounts of every pod when one sandbox stops",
    caughtBy: "nothing-pulled-away",
    saying: /^unmount .* runs$/,
    bug: inRuntime((runtime, { host: { mounts } }) => ({
      async stopPodSandbox(request, options) {
        for (const { target } of await mounts.list()) if (target.includes("/pods/")) await mounts.unmount(target);
        return runtime.stopPodSandbox(request, options);
      },
    })),
  },
  {
    does: "takes an API server that it has not asked for one without pods",
    caughtBy: "removed-only-when-unwanted",
    saying: /before its source was read/,
    bug: inApi((send) => {
      let lists = 0;
      return async (request, signal) =>
        request.path.startsWith("/api/v1/pods?") && lists++ === 0
          ? reply({ metadata: { resourceVersion: "1" }, items: [] })
          : send(request, signal);
    }),
  },
  {
    does: "gives every container that has one CPU the same one",
    caughtBy: "cpus-exclusive",
    saying: /gets \[1\] while/,
    bug: inRuntime((runtime) => ({
      createContainer(request, options) {
        const resources = request.config?.linux?.resources;
        if (resources?.cpusetCpus?.length === 1) resources.cpusetCpus = "1";
        return runtime.createContainer(request, options);
      },
    })),
  },
  {
    does: "always hands out the first devices",
    caughtBy: "devices-exclusive",
    saying: /widget0.* while/,
    bug: inPlugins("allocate", ({ containerRequests }: { containerRequests: { devicesIds: string[] }[] }, ask) =>
      ask({
        containerRequests: containerRequests.map(({ devicesIds }) => ({
          devicesIds: DEVICES.slice(0, devicesIds.length),
        })),
      }),
    ),
  },
  {
    does: "maps every host port to the same one",
    caughtBy: "ports-exclusive",
    saying: /gets the port 8001/,
    bug: inRuntime((runtime) => ({
      runPodSandbox(request, options) {
        for (const mapping of request.config?.portMappings ?? []) mapping.hostPort = 8001;
        return runtime.runPodSandbox(request, options);
      },
    })),
  },
  {
    does: "never deletes a pod from the API server",
    caughtBy: "converges",
    saying: /is still being deleted/,
    bug: inApi((send) => async (request, signal) => (request.method === "DELETE" ? reply({}) : send(request, signal))),
  },
  {
    does: "never removes a sandbox",
    caughtBy: "nothing-left-over",
    saying: /^a sandbox/,
    bug: inRuntime((runtime) => ({
      removePodSandbox: (_, options) => runtime.removePodSandbox({ podSandboxId: "none" }, options),
    })),
  },
  {
    does: "never unstages a volume",
    caughtBy: "nothing-left-over",
    saying: /^the mount/,
    bug: inPlugins("nodeUnstageVolume", () => ({})),
  },
  {
    does: "never removes a cgroup",
    caughtBy: "nothing-left-over",
    saying: /^the cgroup/,
    bug: keeps(/^\/sys\/fs\/cgroup/),
  },
  {
    does: "never removes logs",
    caughtBy: "nothing-left-over",
    saying: /^\/var\/log\/pods/,
    bug: keeps(/^\/var\/log\/pods/),
  },
  {
    does: "leaves a timer for each sandbox",
    caughtBy: "nothing-left-over",
    saying: /timers instead of/,
    bug: inRuntime((runtime, { clock }) => ({
      runPodSandbox(request, options) {
        clock.after(86_400_000, () => {});
        return runtime.runPodSandbox(request, options);
      },
    })),
  },
  {
    does: "never closes a watch of a ConfigMap",
    caughtBy: "nothing-left-over",
    saying: /API watches instead of/,
    bug: inApi((send) => async (request, signal) => {
      if (!/configmaps\?.*watch=/.test(request.path)) return send(request, signal);
      const endless = { ...request, path: request.path.replace(/timeoutSeconds=\d+/, "") };
      const { body } = await send(endless, new AbortController().signal);
      body[Symbol.asyncIterator]()
        .next()
        .catch(() => {});
      return send(request, signal);
    }),
  },
  {
    does: "throws in a loop that all pods share",
    caughtBy: "agent-stays-up",
    saying: /ended by itself: planted/,
    bug: (ports) => ({
      ...ports,
      random: {
        ...ports.random,
        fraction() {
          if (ports.clock.monotonicMs() > 10_000) throw new Error("planted");
          return ports.random.fraction();
        },
      },
    }),
  },
];
