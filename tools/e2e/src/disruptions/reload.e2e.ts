import { readdirSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import {
  callKubelet,
  container,
  differs,
  facts,
  idle,
  nodeEvents,
  prepareKubelet,
  readNode,
  statusOf,
  test,
  uidOf,
  until,
} from "../harness/index.ts";

async function configz(): Promise<Record<string, unknown>> {
  return (JSON.parse((await callKubelet("/configz")).body) as { kubeletconfig: Record<string, unknown> }).kubeletconfig;
}

async function expectEvent(reason: string, message: RegExp): Promise<void> {
  const isIt = (event: { reason?: string; message?: string }): boolean =>
    event.reason === reason && message.test(event.message ?? "");
  await until(`the event ${reason} ${message}`, async () => (await nodeEvents()).some(isIt));
}

test(
  "SIGHUP applies what is safe, names the rest, and refuses a bad file",
  differs("sighup-reloads-settings"),
  async ({ ns, node }) => {
    const chatter = `(while :; do printf '%02000d\\n' 0; sleep 0.2; done) & ${idle}`;
    const pod = await ns.start("p", { containers: [container(chatter)] });
    const pid = node.kubelet.pid();
    const hangUp = (): void => void process.kill(pid, "SIGHUP");
    const withheldKib = async (): Promise<number> => {
      const { capacity, allocatable } = (await readNode()).status ?? {};
      return Number.parseInt(capacity?.["memory"] ?? "") - Number.parseInt(allocatable?.["memory"] ?? "");
    };

    const safe = { evictionHard: { "memory.available": "200001Ki" }, containerLogMaxSize: "4Ki", registryBurst: 33 };
    const logged = node.kubelet.log().length;
    prepareKubelet({ config: { ...safe, logging: { verbosity: 6 }, maxPods: 7 } });
    hangUp();
    await expectEvent("ConfigReloaded", /now in force: .*containerLogMaxSize.*evictionHard/);
    await expectEvent("ConfigNeedsRestart", /: maxPods$/);
    const inForce = await configz();
    expect(inForce).toMatchObject({ ...safe, logging: { verbosity: 6 }, maxPods: 110 });
    await until("allocatable to follow the threshold", async () => (await withheldKib()) === 200_001);
    await until("a rotation", () => readdirSync(`/var/log/pods/${ns.name}_p_${uidOf(pod)}/main`).length > 1);
    expect(node.kubelet.log().slice(logged)).toContain("API request");

    writeFileSync(facts.kubeletConfig, "registryBurst: [\n");
    hangUp();
    await expectEvent("ConfigRefused", /config\.yaml, line \d/);
    prepareKubelet({ config: { evictionHard: { "imagefs.available": "1Ei" } } });
    hangUp();
    await expectEvent("ConfigRefused", /imagefs\.available is 1Ei, which is more than the machine's/);
    expect(await configz()).toEqual(inForce);
    expect(node.kubelet.pid()).toBe(pid);
    expect(statusOf(await ns.wait("p"))?.containerID).toBe(statusOf(pod)?.containerID);
  },
);
