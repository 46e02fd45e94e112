import { expect } from "vitest";
import { container, facts, idle, outputsOf, serve, test, until } from "../harness/index.ts";

const hostAliases = [
  { ip: "192.0.2.7", hostnames: ["one", "two.example"] },
  { ip: "2001:db8::7", hostnames: ["six"] },
];
const aliasLines = "\n# Entries added by HostAliases.\n192.0.2.7\tone\ttwo.example\n2001:db8::7\tsix";

test("a hostPort leads from the node to the pod, on its hostIP and protocol alone", async ({ ns }) => {
  const ports = [
    { containerPort: 80, hostPort: 18_080 },
    { containerPort: 80, hostPort: 18_081, hostIP: facts.nodeIp },
    { containerPort: 80, hostPort: 18_082, protocol: "UDP" },
  ];
  await ns.start("p", { containers: [container(serve, { ports })] });
  const page = async (address: string): Promise<string> =>
    (await fetch(`http://${address}/`, { signal: AbortSignal.timeout(10_000) })).text();
  for (const address of [`${facts.nodeIp}:18080`, "127.0.0.1:18080", `${facts.nodeIp}:18081`]) {
    expect(await until(`the page at ${address}`, () => page(address))).toBe("ok\n");
  }
  await expect(page("127.0.0.1:18081")).rejects.toThrow("fetch failed");
  await expect(page(`${facts.nodeIp}:18082`)).rejects.toThrow("fetch failed");
});

test("hostname, subdomain and hostAliases make the managed hosts file", async ({ ns }) => {
  // One container, since the Go kubelet rewrites the file in place for each that it starts.
  const containers = [container("hostname; hostname -i; cat /etc/hosts")];
  const { main } = await outputsOf(ns, "p", { hostname: "web", subdomain: "shop", hostAliases, containers });
  const [hostname, ip, ...hosts] = main?.split("\n") ?? [];
  expect(hostname).toBe("web");
  expect(hosts).toEqual([
    "# Kubernetes-managed hosts file.",
    "127.0.0.1\tlocalhost",
    "::1\tlocalhost ip6-localhost ip6-loopback",
    "fe00::0\tip6-localnet",
    "fe00::0\tip6-mcastprefix",
    "fe00::1\tip6-allnodes",
    "fe00::2\tip6-allrouters",
    `${ip}\tweb.shop.${ns.name}.svc.cluster.local\tweb`,
    ...aliasLines.split("\n"),
  ]);
});

test("a host-network pod gets the node's hosts file with its aliases, unless it mounts its own", async ({ ns }) => {
  const volumeMounts = [{ name: "v", mountPath: "/etc/hosts", subPath: "name" }];
  const volumes = [{ name: "v", downwardAPI: { items: [{ path: "name", fieldRef: { fieldPath: "metadata.name" } }] } }];
  const containers = [container("cat /etc/hosts"), container("cat /etc/hosts", { name: "own", volumeMounts })];
  expect(await outputsOf(ns, "p", { hostNetwork: true, hostAliases, containers, volumes })).toEqual({
    main: `# Kubernetes-managed hosts file (host network).\n127.0.0.1 localhost\n${facts.nodeIp} dev\n${aliasLines}`,
    own: "p",
  });
});

test("setHostnameAsFQDN gives the full name, and fails the sandbox when that is too long", async ({ ns }) => {
  const spec = { setHostnameAsFQDN: true, subdomain: "shop", containers: [container("hostname")] };
  await ns.create("long", { ...spec, hostname: "x".repeat(40) });
  expect(await outputsOf(ns, "p", spec)).toEqual({ main: `p.shop.${ns.name}.svc.cluster.local` });
  await ns.event("long", "FailedCreatePodSandBox", /FQDN x+\.shop\.\S+ is too long \(64 characters is the max/);
});

test("a pod's name is cut to a hostname of 63 characters that ends in no dash", async ({ ns }) => {
  const name = `${"x".repeat(61)}--tail`;
  expect(await outputsOf(ns, name, { containers: [container("hostname")] })).toEqual({ main: "x".repeat(61) });
});

test("each DNS policy gives its resolv.conf, with dnsConfig on top", async ({ ns }) => {
  const dnsConfig = {
    nameservers: ["192.0.2.53"],
    searches: ["example.com"],
    options: [{ name: "ndots", value: "2" }, { name: "edns0" }],
  };
  const specs = [
    { dnsPolicy: "ClusterFirst", dnsConfig },
    { dnsPolicy: "ClusterFirst", hostNetwork: true },
    { dnsPolicy: "ClusterFirstWithHostNet", hostNetwork: true },
    { dnsPolicy: "Default" },
    { dnsPolicy: "None", dnsConfig },
  ];
  const containers = [container("cat /etc/resolv.conf")];
  const outputs = await Promise.all(specs.map((spec, index) => outputsOf(ns, `p${index}`, { ...spec, containers })));
  // The Go kubelet lists options in no fixed order.
  const files = outputs.map(({ main }) => main?.replace("edns0 ndots:2", "ndots:2 edns0"));
  const search = `search ${ns.name}.svc.cluster.local svc.cluster.local cluster.local`;
  expect(files).toEqual([
    `${search} example.com\nnameserver 10.96.0.10\nnameserver 192.0.2.53\noptions ndots:2 edns0`,
    "nameserver 127.0.0.1",
    `${search}\nnameserver 10.96.0.10\noptions ndots:5`,
    "nameserver 127.0.0.1",
    "search example.com\nnameserver 192.0.2.53\noptions ndots:2 edns0",
  ]);
});

test("a fourth name server is left out, with a DNSConfigForming event", async ({ ns }) => {
  const dnsConfig = { nameservers: ["192.0.2.1", "192.0.2.2", "192.0.2.3"] };
  await ns.create("p", { dnsConfig, containers: [container(idle)] });
  await ns.event("p", "DNSConfigForming", /the applied nameserver line is: 10.96.0.10 192.0.2.1 192.0.2.2$/);
});
