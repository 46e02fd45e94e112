import { createWatched, untilWatched } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start, type Started } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { isSidecar, type Pod } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { implement, type Handlers } from "@kubelet-ts/plugins";
import { DevicePlugin, Registration } from "@kubelet-ts/plugins/device-plugin";
import { createFakeGrpc } from "@kubelet-ts/plugins/testing";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import type { FoundContainer } from "../provider.ts";
import { reserveForAdopted, reserveForNew, sizedContainers, unaligned } from "../reserve.ts";
import { createDevicePlugins, type DevicePlugins } from "./device-plugins.ts";
import * as manager from "./index.ts";
import { CHECKPOINT_PATH, KUBELET_SOCKET, PLUGIN_FOLDER } from "./names.ts";

const GPU = "example.com/gpu";
const { signal } = new AbortController();
const wanting = (count: number, name = "main", fields = {}) =>
  makeContainer(name, { resources: { limits: { [GPU]: String(count) } }, ...fields });
const podWith = (name: string, count = 1) => makePod(name, { containers: [wanting(count)] });
const found = (pod: Pod, annotations = {}, alive = true): FoundContainer => ({
  id: "id",
  podUid: pod.metadata.uid,
  name: "main",
  alive,
  annotations,
});

function setUp() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const grpc = createFakeGrpc({ host, clock });
  const [events, logger] = [createRecordedEvents(), createRecordingLogger()];
  const load = vi.fn(async () => manager);
  const woken: string[] = [];
  let devices: DevicePlugins;
  let running: Started | undefined;

  async function boot(containers: FoundContainer[] = []) {
    await running?.stop();
    devices = createDevicePlugins({ load, grpc, host, clock, events, logger });
    devices.onChange!((uid) => woken.push(uid));
    running = start(devices);
    await devices.recover!(containers, signal);
    await clock.advance(0);
  }

  async function register(endpoint = "gpu.sock") {
    await grpc.dial(KUBELET_SOCKET).client(Registration).register({ version: "v1beta1", resourceName: GPU, endpoint });
  }

  /** Each letter is a device: `a` and `b` on NUMA node 0, and the rest on node 1. A capital is unhealthy. */
  async function plugin(letters: string, handlers: Handlers<typeof DevicePlugin> = {}, endpoint = "gpu.sock") {
    const listed = createWatched(letters);
    const service = implement(DevicePlugin, {
      getDevicePluginOptions: () => ({
        getPreferredAllocationAvailable: "getPreferredAllocation" in handlers,
        preStartRequired: "preStartContainer" in handlers,
      }),
      async *listAndWatch(_, called) {
        for (let now = listed.get(); ; now = await untilWatched(listed, (next) => next !== now, called)) {
          yield {
            devices: now.split("").map((letter) => ({
              ID: letter.toLowerCase().trim(),
              health: letter === letter.toLowerCase() ? "Healthy" : "Unhealthy",
              topology: { nodes: [{ ID: /[ab]/i.test(letter) ? 0n : 1n }] },
            })),
          };
        }
      },
      allocate: ({ containerRequests }) => ({
        containerResponses: [{ envs: { GPUS: containerRequests[0]!.devicesIds.toSorted().join("") } }],
      }),
      ...handlers,
    });
    await grpc.listen(`${PLUGIN_FOLDER}/${endpoint}`, async () => [service]);
    await register(endpoint);
    await clock.advance(0);
    return { list: listed.set, kill: () => grpc.kill(`${PLUGIN_FOLDER}/${endpoint}`) };
  }

  /** Gives the reason to wait, the refusal's message, or the devices of each container. */
  async function admit(pod: Pod) {
    const obstacle = devices.obstacle!(pod);
    if (obstacle) return obstacle.reason;
    const refusal = reserveForNew(pod, [devices], unaligned);
    if (refusal) return refusal.message;
    await devices.confirm!(pod, signal);
    return (await Promise.all(sizedContainers(pod).map((container) => gpusOf(pod, container)))).join(" ");
  }

  const grant = (pod: Pod, container = pod.spec.containers[0]!) => devices.grant!(pod, container, signal);
  const gpusOf = async (...of: Parameters<typeof grant>) => (await grant(...of))?.environment?.["GPUS"];
  const adopt = (pod: Pod) => reserveForAdopted(pod, [devices], unaligned);
  const shown = () => `${devices.capacity.get().allocatable[GPU]} of ${devices.capacity.get().capacity[GPU]}`;
  const parts = { clock, host, grpc, events, logger, load, woken };
  return { ...parts, boot, register, plugin, admit, adopt, grant, gpusOf, shown, devices: () => devices };
}

