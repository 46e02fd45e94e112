import { mkdir, mkdtemp, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { start, type Started } from "@kubelet-ts/base/testing";
import { systemHost as host } from "@kubelet-ts/host";
import { createLayout, type Pod, type Volume } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { createVolumeManager, type VolumeManager } from "@kubelet-ts/volume-manager";
import { expect, onTestFinished, test } from "vitest";

const { signal } = new AbortController();
const PATIENCE = { timeout: 10_000 };

const VOLUMES: Volume[] = [
  { name: "disk", emptyDir: {} },
  { name: "memory", emptyDir: { medium: "Memory", sizeLimit: "10Mi" } },
  { name: "config", configMap: { name: "config", items: [{ key: "a", path: "deep/a", mode: 0o400 }] } },
  { name: "access", projected: { sources: [{ serviceAccountToken: { path: "token" } }] } },
  { name: "data", persistentVolumeClaim: { claimName: "data" } },
];
const container = makeContainer("main", { volumeMounts: VOLUMES.map(({ name }) => ({ name, mountPath: `/${name}` })) });
const pod: Pod = makePod("web", {
  volumes: VOLUMES,
  containers: [container],
  securityContext: { runAsUser: 1000, fsGroup: 2000 },
});

async function accessOf(path: string): Promise<string> {
  const { mode, uid, gid } = await stat(path);
  return `${(mode & 0o7777).toString(8)} ${uid}:${gid}`;
}

test("volumes are set up, taken over, updated and torn down on a real kernel", async () => {
  const folder = await host.files.realPath(await mkdtemp(`${tmpdir()}/volumes-`));
  const layout = createLayout({ rootDir: `${folder}/agent` });
  const mountsUnder = async (path: string): Promise<string[]> =>
    (await host.mounts.list()).map(({ target }) => target).filter((target) => target.startsWith(`${path}/`));
  await mkdir(`${folder}/disk`);
  await writeFile(`${folder}/disk/file`, "precious");
  let value = "first";

  const boot = (): VolumeManager & Started => {
    const manager = createVolumeManager({
      layout,
      allocatable: () => ({ memory: "1Gi" }),
      objects: {
        configMap: async () => ({ kind: "found", object: { data: { a: value } } }),
        secret: async () => ({ kind: "missing" }),
        token: async () => ({ token: "jwt", refreshAtMs: Date.now() + 3_600_000, expiresAtMs: Infinity }),
      },
      claims: {
        claim: async () => ({ spec: { volumeName: "pv" }, status: { phase: "Bound" } }),
        volume: async () => ({ spec: { claimRef: {}, local: { path: `${folder}/disk` } } }),
        node: () => ({}),
      },
    });
    return { ...manager, ...start(manager) };
  };
  let agent = boot();
  onTestFinished(async () => {
    await agent.stop();
    for (const target of (await mountsUnder(folder)).toReversed()) await host.mounts.unmount(target, { detach: true });
    await host.files.removeTree(folder);
  });
  const pathOf = async (name: string, subPath = ""): Promise<string> =>
    (await agent.mountSource(pod, container, { name, mountPath: `/${name}` }, subPath, signal)).hostPath;

  await expect.poll(() => agent.setUp(pod), PATIENCE).toMatchObject({ kind: "done" });
  const paths = [
    await pathOf("disk"),
    await pathOf("disk", "a/b"),
    await pathOf("memory"),
    await pathOf("config", "deep/a"),
    `${await pathOf("access")}/token`,
    await pathOf("data", "file"),
  ];
  expect(await Promise.all(paths.map(accessOf))).toEqual([
    "2777 0:2000",
    "2777 0:2000",
    "3777 0:2000",
    "440 0:2000",
    "640 1000:2000",
    "664 0:2000",
  ]);
  expect((await host.files.filesystem(await pathOf("memory"))).capacityBytes).toBe(10 * 2 ** 20);
  await symlink(`${folder}/disk`, `${await pathOf("memory")}/out`);
  await expect(pathOf("memory", "out/file")).rejects.toThrow("failed to prepare subPath");
  await expect(pathOf("memory", "out/new")).rejects.toThrow("failed to prepare subPath");

  const before = [await mountsUnder(layout.podsDir), await readdir(await pathOf("config"))];
  await agent.stop();
  agent = boot();
  await expect.poll(() => agent.setUp(pod), PATIENCE).toMatchObject({ kind: "done" });
  await pathOf("disk", "a/b");
  expect([await mountsUnder(layout.podsDir), await readdir(await pathOf("config"))]).toEqual(before);

  value = "second";
  agent.refresh(pod.metadata.uid);
  await expect.poll(async () => readFile(`${await pathOf("config")}/deep/a`, "utf8"), PATIENCE).toBe("second");
  expect(await readFile(await pathOf("config", "deep/a"), "utf8")).toBe("second");

  await expect.poll(() => agent.tearDown(pod.metadata.uid), PATIENCE).toMatchObject({ kind: "done" });
  expect(await mountsUnder(layout.podsDir)).toEqual([]);
  expect(await readdir(layout.podDir(pod.metadata.uid))).toEqual(["plugins"]);
  expect(await readdir(`${folder}/disk`)).toEqual(["file"]);
});
