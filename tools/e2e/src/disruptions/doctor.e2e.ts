// Most faults are made where only the doctor sees them: in its flags, or in a mount namespace of its own.
import { once } from "node:events";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import type { KubeletOptions, Outcome } from "@kubelet-ts/dev/cluster";
import { beforeAll, describe, expect, onTestFinished } from "vitest";
import {
  capture,
  currentCluster,
  differs,
  facts,
  nodeFolder,
  prepareKubelet,
  run,
  test,
  until,
} from "../harness/index.ts";
import { controlNode } from "../harness/node.ts";

interface Fault extends KubeletOptions {
  /** A script that runs first, in the doctor's mount namespace. */
  readonly before?: string;
}

function doctor({ before = ":", ...options }: Fault = {}): Promise<Outcome> {
  const [program, ...flags] = prepareKubelet(options, `${nodeFolder()}/config.yaml`);
  const script = `${before}; exec "$@"`;
  return capture([
    "unshare",
    "--mount",
    "--propagation=private",
    "sh",
    "-ec",
    script,
    "sh",
    program,
    "doctor",
    ...flags,
  ]);
}

/** Exactly one check fails, and a fix follows. */
function expectFailure({ exitCode, stdout, stderr }: Outcome, check: string, message: RegExp): void {
  const failures = [...stdout.matchAll(/^FAIL +(\S+) +(.*)\n +Fix: \S/gm)];
  const checks = [...new Set(failures.map(([, name]) => name))];
  expect({ exitCode, stdout, stderr, checks }).toEqual({ exitCode: 1, stdout, stderr: "", checks: [check] });
  expect(failures[0]?.[2]).toMatch(message);
}

function fileWith(text: string): string {
  const path = `${nodeFolder()}/file`;
  writeFileSync(path, text);
  return path;
}

function kubeconfigWith(pattern: RegExp, replacement: string): Fault {
  return {
    flags: [`--kubeconfig=${fileWith(readFileSync(facts.kubeletKubeconfig, "utf8").replace(pattern, replacement))}`],
  };
}

async function takenPort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

async function expiredKubeconfig(): Promise<string> {
  const subject = [`--client-name=system:node:${facts.nodeName}`, "--org=system:nodes"];
  return fileWith(
    await run(["kubeadm", "kubeconfig", "user", ...subject, "--validity-period=1ms", "--config=/run/kubeadm.yaml"]),
  );
}

const faults: [name: string, make: () => Fault | Promise<Fault>, check: string, message: RegExp][] = [
  ["a wrong setting", () => ({ config: { maxPods: "many" } }), "config", /config\.yaml, line \d+: maxPods: "many"/],
  [
    "no runtime",
    () => ({ before: "mount -t tmpfs none /run/containerd" }),
    "runtime",
    /no socket at \/run\/containerd\//,
  ],
  [
    "a missing CNI plugin",
    () => ({ before: `mount --bind ${fileWith("")} ${currentCluster().programs.cniFolder}/portmap` }),
    "cni",
    /plugin portmap is not in/,
  ],
  [
    "swap",
    () => ({
      config: { failSwapOn: true },
      before: `mount --bind ${fileWith("Filename Type Size Used Priority\n/dev/sdz2 partition 1024 0 -2\n")} /proc/swaps`,
    }),
    "swap",
    /\/dev\/sdz2/,
  ],
  [
    "a full disk",
    () => ({ before: "mount -t tmpfs -o size=4k none /var/log/pods; echo >/var/log/pods/full" }),
    "disk",
    /\/var\/log\/pods has 0 B free/,
  ],
  [
    "a port that is taken",
    async () => ({ config: { healthzPort: await takenPort() } }),
    "ports",
    new RegExp(`is taken by .* \\(pid ${process.pid}\\)`),
  ],
  [
    "an expired certificate",
    async () => ({ flags: [`--kubeconfig=${await expiredKubeconfig()}`] }),
    "certificates",
    /client certificate in \/run\/\S+ expired at/,
  ],
  ["no API server", () => kubeconfigWith(/:6443/, ":6444"), "api-server", /:6444 cannot be reached: .*ECONNREFUSED/],
  [
    "another cluster's CA",
    () => kubeconfigWith(/certificate-authority-data: .*/, `certificate-authority: ${facts.pki}/front-proxy-ca.crt`),
    "api-server",
    /certificate of https:\S+ is not trusted/,
  ],
  [
    "a wrong clock",
    () => ({
      before: `export NODE_OPTIONS=--require=${fileWith("const { now } = Date; Date.now = () => now() + 7_230_000;")}`,
    }),
    "clock",
    /is 2h0m\d+s ahead/,
  ],
];

