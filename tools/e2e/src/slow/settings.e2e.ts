import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { configurationReference } from "@kubelet-ts/config";
import { writeConfig } from "@kubelet-ts/dev/cluster";
import { expect, onTestFinished } from "vitest";
import {
  callKubelet,
  capture,
  container,
  currentCluster,
  differs,
  facts,
  idle,
  needsBothKubelets,
  nodeFolder,
  outputsOf,
  readNode,
  run,
  statusOf,
  test,
  until,
} from "../harness/index.ts";

const { goKubelet } = currentCluster().programs;
const HEADER = { apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration" };
const reference = configurationReference();

/** The groups of each match, joined by spaces. */
const found = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, ...groups]) => groups.join(" ").toLowerCase()).sort();

async function configz(): Promise<Record<string, unknown>> {
  const { body } = await until("/configz", () => callKubelet("/configz"));
  return (JSON.parse(body) as { kubeletconfig: Record<string, unknown> }).kubeletconfig;
}

test("the table has every flag and gate of the Go kubelet's --help, and calls none of them removed", async () => {
  const help = await run([goKubelet, "--help"]);
  const theirs = found(help, /^ +(?:-\w, )?--([\w-]+)/gm).filter((flag) => flag !== "help" && flag !== "version");
  expect(theirs.length).toBeGreaterThan(100);
  expect(found(reference, /\| `--([\w-]+)`/g)).toEqual(expect.arrayContaining(theirs));
  expect(found(reference, /\| `--([\w-]+)`.*has removed it/g).filter((flag) => theirs.includes(flag))).toEqual([]);
  expect(found(reference, /^\| `(\w+)` \| (alpha|beta) \| (\w+)/gm)).toEqual(
    found(help, /(\w+)=true\|false \((ALPHA|BETA) - default=(\w+)\)/g),
  );
});

test("the gates that the table calls locked are those that the Go kubelet will not switch", async () => {
  const gates = [...reference.matchAll(/^\| `(\w+)` \| (?:stable|deprecated) \| (\w+)/gm)];
  const featureGates = Object.fromEntries(gates.map(([, name, fallback]) => [name, fallback === "false"]));
  const { stderr } = await capture([
    goKubelet,
    `--config=${writeConfig(`${nodeFolder()}/c`, { ...HEADER, featureGates })}`,
  ]);
  expect(stderr).not.toContain("unrecognized");
  expect(found(reference, /^\| `(\w+)`.*has locked it/gm)).toEqual([
    ...new Set(found(stderr, /cannot set feature gate (\w+)/g)),
  ]);
});

test(
  "both kubelets make the same /configz of a file, its drop-ins and flags",
  needsBothKubelets(),
  async ({ node }) => {
    const folder = nodeFolder();
    writeConfig(`${folder}/10.conf`, { ...HEADER, maxPods: 20, podsPerCore: 40, kubeReserved: { cpu: "10m" } });
    writeConfig(`${folder}/20.conf`, { ...HEADER, maxPods: 30, kubeReserved: { memory: "10Mi" }, eventBurst: 7 });
    const config = { maxPods: 10, userNamespaces: { idsPerPod: 131_072 }, featureGates: { ExecProbeTimeout: false } };
    const flags = [
      `--config-dir=${folder}`,
      "--event-burst=8",
      "--feature-gates=ImageVolume=true",
      "--sync-frequency=2m",
    ];
    await node.swapKubelet("go", { config, flags });
    const theirs = await configz();
    expect(theirs).toMatchObject({ maxPods: 30, eventBurst: 8, kubeReserved: { cpu: "10m", memory: "10Mi" } });
    await node.swapKubelet("ours", { config, flags });
    expect(await configz()).toEqual(theirs);
    await until("the Node to show it", async () => (await readNode()).status?.capacity?.["pods"] === "30");
  },
);

test(
  "an older kubelet's command line starts, with a warning for each flag",
  differs("removed-flags-are-accepted"),
  async ({ ns, node }) => {
    const logged = node.kubelet.log().length;
    await node.restartKubelet({ flags: ["--container-runtime=remote", "--pod-infra-container-image=pause:3.6"] });
    await ns.start("p");
    expect(found(node.kubelet.log().slice(logged), /(--[\w-]+) has no effect/g)).toEqual([
      "--container-runtime",
      "--pod-infra-container-image",
    ]);
  },
);

test("images are pulled through imageServiceEndpoint, and nothing else is sent there", async ({ ns, node }) => {
  const path = `${nodeFolder()}/images.sock`;
  let sent = "";
  const relay = createServer((near) => {
    near.on("data", (bytes: Buffer) => (sent += bytes.toString("latin1")));
    pipeline(near, connect(new URL(facts.runtimeEndpoint).pathname), near, () => {});
  });
  await once(relay.listen(path), "listening");
  onTestFinished(() => void relay.close());
  await node.restartKubelet({ config: { imageServiceEndpoint: `unix://${path}` } });
  const env = [{ name: "ONLY_FOR_THE_RUNTIME", value: "1" }];
  await ns.start("p", { containers: [container(idle, { image: "busybox:2", imagePullPolicy: "Always", env })] });
  expect([sent.includes("busybox:2"), sent.includes("ONLY_FOR_THE_RUNTIME")]).toEqual([true, false]);
});

test("without ExecProbeTimeout, a command that runs out of time does not fail its probe", async ({ ns, node }) => {
  await node.restartKubelet({ config: { featureGates: { ExecProbeTimeout: false } } });
  const livenessProbe = {
    exec: { command: ["sh", "-c", "echo >>/tries; sleep 5"] },
    periodSeconds: 1,
    failureThreshold: 1,
  };
  await ns.start("p", { containers: [container(idle, { livenessProbe })] });
  await until("several probes", async () => Number(await ns.sh("p", "wc -l </tries")) > 6);
  expect(statusOf(await ns.wait("p"))?.restartCount).toBe(0);
});

test(
  "idsPerPod is the size of a pod's user namespace",
  differs("idsperpod-takes-effect"),
  async ({ ns, node, skip }) => {
    skip(!(await readNode()).status?.runtimeHandlers?.some(({ features }) => features?.userNamespaces));
    await node.restartKubelet({ config: { userNamespaces: { idsPerPod: 196_608 } } });
    const { main } = await outputsOf(ns, "p", {
      hostUsers: false,
      containers: [container("xargs </proc/self/uid_map")],
    });
    const [inside, outside = NaN, length] = (main ?? "").split(" ").map(Number);
    expect([inside, outside % 196_608, length]).toEqual([0, 0, 196_608]);
  },
);
