import type { Host } from "@kubelet-ts/host";

/** Mount propagation between a container and a volume needs the volume to lie on a shared mount. */
export async function shareMountsUnder({ files, mounts }: Host, folder: string): Promise<void> {
  await files.makeDir(folder, { mode: 0o750 });
  const path = await files.realPath(folder);
  const holders = (await mounts.list()).filter(({ target }) => target === "/" || `${path}/`.startsWith(`${target}/`));
  const holder = holders.toSorted((a, b) => a.target.length - b.target.length).at(-1);
  if (holder?.shared) return;
  if (holder?.target !== path) await mounts.bind({ source: path, target: path, recursive: true });
  await mounts.makeShared(path);
}
