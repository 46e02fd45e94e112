import { codeOf, createLimiter, type Clock } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { isDnsLabel, isDnsSubdomain, type PodSourceName } from "@kubelet-ts/kube-model";
import { nameOnNode, parseManifest } from "./manifest.ts";

/** As in the manifest's metadata, so without the node's name. */
export interface ManifestName {
  readonly namespace: string;
  readonly name: string;
}

export type PutOutcome =
  | { readonly kind: "created" | "replaced"; readonly warnings: readonly string[] }
  | { readonly kind: "invalid" | "conflict"; readonly message: string };

/** Manifests that callers hand to the node, one pod each. A change is on disk when its promise resolves. */
export interface ManifestStore {
  list(): Promise<ManifestName[]>;
  get(which: ManifestName): Promise<string | undefined>;
  /** A manifest that is refused leaves the stored one as it is. */
  put(which: ManifestName, text: string, signal: AbortSignal): Promise<PutOutcome>;
  /** False if there was none. */
  delete(which: ManifestName, signal: AbortSignal): Promise<boolean>;
}

export interface ManifestStoreOptions {
  /** The folder that the source's feed follows. */
  dir: string;
  nodeName: string;
  /** The source of the static pod that has this `namespace/name` now. */
  holderOf(key: string): PodSourceName | undefined;
  files: Files;
  clock: Clock;
}

const MAX_MANIFESTS = 256;
/** Neither a namespace nor a name can hold an underscore. */
const FILE_NAME = /^([^_.]+)_([^_]+)\.yaml$/;
const MAX_FILE_NAME_LENGTH = 255;

export function createManifestStore({ dir, nodeName, holderOf, files, clock }: ManifestStoreOptions): ManifestStore {
  const changes = createLimiter({ slots: 1, maxHoldMs: 10_000, clock });

  function pathOf({ namespace, name }: ManifestName): string | undefined {
    const file = `${namespace}_${name}.yaml`;
    const isPossible = isDnsLabel(namespace) && isDnsSubdomain(name) && file.length <= MAX_FILE_NAME_LENGTH;
    return isPossible ? `${dir}/${file}` : undefined;
  }

  async function storedPathOf(which: ManifestName): Promise<string | undefined> {
    const path = pathOf(which);
    return path && (await files.lstat(path)) ? path : undefined;
  }

  async function list(): Promise<ManifestName[]> {
    const entries = await files.list(dir).catch((error: unknown) => {
      if (codeOf(error) === "ENOENT") return [];
      throw error;
    });
    return entries.flatMap((entry) => {
      const [, namespace, name] = FILE_NAME.exec(entry.name) ?? [];
      return namespace && name ? { namespace, name } : [];
    });
  }

  async function put(which: ManifestName, text: string): Promise<PutOutcome> {
    const manifest = parseManifest(text, nodeName, "endpoint");
    if (manifest.kind === "broken") return { kind: "invalid", message: manifest.problems.join("\n") };
    const key = `${which.namespace}/${nameOnNode(which.name, nodeName)}`;
    const described = manifest.pods.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
    const path = pathOf(which);
    if (!path || described.length !== 1 || described[0] !== key) {
      const message = `the manifest must describe the pod ${key} alone, but describes ${described.join(", ") || "none"}`;
      return { kind: "invalid", message };
    }
    const holder = holderOf(key) ?? "endpoint";
    if (holder !== "endpoint") return { kind: "conflict", message: `the pod ${key} comes from the ${holder} source` };
    const isNew = !(await files.lstat(path));
    if (isNew && (await list()).length >= MAX_MANIFESTS) {
      return { kind: "conflict", message: `the limit of ${MAX_MANIFESTS} manifests is reached` };
    }
    await files.makeDir(dir, { mode: 0o700 });
    await files.writeAtomic(path, text);
    return { kind: isNew ? "created" : "replaced", warnings: manifest.notes };
  }

  return {
    list,
    async get(which) {
      const path = await storedPathOf(which);
      return path && files.readText(path);
    },
    put: (which, text, signal) => changes.run(signal, () => put(which, text)),
    delete: (which, signal) =>
      changes.run(signal, async () => {
        const path = await storedPathOf(which);
        if (path) await files.remove(path);
        return path !== undefined;
      }),
  };
}
