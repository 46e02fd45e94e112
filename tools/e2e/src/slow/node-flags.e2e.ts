import type { V1Node } from "@kubernetes/client-node";
import { expect } from "vitest";
import { allow, core, facts, readNode, run, strategicMerge, test as base, until } from "../harness/index.ts";

const name = facts.nodeName;
const hostname = { type: "Hostname", address: name };
const internal = (address: string): object => ({ type: "InternalIP", address });
const PROVIDED_IP = "alpha.kubernetes.io/provided-node-ip";
const CLOUD_TAINT = { key: "node.cloudprovider.kubernetes.io/uninitialized", value: "true", effect: "NoSchedule" };

/** Marks the Node as lost, and gives it once the kubelet has written its status again. */
async function nextStatus(): Promise<V1Node> {
  const conditions = [{ type: "Ready", status: "Unknown" }];
  await until("the Node", () => core.patchNodeStatus({ name, body: { status: { conditions } } }, strategicMerge));
  return until("the Node to be Ready", async () => {
    const node = await readNode();
    return node.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") && node;
  });
}

/** Each scenario begins and ends with no Node. `start` restarts the kubelet, and gives the Node that it reports. */
const test = base.extend<{ start: (...flags: string[]) => Promise<V1Node> }>({
  async start({ node }, use) {
    async function unregister(): Promise<void> {
      await node.kubelet.stop();
      await core.deleteNode({ name }).catch(allow(404));
    }
    await unregister();
    await use(async (...flags) => {
      await node.restartKubelet({ config: { nodeStatusUpdateFrequency: "1s" }, flags });
      return nextStatus();
    });
    await unregister();
  },
});

test("an external cloud provider gets a tainted Node, and its work is left alone", async ({ ns, start }) => {
  const registered = await start("--cloud-provider=external");
  expect(registered.spec?.taints).toContainEqual(CLOUD_TAINT);
  expect(registered.metadata?.annotations?.[PROVIDED_IP]).toBe(facts.nodeIp);
  expect(registered.status?.addresses).toEqual([internal(facts.nodeIp), hostname]);

  const addresses = [internal("10.9.9.9"), { type: "ExternalIP", address: "192.0.2.1" }, hostname];
  await core.patchNode({ name, body: { spec: { taints: null, providerID: "cloud://1" } } }, strategicMerge);
  await core.patchNodeStatus(
    { name, body: { status: { addresses: [...addresses, { $patch: "replace" }] } } },
    strategicMerge,
  );
  expect((await nextStatus()).status?.addresses).toEqual(addresses);
  const restarted = await start("--cloud-provider=external");
  expect(restarted).toMatchObject({ spec: { providerID: "cloud://1" }, status: { addresses } });
  expect(restarted.spec?.taints ?? []).not.toContainEqual(CLOUD_TAINT);
  expect((await ns.start("p")).status?.hostIP).toBe("10.9.9.9");
  await ns.delete("p");
  await ns.gone("p");

  const withoutCloud = await start();
  expect(withoutCloud.metadata?.annotations?.[PROVIDED_IP]).toBeUndefined();
  expect(withoutCloud.status?.addresses).toEqual([internal(facts.nodeIp), hostname]);
});

test("without --node-ip, an external cloud provider is left to find every IP address", async ({ start }) => {
  const { metadata, status } = await start("--cloud-provider=external", "--node-ip=");
  expect([metadata?.annotations?.[PROVIDED_IP], status?.addresses]).toEqual([undefined, [hostname]]);
});

test("--node-ip chooses the addresses and their order, or only the family", async ({ start }) => {
  const more = ["10.200.0.7", "fd00::7"];
  for (const ip of more) await run(["ip", "address", "add", ip, "dev", "eth0"]);
  try {
    for (const [flag, ips] of [
      ["fd00:0::7,10.200.0.7", more.toReversed()],
      ["0.0.0.0", [facts.nodeIp]],
    ] as const) {
      expect((await start(`--node-ip=${flag}`)).status?.addresses).toEqual([...ips.map(internal), hostname]);
    }
  } finally {
    for (const ip of more) await run(["ip", "address", "delete", ip, "dev", "eth0"]);
  }
});

test("the provider ID, labels and taints are set at registration, and later only well-known labels", async ({
  start,
}) => {
  const flagsFor = (value: string): string[] => [
    `--provider-id=cloud://${value}`,
    `--node-labels=example.com/rack=${value},topology.kubernetes.io/zone=${value}`,
    `--register-with-taints=example.com/t=${value}:PreferNoSchedule`,
  ];
  for (const value of ["first", "second"]) {
    const { metadata, spec } = await start(...flagsFor(value));
    expect(spec?.providerID).toBe("cloud://first");
    expect(metadata?.labels).toMatchObject({ "example.com/rack": "first", "topology.kubernetes.io/zone": value });
    expect(spec?.taints?.filter(({ key }) => key === "example.com/t")).toMatchObject([{ value: "first" }]);
  }
});