test("a resource is offered only once the next agent would know of it", async () => {
  const { clock, host, boot, plugin, shown, devices } = setUp();
  await boot();
  host.intercept = (operation) => (operation === "writeAtomic" ? Promise.reject(new Error("ENOSPC")) : undefined);
  await plugin("ab");
  expect(devices().capacity.get().capacity).toEqual({});
  host.intercept = undefined;
  await clock.advance(10_000);
  expect(shown()).toBe("2 of 2");
});

describe("at the start", () => {
  test("old sockets go, and a node without plugins loads nothing and sets no timer", async () => {
    const { clock, host, load, boot, admit } = setUp();
    host.putSpecial(`${PLUGIN_FOLDER}/old.sock`, "socket");
    host.put(CHECKPOINT_PATH, '{"Data":{"PodDeviceEntries":null,"RegisteredDevices":{}},"Checksum":1}');
    await boot();
    expect(await admit(podWith("opaque"))).toBe("");
    expect(host.now.list(PLUGIN_FOLDER).map(({ name }) => name)).toEqual([
      "kubelet.sock",
      "kubelet_internal_checkpoint",
    ]);
    expect([load.mock.calls.length, clock.pendingTimers()]).toEqual([0, 0]);
  });

  test("a socket that cannot be made fails the health check until it can", async () => {
    const { clock, host, boot, devices } = setUp();
    host.put(PLUGIN_FOLDER, "");
    await boot();
    expect(devices().problem()).toContain("EEXIST");
    host.now.remove(PLUGIN_FOLDER);
    await clock.advance(1000);
    expect(devices().problem()).toBeUndefined();
  });
});

describe("plugins", () => {
  test("the capacity follows the list, without its nonsense", async () => {
    const { clock, logger, boot, plugin, shown } = setUp();
    await boot();
    const gpu = await plugin("ab");
    expect(shown()).toBe("2 of 2");
    gpu.list("aa Bc");
    await clock.advance(0);
    expect(shown()).toBe("2 of 3");
    expect(logger.lines.join("\n")).toContain(`resource="${GPU}" skipped=2`);
  });

  test("a newer plugin takes over, and the older one's end changes nothing", async () => {
    const { clock, boot, plugin, shown } = setUp();
    await boot();
    const older = await plugin("ab");
    await plugin("abc", {}, "newer.sock");
    older.kill();
    await clock.advance(0);
    expect(shown()).toBe("3 of 3");
  });

  test("one that never listens is refused by its socket's name", async () => {
    const { clock, boot, register } = setUp();
    await boot();
    await expect(clock.drive(register("absent.sock"))).rejects.toThrow(/does not answer on .*absent\.sock/);
  });

  test("a dead plugin's pods wait five minutes, and then its resource is retired", async () => {
    const { clock, host, woken, boot, plugin, admit, shown, devices } = setUp();
    await boot();
    (await plugin("ab")).kill();
    await clock.advance(299_999);
    expect([shown(), await admit(podWith("p"))]).toEqual(["0 of 2", "WaitingForDevicePlugin"]);
    await clock.advance(1);
    expect([shown(), woken, devices().capacity.get().retired]).toEqual(["0 of 0", ["uid-p"], [GPU]]);
    expect(await admit(podWith("p"))).toContain("no healthy devices present");
    expect(host.now.readText(CHECKPOINT_PATH)).not.toContain(GPU);
  });

  test("a call that hangs ends at its deadline, and names the resource", async () => {
    const { clock, boot, plugin, admit } = setUp();
    await boot();
    await plugin("a", { allocate: () => new Promise(() => {}) });
    await expect(clock.drive(admit(podWith("p")), 120_000)).rejects.toThrow(/example.com\/gpu: .*DeadlineExceeded/);
  });

  test("a container that needs a pre-start call does not start without its plugin", async () => {
    const { clock, boot, plugin, admit, grant } = setUp();
    await boot();
    const gpu = await plugin("a", { preStartContainer: () => ({}) });
    expect(await admit(podWith("p"))).toBe("a");
    gpu.kill();
    await clock.advance(0);
    await expect(grant(podWith("p"))).rejects.toThrow("is not running");
  });
});

