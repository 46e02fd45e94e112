import { createWakeup, sleep, untilAborted } from "@kubelet-ts/base";
import { implement } from "@kubelet-ts/plugins";
import { DevicePlugin, Registration } from "@kubelet-ts/plugins/device-plugin";
import type { Plugin } from "./plugin.ts";
import type { World } from "./world.ts";

export const DEVICE_RESOURCE = "example.com/widget";
export const DEVICES = ["widget0", "widget1", "widget2"] as const;

const FOLDER = "/var/lib/kubelet/device-plugins";
const ENDPOINT = "widget.sock";
const SOCKET = `${FOLDER}/${ENDPOINT}`;
const RETRY_MS = 2000;

const service = implement(DevicePlugin, {
  getDevicePluginOptions: () => ({}),
  async *listAndWatch(_, signal) {
    yield { devices: DEVICES.map((ID) => ({ ID, health: "Healthy" })) };
    await untilAborted(signal);
  },
  allocate: ({ containerRequests }) => ({
    containerResponses: containerRequests.map(({ devicesIds }) => ({
      devices: devicesIds.map((id) => ({ hostPath: `/dev/${id}`, containerPath: `/dev/${id}`, permissions: "rw" })),
    })),
  }),
});

/** As real ones do, it registers again whenever a new kubelet has removed its socket. */
export function createDevicePlugin({ host, grpc, clock }: World): Plugin {
  let life = new AbortController();

  async function register(signal: AbortSignal): Promise<boolean> {
    grpc.kill(SOCKET);
    await grpc.listen(SOCKET, async () => [service]);
    const connection = grpc.dial(`${FOLDER}/kubelet.sock`);
    const request = { version: "v1beta1", endpoint: ENDPOINT, resourceName: DEVICE_RESOURCE };
    const [outcome] = await Promise.allSettled([connection.client(Registration).register(request, { signal })]);
    connection.close();
    return outcome.status === "fulfilled";
  }

  async function run(signal: AbortSignal): Promise<void> {
    const changes = createWakeup(clock);
    const stopWatching = host.now.watch(FOLDER, changes.wake);
    try {
      for (;;) {
        await sleep(clock, 200, signal);
        if (!(await register(signal))) await sleep(clock, RETRY_MS, signal);
        else while (host.now.stat(SOCKET)) await changes.wait(signal);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      stopWatching();
    }
  }

  host.now.makeDir(FOLDER);
  return {
    name: "the device plugin",
    start() {
      life = new AbortController();
      void run(life.signal);
    },
    kill() {
      life.abort();
      grpc.kill(SOCKET);
    },
  };
}
