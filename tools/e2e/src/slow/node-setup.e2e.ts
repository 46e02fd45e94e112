import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { capture, nodeFolder, prepareKubelet, run, test, until } from "../harness/index.ts";

/** The file that the cluster has mounted over the machine's own setting. */
const PANIC = "/run/sysctl/kernel/panic";

const CANARIES = ["filter", "mangle", "nat"].map((table) => `${table} -N KUBE-KUBELET-CANARY`);
const EVERY_FAMILY = [...CANARIES, "mangle -N KUBE-IPTABLES-HINT"];
const IPV4_ONLY = [
  "filter -N KUBE-FIREWALL",
  "filter -A INPUT -j KUBE-FIREWALL",
  "filter -A OUTPUT -j KUBE-FIREWALL",
  'filter -A KUBE-FIREWALL ! -s 127.0.0.0/8 -d 127.0.0.0/8 -m comment --comment "block incoming localnet connections" ' +
    "-m conntrack ! --ctstate RELATED,ESTABLISHED,DNAT -j DROP",
];
const EXPECTED = [
  ...[...EVERY_FAMILY, ...IPV4_ONLY].map((line) => `iptables ${line}`),
  ...EVERY_FAMILY.map((line) => `ip6tables ${line}`),
].toSorted();

/** Each as its program, its table, and the line of `-S`. */
async function kubeletRules(): Promise<string[]> {
  const rules: string[] = [];
  for (const program of ["iptables", "ip6tables"]) {
    for (const table of ["filter", "mangle", "nat"]) {
      const lines = (await run([program, "-w", "-t", table, "-S"])).split("\n");
      rules.push(...lines.filter((line) => line.includes("KUBE-")).map((line) => `${program} ${table} ${line}`));
    }
  }
  return rules.toSorted();
}

/** As a firewall's reload would, in the cluster's own network namespace. */
async function flush(): Promise<void> {
  for (const chain of ["INPUT", "OUTPUT"]) await capture(["iptables", "-w", "-D", chain, "-j", "KUBE-FIREWALL"]);
  for (const rule of await kubeletRules()) {
    const [program = "", table = "", verb, chain = ""] = rule.split(" ");
    if (verb === "-N") for (const step of ["-F", "-X"]) await run([program, "-w", "-t", table, step, chain]);
  }
}

async function expectChains(): Promise<void> {
  await until("the chains", async () => (await kubeletRules()).length >= EXPECTED.length, {
    timeoutMs: 200_000,
    intervalMs: 1000,
  });
  expect(await kubeletRules()).toEqual(EXPECTED);
}

test("the iptables chains are made if asked for, and again after a flush", async ({ node }) => {
  await node.kubelet.stop();
  await flush();
  await node.restartKubelet({ config: { makeIPTablesUtilChains: false } });
  expect(await kubeletRules()).toEqual([]);
  await node.restartKubelet();
  await expectChains();
  await flush();
  await expectChains();
});

test(
  "a kernel setting is corrected, or with protectKernelDefaults is named",
  { skip: !existsSync(PANIC) },
  async ({ node }) => {
    onTestFinished(() => writeFileSync(PANIC, "10\n"));
    await node.kubelet.stop();
    writeFileSync(PANIC, "3\n");
    const command = prepareKubelet({ config: { protectKernelDefaults: true } }, `${nodeFolder()}/config.yaml`);
    const { exitCode, stderr } = await capture(["timeout", "100", ...command]);
    expect(stderr).toMatch(/kernel[./]panic\b.*\b3\b/);
    expect([exitCode, readFileSync(PANIC, "utf8")]).toEqual([1, "3\n"]);

    await node.restartKubelet();
    await until("the setting to be corrected", () => Number(readFileSync(PANIC, "utf8")) === 10);
  },
);

test("a new root folder has what storage drivers mount, before any pod has run", async ({ node }) => {
  const root = `${nodeFolder()}/root`;
  await node.restartKubelet({ flags: [`--root-dir=${root}`] });
  const names = ["checkpoints", "plugins", "plugins_registry", "pod-resources", "pods"];
  await until("the folders", () => names.every((name) => existsSync(`${root}/${name}`)));
  expect(names.map((name) => statSync(`${root}/${name}`).mode & 0o777)).toEqual([0o700, 0o750, 0o750, 0o750, 0o750]);
});