describe("allocation", () => {
  test("hints and the choice follow the devices' NUMA nodes", async () => {
    const { boot, plugin, gpusOf, devices } = setUp();
    await boot();
    await plugin("aBcd");
    const pod = podWith("p", 2);
    const container = pod.spec.containers[0]!;
    const [best] = devices().hints!([0, 1], pod).get(GPU)!;
    expect(best).toEqual({ nodes: [1], preferred: true });
    devices().reserve!({ pod, container, affinity: best, adopted: false });
    await devices().confirm!(pod, signal);
    expect(await gpusOf(pod)).toBe("cd");
    expect(devices().holdings(pod, container).devices).toContainEqual({ resource: GPU, ids: ["c"], nodes: [1] });
    expect(devices().allocatable!().devices).toHaveLength(3);
  });

  test("whatever a plugin advises, no device is given twice and no pod holds more than it asked for", async () => {
    const container = fc.record({ count: fc.integer({ min: 1, max: 2 }), sidecar: fc.boolean() });
    const shape = fc.record({
      inits: fc.array(container, { maxLength: 3 }),
      mains: fc.array(container, { minLength: 1, maxLength: 2 }),
    });
    const ALL = "abcdefghijklmnopqrstuvwxyz0123";
    const advice = fc.infiniteStream(fc.array(fc.constantFrom(...`${ALL}?`.split("")), { maxLength: 12 }));
    const property = fc.asyncProperty(fc.array(shape, { maxLength: 3 }), advice, async (shapes, advices) => {
      const { boot, plugin, admit } = setUp();
      await boot();
      await plugin(ALL, {
        getPreferredAllocation: () => ({ containerResponses: [{ deviceIDs: advices.next().value }] }),
      });
      const pods = shapes.map(({ inits, mains }, index) =>
        makePod(`p${index}`, {
          initContainers: inits.map(({ count, sidecar }, at) =>
            wanting(count, `i${at}`, sidecar ? { restartPolicy: "Always" } : {}),
          ),
          containers: mains.map(({ count }, at) => wanting(count, `m${at}`)),
        }),
      );
      const given = await Promise.all(pods.map(admit));
      const byPod = given.map((text) => [...new Set(text.replaceAll(" ", ""))]);
      expect(new Set(byPod.flat()).size).toBe(byPod.flat().length);
      for (const [index, pod] of pods.entries()) {
        let [lasting, peak] = ["", 0];
        for (const [at, each] of sizedContainers(pod).entries()) {
          const own = given[index]!.split(" ")[at]!;
          expect(new Set(lasting + own).size).toBe(lasting.length + Number(each.resources!.limits![GPU]));
          peak = Math.max(peak, lasting.length + own.length);
          if (each.name.startsWith("m") || isSidecar(pod, each)) lasting += own;
        }
        expect(byPod[index]).toHaveLength(peak);
      }
    });
    await fc.assert(property, { numRuns: 40 });
  });
});

