import type { PodSpec } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { dnsConfigOf, parseResolvConf, type DnsSources } from "./dns.ts";
import { kernelHostnameOf, podHostsFile } from "./hostname.ts";

const RESOLV_CONF = "# comment\nnameserver 192.0.2.53\nsearch old\nsearch corp. .\noptions ndots:1 edns0\n";
const NODE = { servers: ["192.0.2.53"], searches: ["corp"], options: ["ndots:1", "edns0"] };
const CLUSTER = {
  servers: ["10.96.0.10"],
  searches: ["default.svc.c.local", "svc.c.local", "c.local", "corp"],
  options: ["ndots:5"],
};

function dns(spec: Partial<PodSpec>, sources: Partial<DnsSources> = {}) {
  const warnings: string[] = [];
  const defaults = {
    resolvConf: RESOLV_CONF,
    clusterDns: ["10.96.0.10"],
    clusterDomain: "c.local",
    nodeIps: ["fd00::1"],
  };
  return {
    ...dnsConfigOf(makePod("p", spec), { ...defaults, warn: (reason) => warnings.push(reason), ...sources }),
    warnings,
  };
}

test.each([
  ["ClusterFirst", false, CLUSTER],
  ["ClusterFirst", true, NODE],
  ["ClusterFirstWithHostNet", true, CLUSTER],
  ["Default", false, NODE],
  ["None", false, { servers: [], searches: [], options: [] }],
])("%s with hostNetwork %s", (dnsPolicy, hostNetwork, expected) => {
  expect(dns({ dnsPolicy, hostNetwork })).toEqual({ ...expected, warnings: [] });
});

test("without cluster DNS the node's is used, and without a resolver file the loopback", () => {
  expect(dns({}, { clusterDns: [] })).toEqual({ ...NODE, warnings: ["MissingClusterDNS"] });
  expect(dns({ dnsPolicy: "Default" }, { resolvConf: undefined })).toMatchObject({ servers: ["::1"], searches: ["."] });
});

test("dnsConfig is merged in, and what resolvers would not read is cut with a warning", () => {
  const dnsConfig = {
    nameservers: ["10.96.0.10", "a", "b", "c"],
    options: [{ name: "ndots", value: "2" }, { name: "rotate" }],
  };
  expect(dns({ dnsConfig })).toMatchObject({
    servers: ["10.96.0.10", "a", "b"],
    options: ["ndots:2", "rotate"],
    warnings: ["DNSConfigForming"],
  });
});

test("line endings and indentation do not change what a resolver file says", () => {
  fc.assert(
    fc.property(fc.constantFrom("\n", "\r\n", " \n\n", "\n\t"), (ending) => {
      expect(parseResolvConf(RESOLV_CONF.replaceAll("\n", ending))).toEqual(NODE);
    }),
  );
});

test("a host name is cut to a DNS label, and a full name that is too long is refused", () => {
  expect(kernelHostnameOf(makePod(`${"a".repeat(61)}--b`), "c.local")).toBe("a".repeat(61));
  const spec = { subdomain: "sub", setHostnameAsFQDN: true };
  expect(kernelHostnameOf(makePod("p", spec), "c.local")).toBe("p.sub.default.svc.c.local");
  expect(() => kernelHostnameOf(makePod("p".repeat(50), spec), "c.local")).toThrow("is too long");
});

test("the hosts file names each address of the pod, then its aliases", () => {
  const pod = makePod("p", { subdomain: "sub", hostAliases: [{ ip: "192.0.2.7", hostnames: ["foo", "bar"] }] });
  expect(podHostsFile(pod, ["10.0.0.2"], "c.local").split("\n").slice(-5)).toEqual([
    "10.0.0.2\tp.sub.default.svc.c.local\tp",
    "",
    "# Entries added by HostAliases.",
    "192.0.2.7\tfoo\tbar",
    "",
  ]);
});
