import { KubeletError } from "@kubelet-ts/base";

/** Both paths must be real ones, with no symlink and no `..` in them. */
export function isBeneath(root: string, path: string): boolean {
  return path === root || path.startsWith(root === "/" ? root : `${root}/`);
}

export function leadsOutside(root: string, relativePath: string): Error {
  return new KubeletError("EXDEV", `${JSON.stringify(relativePath)} leads outside ${root}`);
}

export function segmentsOf(path: string): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}
