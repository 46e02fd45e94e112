import { randomBytes } from "node:crypto";
import { readdirSync, statfsSync, symlinkSync } from "node:fs";
import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import {
  container,
  currentCluster,
  hasRestarted,
  idle,
  isFinished,
  isReady,
  pushImage,
  run,
  runtimeIds,
  statusOf,
  test,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { deletePods, MIB } from "../harness/pressure.ts";

const IMAGE_DISK = "/var/lib/containerd";
const LINKS = "/var/log/containers";
/** Both kubelets collect containers once a minute, and images at start and then every five. */
const CONTAINER_ROUND = { timeoutMs: 200_000 };
const IMAGE_ROUND = { timeoutMs: 360_000 };

const linksOf = (ns: TestNamespace, pod: string): string[] =>
  readdirSync(LINKS).filter((name) => name.startsWith(`${pod}_${ns.name}_`));

function logsOf(ns: TestNamespace, pod: string): string[] {
  const folder = readdirSync("/var/log/pods").find((name) => name.startsWith(`${ns.name}_${pod}_`));
  return readdirSync(`/var/log/pods/${folder}/main`).toSorted();
}

async function ballastImages(): Promise<string[]> {
  const listed = await run(["ctr", "--namespace=k8s.io", "images", "list", "--quiet"]);
  return [...listed.matchAll(/ballast-(\w+):1$/gm)].map(([, name = ""]) => name).toSorted();
}

test(
  "filling the image disk removes the oldest unused image",
  { timeout: 900_000 * slowness },
  async ({ ns, node }) => {
    const config = { imageGCHighThresholdPercent: 80, imageGCLowThresholdPercent: 78, imageMinimumGCAge: "1ms" };
    const using = (name: string): { containers: ReturnType<typeof container>[] } => ({
      containers: [container(idle, { image: `ballast-${name}:1` })],
    });
    for (const name of ["busy", "old", "recent"]) {
      await pushImage(`ballast-${name}:1`, { files: { "/ballast": randomBytes(8 * MIB).toString("hex") } });
    }
    await node.emptied();
    await Promise.all([node.kubelet.stop(), node.containerd.stop()]);
    await run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", IMAGE_DISK]);
    try {
      await node.startContainerd();
      await node.restartKubelet({ config });
      await ns.start("busy", using("busy"));
      for (const name of ["old", "recent"]) {
        await ns.start(name, using(name));
        await ns.delete(name);
        await until("its container to go", async () => (await runtimeIds(ns, name)).length === 0, CONTAINER_ROUND);
        // A new kubelet notes the images that it finds, which are then older than any that come later.
        if (name !== "old") continue;
        await node.swapKubelet(currentCluster().kubelet.kind === "go" ? "go" : "ours", { config });
      }
      expect(await ballastImages()).toEqual(["busy", "old", "recent"]);

      const { bavail, blocks, bsize } = statfsSync(IMAGE_DISK);
      await run(["fallocate", `--length=${Math.floor(bavail - 0.18 * blocks) * bsize}`, `${IMAGE_DISK}/filler`]);
      // Ours remembers, so a restart can bring its next round on. The Go kubelet would forget which is older.
      if (currentCluster().kubelet.kind !== "go") await node.restartKubelet({ config });
      await until("an image to go", async () => (await ballastImages()).length < 3, IMAGE_ROUND);
      expect(await ns.sh("busy", "echo alive")).toBe("alive");
      expect(await ballastImages()).toEqual(["busy", "recent"]);
    } finally {
      await deletePods(ns);
      await node.emptied();
      await until("the sandboxes to go", async () => (await runtimeIds(ns, "busy")).length === 0, CONTAINER_ROUND);
      await Promise.all([node.kubelet.stop(), node.containerd.stop()]);
      await run(["umount", "--lazy", IMAGE_DISK]);
    }
  },
);

test("earlier instances go with their logs and links, and the previous one stays", async ({ ns, node }) => {
  await node.emptied();
  const script = `echo >>/v/runs; wc -l </v/runs; [ $(wc -l </v/runs) -gt 2 ] || exit 1; ${idle}`;
  await ns.create("p", {
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", emptyDir: {} }],
  });
  await ns.wait("p", (pod) => hasRestarted(2)(pod) && isReady(pod));
  symlinkSync("/var/log/pods/gone/main/0.log", `${LINKS}/gone_${ns.name}_main-${"0".repeat(64)}.log`);
  await until(
    "the first instance to go",
    async () => (await runtimeIds(ns, "p", "main")).length === 2,
    CONTAINER_ROUND,
  );
  await until(
    "the links to go",
    () => linksOf(ns, "p").length === 2 && linksOf(ns, "gone").length === 0,
    CONTAINER_ROUND,
  );
  expect(logsOf(ns, "p")).toEqual(["1.log", "2.log"]);
  expect(await ns.logs("p", { previous: true })).toMatch(/^2\b/);
});

test("above the node's limit, the oldest dead container goes once it has the minimum age", async ({ ns, node }) => {
  await node.emptied();
  await node.restartKubelet({ flags: ["--maximum-dead-containers=1", "--minimum-container-ttl-duration=5s"] });
  for (const name of ["first", "second"]) {
    await ns.create(name, { restartPolicy: "Never", containers: [container(`echo ${name}`)] });
    await ns.wait(name, isFinished);
  }
  await until("the first to go", async () => (await runtimeIds(ns, "first", "main")).length === 0, CONTAINER_ROUND);
  await until("its link to go", () => linksOf(ns, "first").length === 0, CONTAINER_ROUND);
  expect([logsOf(ns, "first"), await ns.logs("second")]).toEqual([[], "second\n"]);
  expect(statusOf(ns.get("first"))?.state?.terminated?.reason).toBe("Completed");
});
