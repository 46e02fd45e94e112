import { existsSync } from "node:fs";
import type { V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import { startDevicePlugin } from "../harness/device-plugin.ts";
import { claiming, startDraDriver } from "../harness/dra-driver.ts";
import { folderOf, isFinished, isReady, needsBothKubelets, statusOf, test, until } from "../harness/index.ts";
import {
  askPodResources,
  changingPolicies,
  onlineCpus,
  placed,
  placesOf,
  STATIC_POLICIES,
  untilOnCpus,
} from "../harness/placement.ts";

test(
  "from the Go kubelet to ours and back, pods keep their CPUs, devices and claims, and each frees the other's",
  { ...needsBothKubelets(), timeout: 900_000 },
  ({ ns, node, onTestFinished }) =>
    changingPolicies(node, async () => {
      const settings = { config: STATIC_POLICIES };
      const logFrom = node.kubelet.log().length;
      await node.swapKubelet("go", settings);
      const plugin = await startDevicePlugin(ns.name, onTestFinished, { ids: ["a", "b"], advises: true });
      const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
      const exclusive = onlineCpus().slice(1);

      function equipped(claim: string, cpus = 0): Partial<V1PodSpec> {
        const limits = { [plugin.resource]: "1", ...(cpus > 0 && { cpu: String(cpus), memory: "64Mi" }) };
        const main = { ...placed(), resources: { limits, claims: [{ name: "it" }] } };
        return { ...claiming(claim), containers: [main] };
      }

      /** The answer to a change shows that this kubelet has had its chance to restart something. */
      async function stateOf(name: string): Promise<unknown> {
        const activeDeadlineSeconds = (ns.get(name)?.spec?.activeDeadlineSeconds ?? 100_000) - 1;
        await ns.kubectl("patch", "pod", name, `--patch=${JSON.stringify({ spec: { activeDeadlineSeconds } })}`);
        const pod = await ns.wait(name, (each) => {
          const isSeen = each.status?.observedGeneration === each.metadata?.generation;
          return each.spec?.activeDeadlineSeconds === activeDeadlineSeconds && isSeen && isReady(each);
        });
        const { podResources } = await askPodResources((api) => api.get({ podName: name, podNamespace: ns.name }));
        const held = podResources?.containers;
        // For each device of a claim, the Go kubelet also lists the CDI devices of those before it.
        const claimed = held?.flatMap((each) => each.dynamicResources.flatMap((claim) => claim.claimResources));
        for (const device of claimed ?? []) device.cdiDevices = device.cdiDevices.slice(-1);
        return { id: statusOf(pod)?.containerID, places: await placesOf(ns, name), held };
      }

      async function remove(name: string): Promise<void> {
        const folder = folderOf(await ns.wait(name));
        await ns.delete(name);
        await ns.gone(name);
        await until(`the folder of ${name} to go`, () => !existsSync(folder));
      }

      async function swap(to: "go" | "ours"): Promise<void> {
        const registrations = plugin.registrations();
        await node.swapKubelet(to, settings);
        await until("the plugin to register again", () => plugin.registrations() > registrations);
        await plugin.shows(2);
        await ns.create(`late-${to}`, { containers: [placed("1")] });
        expect((await ns.wait(`late-${to}`, isFinished)).status?.message).toContain("requested=1, available=0");
      }

      await ns.start("kept", equipped("one", exclusive.length));
      await ns.start("from-go", equipped("two"));
      const underGo = [await stateOf("kept"), await stateOf("from-go")];
      expect(underGo[0]).toMatchObject({
        places: [{ cpus: exclusive }],
        held: [{ devices: [{ deviceIds: ["b"] }], dynamicResources: [{ claimName: "one" }] }],
      });

      await swap("ours");
      expect([await stateOf("kept"), await stateOf("from-go")]).toEqual(underGo);
      await remove("from-go");
      await ns.start("from-ours", equipped("two"));
      const underOurs = await stateOf("from-ours");

      await swap("go");
      expect([await stateOf("kept"), await stateOf("from-ours")]).toEqual([underGo[0], underOurs]);
      await remove("from-ours");
      await remove("kept");
      await ns.start("last", { containers: [placed(undefined, "", { resources: plugin.container(2).resources })] });
      await untilOnCpus(ns, "last", onlineCpus());

      expect(plugin.calls).toEqual(["Allocate b", "Allocate a", "Allocate a", "Allocate a,b"]);
      const unprepared = driver.calls.filter((call) => call.startsWith("unprepare"));
      expect(unprepared).toEqual(["unprepare two", "unprepare two", "unprepare one"]);
      expect(node.kubelet.log().slice(logFrom)).not.toContain(".set-aside");
      await remove("last");
    }),
);
