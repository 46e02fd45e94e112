import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { repositoryRoot } from "../paths.ts";
import { capture, findProgram, run } from "../processes.ts";
import { cached } from "./cache.ts";
import {
  cniRelease,
  etcdRelease,
  installRelease,
  kubernetesRelease,
  publishedDigest,
  registryRelease,
  runcRelease,
} from "./releases.ts";

const site = new Map<string, Uint8Array | string>();
const requests: string[] = [];
const server = createServer((request, response) => {
  requests.push(request.url!);
  const body = site.get(request.url!.slice(1));
  response.writeHead(body === undefined ? 404 : 200, { connection: "close" }).end(body);
});
let folder: string;

beforeEach(async () => {
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  site.clear();
  requests.length = 0;
  folder = mkdtempSync(join(tmpdir(), "dev test "));
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("KUBELET_TS_DOWNLOADS", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("KUBELET_TS_CACHE", join(folder, "cache"));
});

afterEach(async () => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
  await once(server.close(), "close");
});

const sha256 = (bytes: Uint8Array | string) => createHash("sha256").update(bytes).digest("hex");

async function archiveOf(path: string, text: string) {
  const root = mkdtempSync(join(folder, "archive"));
  mkdirSync(join(root, path, ".."), { recursive: true });
  writeFileSync(join(root, path), text, { mode: 0o755 });
  await run(["tar", "-czf", `${root}.tgz`, "-C", root, path]);
  return readFileSync(`${root}.tgz`);
}

describe("a release", () => {
  test("of Kubernetes gives six programs that run", async () => {
    for (const { address, checksums } of kubernetesRelease("amd64")) {
      const script = `#!/bin/sh\necho ${basename(address)}\n`;
      site.set(address, script).set(checksums, sha256(script));
    }
    await installRelease(kubernetesRelease("amd64"), join(folder, "bin"));
    expect(readdirSync(join(folder, "bin"))).toHaveLength(6);
    expect(await run([join(folder, "bin/kubeadm")])).toBe("kubeadm\n");
  });

  test.each([
    [etcdRelease, "etcd-v3-linux-arm64/etcd"],
    [cniRelease, "bridge"],
    [registryRelease, "registry"],
  ])("in an archive is unpacked with its programs at the top (%#)", async (release, path) => {
    const { address, checksums } = release("arm64")[0]!;
    const archive = await archiveOf(path, "program");
    site.set(address, archive).set(checksums, `${sha256("x")}  other.zip\n${sha256(archive)}  ${basename(address)}\n`);
    await installRelease(release("arm64"), join(folder, "bin"));
    expect(readdirSync(join(folder, "bin"))).toEqual([basename(path)]);
  });

  test.each([
    [sha256("genuine"), /runc.amd64 has the SHA-256/],
    ["<html>", /holds no checksum for runc.amd64/],
    [undefined, /cannot download .*runc.sha256sum: HTTP 404/],
  ])("is not written unless its checksum matches (%#)", async (published, message) => {
    const { address, checksums } = runcRelease("amd64")[0]!;
    site.set(address, "tampered");
    if (published) site.set(checksums, published);
    await expect(installRelease(runcRelease("amd64"), join(folder, "bin"))).rejects.toThrow(message);
    expect(readdirSync(join(folder, "bin"))).toEqual([]);
  });

  test("has its digest found in a signed list with CRLF line ends", () => {
    const list = ["-----BEGIN PGP SIGNED MESSAGE-----", `${sha256("a")}  runc.amd64.asc`, `${sha256("b")} *runc.amd64`];
    expect(publishedDigest(list.join("\r\n"), "runc.amd64")).toBe(sha256("b"));
  });
});

test("an install that broke off starts over, and one that finished is not repeated", async () => {
  const install = vi.fn(async (target: string) => mkdirSync(target));
  const broken = async (target: string) => {
    mkdirSync(join(target, "half"), { recursive: true });
    throw new Error("cut off");
  };
  await expect(cached("tool", "a test", broken)).rejects.toThrow("cut off");
  await cached("tool", "a test", install);
  expect(existsSync(join(await cached("tool", "a test", install), "half"))).toBe(false);
  expect(install).toHaveBeenCalledOnce();
});

describe("./dev on a machine with no conda", () => {
  const nodeSite = "nodejs.org/dist/latest-v24.x";
  const archiveName = `node-v24.1.0-linux-${process.arch}.tar.gz`;

  /** Runs ./dev with a PATH that holds only basic tools and these scripts. */
  function bootstrap(scripts: Record<string, string> = {}) {
    const bin = mkdtempSync(join(folder, "path"));
    for (const name of ["curl", "wget", "dirname", "grep", "gzip", "id", "mkdir", "rm", "sha256sum", "tar", "uname"]) {
      const program = findProgram(name);
      if (program) symlinkSync(program, join(bin, name));
    }
    for (const [name, text] of Object.entries(scripts))
      writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    return capture([join(repositoryRoot, "dev"), "two words"], { env: { PATH: bin, no_proxy: "127.0.0.1" } });
  }

  async function publishNode(digest?: string) {
    const archive = await archiveOf("node-v24.1.0/bin/node", '#!/bin/sh\necho "downloaded: $2"\n');
    site.set(`${nodeSite}/${archiveName}`, archive);
    site.set(
      `${nodeSite}/SHASUMS256.txt`,
      `${sha256("x")}  node-v24.1.0.pkg\n${digest ?? sha256(archive)}  ${archiveName}\n`,
    );
  }

  test("downloads Node 24 once, whether it finds no Node or an old one", async () => {
    await publishNode();
    expect(await bootstrap()).toMatchObject({ exitCode: 0, stdout: "downloaded: two words\n" });
    expect(await bootstrap({ node: "echo v20.19.0", npm: "" })).toMatchObject({ stdout: "downloaded: two words\n" });
    expect(requests).toHaveLength(2);
  });

  test("uses the machine's own Node 24", async () => {
    expect(await bootstrap({ node: "echo v24.0.0", npm: "" })).toMatchObject({ exitCode: 0, stdout: "v24.0.0\n" });
    expect(requests).toEqual([]);
  });

  test("unpacks no Node whose checksum is wrong, and recovers once it is right", async () => {
    await publishNode(sha256("another archive"));
    expect(await bootstrap()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("does not match") });
    expect(existsSync(join(folder, "cache/node/bin"))).toBe(false);
    await publishNode();
    expect(await bootstrap()).toMatchObject({ exitCode: 0 });
  });
});
