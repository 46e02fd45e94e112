import { readdirSync } from "node:fs";
import type { KubeletOptions } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { capture, currentCluster, differs, nodeFolder, prepareKubelet, run, test } from "../harness/index.ts";

/** Starts a second kubelet, which must fail before it writes to its folder. Returns what it said. */
async function refusal(options: KubeletOptions, wrapper: string[] = []): Promise<string> {
  const root = nodeFolder();
  const flags = [`--root-dir=${root}`, `--cert-dir=${root}/pki`, ...(options.flags ?? [])];
  const command = prepareKubelet({ ...options, flags }, `${nodeFolder()}/config.yaml`);
  const { exitCode, stdout, stderr } = await capture(["timeout", "100", ...wrapper, ...command]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr });
  expect(readdirSync(root)).toEqual([]);
  return stdout + stderr;
}

test("--version names Kubernetes 1.34.3", async () => {
  const { kind, program } = currentCluster().kubelet;
  const version = kind === "ts" ? /^Kubernetes v1\.34\.3\+ts\.\d+\.\d+\.\d+\n$/ : /^Kubernetes v1\.34\.3/;
  expect(await run([program, "--version"])).toMatch(version);
});

test("--help lists the flags", async () => {
  const help = await run([currentCluster().kubelet.program, "--help"]);
  for (const flag of ["--config", "--kubeconfig", "--node-ip", "--pod-manifest-path"]) expect(help).toContain(flag);
});

const mistakes: { name: string; options: KubeletOptions; mentions: string[] }[] = [
  { name: "an unknown flag", options: { flags: ["--no-such-flag"] }, mentions: ["--no-such-flag"] },
  { name: "a flag of the wrong type", options: { flags: ["--max-pods=many"] }, mentions: ["--max-pods", "many"] },
  {
    name: "an unknown feature gate",
    options: { flags: ["--feature-gates=NoSuchGate=true"] },
    mentions: ["NoSuchGate"],
  },
  {
    name: "a value out of range",
    options: { config: { healthzPort: 70_000 } },
    mentions: ["healthzPort", "70000", "65535"],
  },
  {
    name: "a value that is not a choice",
    options: { config: { hairpinMode: "odd" } },
    mentions: ["odd", "hairpin-veth"],
  },
  {
    name: "a missing configuration file",
    options: { flags: ["--config=/run/absent.yaml"] },
    mentions: ["/run/absent.yaml"],
  },
];

for (const { name, options, mentions } of mistakes) {
  test(`${name} stops the kubelet before it touches anything`, async () => {
    const said = await refusal(options);
    for (const word of mentions) expect(said).toContain(word);
  });
}

test("without root the kubelet stops and says so", differs("running-without-root-is-refused"), async () => {
  // In a user namespace it is nobody, yet can still read a checkout that is closed to other users.
  expect(await refusal({}, ["unshare", "--map-user=65534", "--map-group=65534"])).toMatch(/\broot\b/);
});
