import { createHash } from "node:crypto";
import { clone, create } from "@bufbuild/protobuf";
import { sleep, type Clock } from "@kubelet-ts/base";
import { ImageSchema, type AuthConfig, type Image } from "../api.ts";
import { CriError } from "../errors.ts";

export interface FakeImage {
  /** References with equal content are one image. The default is the reference itself. */
  readonly content?: string;
  /** The image's `USER`: a number or a name. */
  readonly user?: string;
  readonly sizeBytes?: number;
  readonly pinned?: boolean;
  readonly pullMs?: number;
  /** Without these, the registry refuses the pull. */
  readonly login?: { readonly username: string; readonly password: string };
}

/** A registry, and the images that were pulled from it. */
export interface ImageStore {
  publish(reference: string, image: FakeImage): void;
  load(reference: string, image: FakeImage): Image;
  pull(reference: string, auth: AuthConfig | undefined, signal: AbortSignal): Promise<Image>;
  find(referenceOrId: string): Image | undefined;
  list(): Image[];
  remove(referenceOrId: string): void;
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function qualified(reference: string): string {
  const named = /^([^/]*[.:][^/]*|localhost)\//.test(reference) ? reference : `docker.io/${reference}`;
  const full = named.replace(/^docker\.io\/(?=[^/]*$)/, "docker.io/library/");
  return /[:@][^/]*$/.test(full) ? full : `${full}:latest`;
}

function digestReference(name: string, { content = name }: FakeImage): string {
  return name.includes("@") ? name : `${name.replace(/:[^/:]*$/, "")}@sha256:${sha256(`manifest ${content}`)}`;
}

function isAccepted({ login }: FakeImage, auth: AuthConfig | undefined): boolean {
  if (!login) return true;
  const given = auth?.username ? `${auth.username}:${auth.password}` : Buffer.from(auth?.auth ?? "", "base64");
  return given.toString() === `${login.username}:${login.password}`;
}

export function createImageStore(clock: Clock): ImageStore {
  const registry = new Map<string, FakeImage>();
  const stored = new Map<string, Image>();

  function lookUp(referenceOrId: string): Image | undefined {
    const name = qualified(referenceOrId);
    const isNamed = (image: Image): boolean => image.repoTags.includes(name) || image.repoDigests.includes(name);
    return stored.get(referenceOrId) ?? [...stored.values()].find(isNamed);
  }

  function load(reference: string, source: FakeImage): Image {
    const name = qualified(reference);
    const { content = name, user = "", sizeBytes = 1_000_000, pinned } = source;
    const id = `sha256:${sha256(content)}`;
    const [login = ""] = user.split(":");
    const identity = /^\d+$/.test(login) ? { uid: { value: BigInt(login) } } : { username: login };
    const image = stored.get(id) ?? create(ImageSchema, { id, size: BigInt(sizeBytes), pinned, ...identity });
    stored.set(id, image);
    for (const other of stored.values()) other.repoTags = other.repoTags.filter((tag) => tag !== name);
    if (!name.includes("@")) image.repoTags.push(name);
    image.repoDigests = [...new Set([...image.repoDigests, digestReference(name, source)])];
    return clone(ImageSchema, image);
  }

  return {
    publish(reference, image) {
      const name = qualified(reference);
      const source = { ...image, content: image.content ?? name };
      registry.set(name, source).set(digestReference(name, source), source);
    },
    load,
    async pull(reference, auth, signal) {
      const name = qualified(reference);
      const source = registry.get(name);
      const failure = `failed to pull and unpack image "${name}": failed to resolve reference "${name}"`;
      if (!source) throw new CriError("NOT_FOUND", `${failure}: ${name}: not found`);
      if (!isAccepted(source, auth)) throw new CriError("UNKNOWN", `${failure}: 401 Unauthorized`);
      if (source.pullMs) await sleep(clock, source.pullMs, signal);
      return load(name, source);
    },
    find(referenceOrId) {
      const image = lookUp(referenceOrId);
      return image && clone(ImageSchema, image);
    },
    list: () => [...stored.values()].map((image) => clone(ImageSchema, image)),
    remove: (referenceOrId) => void stored.delete(lookUp(referenceOrId)?.id ?? ""),
  };
}
