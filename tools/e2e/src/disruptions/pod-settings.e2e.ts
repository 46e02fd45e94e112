import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { startApiRelay } from "../harness/api-relay.ts";
import {
  container,
  core,
  facts,
  folderOf,
  idle,
  nodeFolder,
  outputsOf,
  readNode,
  run,
  test,
  until,
} from "../harness/index.ts";

test("seccompDefault, allowedUnsafeSysctls and resolvConf reach the pods", async ({ ns, node }) => {
  const resolvConf = `${nodeFolder()}/resolv.conf`;
  writeFileSync(resolvConf, "# comment\r\nnameserver 192.0.2.53\r\nsearch corp.example.\r\noptions rotate\r\n");
  const config = { seccompDefault: true, allowedUnsafeSysctls: ["kernel.msg*"], resolvConf, clusterDNS: [] };
  await node.restartKubelet({ config });
  const seccomp = "awk '/^Seccomp:/ {print $2}' /proc/self/status";
  const outputs = await outputsOf(ns, "p", {
    securityContext: { sysctls: [{ name: "kernel.msgmax", value: "4321" }] },
    containers: [
      container(`${seccomp}; cat /proc/sys/kernel/msgmax /etc/resolv.conf`),
      container(seccomp, { name: "exempt", securityContext: { seccompProfile: { type: "Unconfined" } } }),
    ],
  });
  expect(outputs).toEqual({ main: "2\n4321\nsearch corp.example\nnameserver 192.0.2.53\noptions rotate", exempt: "0" });
  await ns.event("p", "MissingClusterDNS", /Falling back to "Default" policy/);
});

test("on a dual-stack node a pod has both addresses, in the order of the node's", async ({ ns, node }) => {
  const nodeIpv6 = "fd00:200::1";
  const cni = JSON.parse(readFileSync(facts.cniConfig, "utf8")) as { plugins: [{ ipam: object }] };
  cni.plugins[0].ipam = { type: "host-local", ranges: [[{ subnet: facts.podCidr }], [{ subnet: "fd00:201::/64" }]] };
  writeFileSync(facts.cniConfig, JSON.stringify(cni));
  await run(["ip", "address", "replace", `${nodeIpv6}/64`, "dev", "eth0", "nodad"]);
  try {
    await node.restartKubelet({ flags: [`--node-ip=${nodeIpv6},${facts.nodeIp}`] });
    const listed = async (): Promise<string | undefined> => (await readNode()).status?.addresses?.[0]?.address;
    await until("the Node's new addresses", async () => (await listed()) === nodeIpv6);

    const env = ["podIP", "podIPs", "hostIP", "hostIPs"].map((name) => ({
      name,
      valueFrom: { fieldRef: { fieldPath: `status.${name}` } },
    }));
    const script = `echo $podIP $podIPs $hostIP $hostIPs; awk '$2 == "own" {print $1}' /etc/hosts; ${idle}`;
    const containers = [container(script, { env })];
    const [own, host] = await Promise.all([
      ns.start("own", { containers }),
      ns.start("host", { containers, hostNetwork: true }),
    ]);
    const hostIPs = [{ ip: nodeIpv6 }, { ip: facts.nodeIp }];
    const [ipv6, ipv4] = own.status?.podIPs?.map(({ ip }) => ip) ?? [];
    expect([ipv6, ipv4]).toEqual([expect.stringMatching(/^fd00:201::/), expect.stringMatching(/^10\.201\./)]);
    expect(own.status).toMatchObject({ podIP: ipv6, hostIP: nodeIpv6, hostIPs });
    expect(host.status).toMatchObject({ podIP: nodeIpv6, podIPs: hostIPs, hostIPs });

    const ofNode = `${nodeIpv6} ${nodeIpv6},${facts.nodeIp}`;
    const soon = { timeout: 30_000, interval: 500 };
    await expect.poll(() => ns.logs("own"), soon).toBe(`${ipv6} ${ipv6},${ipv4} ${ofNode}\n${ipv4}\n${ipv6}\n`);
    await expect.poll(() => ns.logs("host"), soon).toBe(`${ofNode} ${ofNode}\n`);
  } finally {
    node.writeCniConfig();
    await run(["ip", "address", "delete", `${nodeIpv6}/64`, "dev", "eth0"]);
  }
});

test("a token is replaced before it expires, and an object has one watch unless it is immutable", async ({
  ns,
  node,
}) => {
  const relay = await startApiRelay({ tokenSeconds: 30 });
  await node.restartKubelet(relay.kubeletOptions);
  const namespace = ns.name;
  await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "shared" } } });
  await core.createNamespacedSecret({ namespace, body: { metadata: { name: "frozen" }, immutable: true } });
  const volumes = [
    { name: "shared", configMap: { name: "shared" } },
    { name: "frozen", secret: { secretName: "frozen" } },
    { name: "token", projected: { sources: [{ serviceAccountToken: { path: "token" } }] } },
  ];
  const main = container(idle, {
    volumeMounts: volumes.map(({ name }) => ({ name, mountPath: `/${name}` })),
    envFrom: [{ configMapRef: { name: "shared" } }],
  });
  const [pod] = await Promise.all([
    ns.start("a", { volumes, containers: [main] }),
    ns.start("b", { volumes, containers: [main] }),
  ]);

  const token = (): string => readFileSync(`${folderOf(pod)}/volumes/kubernetes.io~projected/token/token`, "utf8");
  const first = token();
  await ns.nudging(
    "a",
    until("a new token", () => token() !== first),
  );

  const watchesOf = (name: string): string[] => relay.watches().filter((url) => url.includes(`metadata.name=${name}`));
  await until("one watch", () => watchesOf("shared").length === 1);
  expect(watchesOf("frozen")).toEqual([]);
  for (const name of ["a", "b"]) await ns.delete(name);
  await until("the watch to end with its pods", () => watchesOf("shared").length === 0);
});