describe("kubelet doctor", differs("the-doctor-checks-a-node"), () => {
  beforeAll(() => controlNode().emptied());

  for (const [name, make, check, message] of faults) {
    test(`names ${name}`, async () => expectFailure(await doctor(await make()), check, message));
  }

  test("names a cgroup driver that is not the runtime's", async () => {
    const actual = currentCluster().cgroupDriver;
    const { stdout } = await doctor({ config: { cgroupDriver: actual === "systemd" ? "cgroupfs" : "systemd" } });
    expect(stdout).toMatch(
      new RegExp(`^(WARN|FAIL) +cgroups +cgroupDriver is \\w+, but containerd \\S+ uses ${actual}`, "m"),
    );
  });

  test("makes no file where the agent would", async () => {
    const root = nodeFolder();
    const flags = [`--root-dir=${root}/root`, `--cert-dir=${root}/pki`, `--kubeconfig=${root}/kubelet.conf`];
    const bootstrap = ["--rotate-certificates", `--bootstrap-kubeconfig=${facts.kubeletKubeconfig}`];
    const staticPodPath = fileWith(
      JSON.stringify({
        apiVersion: "v1",
        kind: "Pod",
        metadata: { name: "p" },
        spec: { containers: [{ name: "c", image: facts.image }] },
      }),
    );
    const { exitCode, stdout } = await doctor({ flags: [...flags, ...bootstrap], config: { staticPodPath } });
    expect({ exitCode, stdout }).toEqual({
      exitCode: 0,
      stdout: expect.stringMatching(/1 static pod[^]*accepts the bootstrap/),
    });
    expect(await run(["find", root, "-mindepth", "1"])).toBe("");
  });

  test("foresees what a live swap does, and names a missing CNI configuration", async ({ ns, node }) => {
    const { program } = currentCluster().kubelet;
    const manifests: Record<string, string> = {};
    const startStatic = async (name: string): Promise<void> => {
      manifests[name] = ns.writeManifest(`${name}.json`, ns.manifest(name));
      await ns.wait(`${name}-${facts.nodeName}`);
    };
    await node.swapKubelet("go");
    await Promise.all([ns.start("p"), startStatic("kept"), startStatic("touched")]);
    const healthy = await capture([program, "doctor"]);
    expect(healthy.stdout).toContain(`running kubelet (pid ${node.kubelet.pid()})`);
    expect(healthy.stdout).toMatch(/take over 3 pods and restart none\n.*take over 3 pods[^]*\n0 failures/);
    expect(healthy.exitCode).toBe(0);
    expectFailure(await doctor({ flags: [`--root-dir=${nodeFolder()}`] }), "swap-to-ts", /has no folder for /);

    const uidOfStatic = (name: string): string | undefined =>
      ns.get(`${name}-${facts.nodeName}`)?.metadata?.annotations?.["kubernetes.io/config.mirror"];
    const [kept, touched] = [uidOfStatic("kept"), uidOfStatic("touched")];
    utimesSync(manifests["touched"] ?? "", new Date(), new Date());
    expectFailure(await doctor(), "swap-to-ts", /\/touched-dev would restart/);

    await node.swapKubelet("ours");
    await until("the foreseen restart", () => ![undefined, touched].includes(uidOfStatic("touched")));
    await ns.wait(`touched-${facts.nodeName}`);
    expect(uidOfStatic("kept")).toBe(kept);
    const back = await capture([program, "doctor"]);
    expect(back.stdout.match(/^WARN +swap-to-go.*/gm)).toEqual([
      expect.stringMatching(/touched-dev would restart once/),
    ]);
    expect(back.exitCode).toBe(0);

    node.removeCniConfig();
    expectFailure(await doctor(), "cni", /no network config found in \/etc\/cni\/net\.d/);
  });
});