describe("after a restart", () => {
  async function afterOnePod() {
    const node = setUp();
    const pod = podWith("old");
    await node.boot();
    await node.plugin("ba");
    await node.admit(pod);
    return { ...node, pod, annotations: (await node.grant(pod))!.annotations };
  }

  test("a running pod keeps its devices, with no plugin", async () => {
    const { pod, boot, adopt, gpusOf, shown, devices } = await afterOnePod();
    await boot([found(pod)]);
    adopt(pod);
    expect([await gpusOf(pod), shown(), ...devices().holders()]).toEqual(["b", "0 of 0", "uid-old"]);
  });

  test.each([
    ["abc", "b"],
    ["aBc", "a"],
  ])("a pod that must start anew waits for its plugin, and of %s gets %s", async (letters, expected) => {
    const { pod, woken, boot, plugin, admit } = await afterOnePod();
    await boot();
    expect(await admit(pod)).toBe("WaitingForDevicePlugin");
    await plugin(letters);
    expect([woken.at(-1), await admit(pod)]).toEqual(["uid-old", expected]);
  });

  test.each([true, false])("a torn checkpoint is rebuilt from a container that is alive: %s", async (alive) => {
    const { host, pod, annotations, boot, plugin, admit } = await afterOnePod();
    host.put(CHECKPOINT_PATH, '{"Data":{"Pod');
    await boot([found(pod, annotations, alive), found(podWith("x"), { "io.kubelet-ts.devices": "[{}]" }, false)]);
    await plugin("ba");
    expect(await admit(podWith("new"))).toBe("a");
    expect(host.now.readText(`${CHECKPOINT_PATH}.set-aside`)).toBe('{"Data":{"Pod');
  });

  test("devices that nothing records block their resource, over further restarts, until the pod ends", async () => {
    const { clock, host, events, pod, boot, plugin, admit, adopt, shown, devices } = await afterOnePod();
    host.put(CHECKPOINT_PATH, "");
    for (let restarts = 0; restarts < 2; restarts++) {
      await boot([found(pod)]);
      expect(await admit(podWith("new"))).toBe("WaitingForDevicePlugin");
      await plugin("ab");
      expect(await admit(podWith("new"))).toBe("DevicesUnknown");
      adopt(pod);
      await clock.advance(0);
      expect([await admit(podWith("new")), shown()]).toEqual(["DevicesUnknown", "0 of 2"]);
    }
    expect(events.all[0]).toMatchObject({ about: { name: "old" }, type: "Warning", reason: "DevicesUnknown" });
    devices().release!("uid-old");
    expect([await admit(podWith("new")), shown()]).toEqual(["a", "2 of 2"]);
  });

  test("a container with unknown devices gets known ones when it restarts", async () => {
    const { host, pod, boot, plugin, admit, adopt, gpusOf } = await afterOnePod();
    host.now.remove(CHECKPOINT_PATH);
    await boot([found(pod)]);
    adopt(pod);
    await plugin("ab");
    expect(await admit(podWith("new"))).toBe("DevicesUnknown");
    expect([await gpusOf(pod), await admit(podWith("new"))]).toEqual(["a", "b"]);
  });
});

test("after a torn checkpoint any resource may be a plugin's for five minutes, across a restart too", async () => {
  const { clock, host, boot, admit } = setUp();
  host.put(CHECKPOINT_PATH, '{"Data":{"Pod');
  await boot();
  await boot();
  expect(await admit(podWith("early"))).toBe("WaitingForDevicePlugin");
  await clock.advance(300_000);
  await boot();
  expect(await admit(podWith("late"))).toBe("");
});

test("a torn checkpoint is remembered even if the agent stops before it can write another", async () => {
  const { clock, host, boot, admit } = setUp();
  host.put(CHECKPOINT_PATH, '{"Data":{"Pod');
  host.intercept = (operation) => (operation === "writeAtomic" ? Promise.reject(new Error("ENOSPC")) : undefined);
  await boot();
  expect(host.now.stat(CHECKPOINT_PATH)).toBeUndefined();
  host.intercept = undefined;
  await boot();
  expect(await admit(podWith("early"))).toBe("WaitingForDevicePlugin");
  await clock.advance(300_000);
  await boot();
  expect(await admit(podWith("late"))).toBe("");
});
