import { createHash } from "node:crypto";
import { chmod, copyFile, cp, mkdir, mkdtemp, readFile, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { run } from "../processes.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { currentCluster } from "./record.ts";

export interface ImageOptions {
  /** Text by absolute path, laid over busybox. */
  readonly files?: Readonly<Record<string, string>>;
  /** Files and folders of the host, by their absolute path in the image. */
  readonly copies?: Readonly<Record<string, string>>;
  /** Fields of the OCI image configuration, such as `Cmd`, `Entrypoint` and `User`. */
  readonly config?: Readonly<Record<string, unknown>>;
}

const oci = "application/vnd.oci.image";

function digestOf(bytes: Uint8Array): string {
  return `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
}

async function makeLayer(fill: (root: string) => Promise<void> | void): Promise<Buffer> {
  const folder = await mkdtemp("/run/layer-");
  try {
    await mkdir(join(folder, "root"));
    await fill(join(folder, "root"));
    await run(["tar", "-cf", "layer.tar", "-C", "root", "--sort=name", "--mtime=@0", "."], { cwd: folder });
    return await readFile(join(folder, "layer.tar"));
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function fillWithBusybox(root: string): Promise<void> {
  const { busybox } = currentCluster().programs;
  for (const folder of ["bin", "root", "tmp"]) await mkdir(join(root, folder));
  await chmod(join(root, "tmp"), 0o1777);
  await copyFile(busybox, join(root, "bin/busybox"));
  const applets = (await run([busybox, "--list"])).split("\n").filter((name) => name && name !== "busybox");
  await Promise.all(applets.map((applet) => symlink("busybox", join(root, "bin", applet))));
  writeConfig(join(root, "etc/passwd"), "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n");
  writeConfig(join(root, "etc/group"), "root:x:0:\nnogroup:x:65534:\n");
  writeConfig(join(root, "www/index.html"), "ok\n");
}

async function send(method: string, url: URL, type: string, body?: Uint8Array): Promise<Response> {
  const { username, password } = facts.privateRegistry;
  const headers = { "content-type": type, authorization: `Basic ${btoa(`${username}:${password}`)}` };
  const response = await fetch(url, { method, headers, body });
  const text = await response.text();
  if (!response.ok) throw new Failure(`the registry answered ${method} ${url.href} with ${response.status}: ${text}`);
  return response;
}

async function pushBlob(repository: URL, mediaType: string, bytes: Uint8Array): Promise<object> {
  const digest = digestOf(bytes);
  const started = await send("POST", new URL("blobs/uploads/", repository), "application/octet-stream");
  const upload = new URL(started.headers.get("location") ?? "", repository);
  upload.searchParams.set("digest", digest);
  await send("PUT", upload, "application/octet-stream", bytes);
  return { mediaType, digest, size: bytes.length };
}

/** Where to push the image that pods call `reference`. */
export function locate(reference: string): { repository: URL; tag: string } {
  const [, domain, path, tag = "latest"] = /^(?:([^/]*[.:][^/]*)\/)?([^:]+)(?::(.+))?$/.exec(reference) ?? [];
  if (!path) throw new Failure(`"${reference}" is not an image name`);
  const host = domain === facts.privateRegistry.host ? domain : facts.registry;
  const isOfficial = (domain ?? "docker.io") === "docker.io" && !path.includes("/");
  return { repository: new URL(`http://${host}/v2/${isOfficial ? "library/" : ""}${path}/`), tag };
}

let busyboxLayer: Promise<Buffer> | undefined;

/** Publishes a busybox image in one of the cluster's registries, under the name by which pods will ask for it. */
export async function pushImage(
  reference: string,
  { files = {}, copies = {}, config }: ImageOptions = {},
): Promise<void> {
  const { repository, tag } = locate(reference);
  const layers = await Promise.all([
    (busyboxLayer ??= makeLayer(fillWithBusybox)),
    makeLayer(async (root) => {
      for (const [path, text] of Object.entries(files)) writeConfig(join(root, path), text);
      for (const [path, source] of Object.entries(copies)) {
        await cp(source, join(root, path), { recursive: true, dereference: true });
      }
    }),
  ]);
  const image = {
    os: "linux",
    architecture: process.arch === "x64" ? "amd64" : process.arch,
    config: { Cmd: ["sh"], Env: ["PATH=/usr/local/bin:/usr/bin:/bin"], ...config },
    rootfs: { type: "layers", diff_ids: layers.map(digestOf) },
  };
  const manifest = {
    schemaVersion: 2,
    mediaType: `${oci}.manifest.v1+json`,
    config: await pushBlob(repository, `${oci}.config.v1+json`, Buffer.from(JSON.stringify(image))),
    layers: await Promise.all(layers.map((layer) => pushBlob(repository, `${oci}.layer.v1.tar`, layer))),
  };
  await send("PUT", new URL(`manifests/${tag}`, repository), manifest.mediaType, Buffer.from(JSON.stringify(manifest)));
}
