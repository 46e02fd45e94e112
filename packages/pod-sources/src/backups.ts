import { posix } from "node:path";

const BACKUP_MARK =
  /~$|^#.*#$|\(\d+\)|(?:^|[-._ ])(?:bak|bk|bkp|backup|old|orig|original|save|saved|prev|copy|tmp|temp|sw[a-p]|rpm(?:new|orig|save)|(?:dpkg|ucf)-[a-z]+)\d*(?:$|[-._ ])/i;
const USUAL_EXTENSION = /\.(?:ya?ml|json|manifest)$/i;

const nameOf = (path: string): string => posix.basename(path);
const stemOf = (path: string): string => posix.parse(path).name;

/** Whether a name is of the kind that editors, package managers and people give to a copy. */
export function looksLikeBackup(path: string): boolean {
  return BACKUP_MARK.test(nameOf(path));
}

/** Whether the names alone make it certain enough: `etcd.yaml.1` and `etcd-old.yaml`, but not `etcd-events.yaml`. */
export function isNamedAsCopyOf(path: string, original: string): boolean {
  if (path === original || looksLikeBackup(original)) return false;
  const words = (name: string): string => `.${name.replaceAll(/[-_ #~]/g, ".")}.`;
  const sharesStem = words(nameOf(path)).includes(words(stemOf(original)));
  // A stray file called `kube` is not the original of `kube-apiserver.yaml`.
  const addsSuffix = path.startsWith(original) && (USUAL_EXTENSION.test(original) || !USUAL_EXTENSION.test(path));
  return addsSuffix || (looksLikeBackup(path) && sharesStem);
}

/** Of the files that describe the same pod, the one that counts. `incumbent` is the one that did so far. */
export function chooseOriginal(paths: readonly string[], incumbent: string | undefined): string | undefined {
  const extendsAnother = (path: string): boolean =>
    paths.some(
      (other) => stemOf(path) !== stemOf(other) && stemOf(path).includes(stemOf(other)) && !looksLikeBackup(other),
    );
  const suspicions = [
    looksLikeBackup,
    (path: string): boolean => !USUAL_EXTENSION.test(path),
    extendsAnother,
    (path: string): boolean => path !== incumbent,
  ];
  let left = paths.toSorted();
  for (const isSuspect of suspicions) if (!left.every(isSuspect)) left = left.filter((path) => !isSuspect(path));
  return left[0];
}
