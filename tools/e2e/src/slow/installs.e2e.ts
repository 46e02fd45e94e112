import { readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { archivePath, pathWithNode20, repositoryRoot, trialFolder } from "@kubelet-ts/dev/packaging";
import { expect } from "vitest";
import {
  container,
  facts,
  idle,
  isHealthy,
  kubectl,
  needsBothKubelets,
  nodeFolder,
  prepareKubelet,
  run,
  test,
} from "../harness/index.ts";

interface Install {
  readonly program: string;
  /** The folder that the Node which runs it must come from. */
  readonly nodePrefix: string;
}

async function withNpm(project: string): Promise<Install> {
  const [bin = ""] = (await pathWithNode20()).split(":");
  return { program: join(project, "node_modules/.bin/kubelet"), nodePrefix: dirname(bin) };
}

const installs: Record<string, () => Promise<Install>> = {
  async "the tarball"() {
    const folder = nodeFolder();
    await run(["tar", "-C", folder, "-xzf", archivePath("tarball")]);
    return { program: join(folder, "kubelet-ts/bin/kubelet"), nodePrefix: join(folder, "kubelet-ts/node") };
  },
  "the packed packages, on Node 20": () => withNpm(trialFolder("packed-on-node-20")),
  "a git URL, on Node 20": () => withNpm(trialFolder("git-on-node-20")),
};

/** One pod uses few of the parts that load on first use, so each is loaded here. */
async function loadEveryChunk({ program, nodePrefix }: Install): Promise<void> {
  const dist = join(realpathSync(program), "../../dist");
  const chunks = readdirSync(dist).filter((name) => name.endsWith(".js") && name !== "main.js");
  expect(chunks).not.toEqual([]);
  const script = chunks.map((name) => `await import(${JSON.stringify(join(dist, name))});`).join("");
  await run([join(nodePrefix, "bin/node"), "--input-type=module", "--eval", script]);
}

for (const [name, locate] of Object.entries(installs)) {
  test(`a kubelet from ${name} runs a pod`, needsBothKubelets(), async ({ ns, node }) => {
    const install = await locate();
    const [, ...flags] = prepareKubelet();
    await node.kubelet.stop();
    await node.kubelet.start(["env", `PATH=${await pathWithNode20()}`, install.program, ...flags]);
    await node.kubelet.waitFor("the kubelet's /healthz", isHealthy);

    await ns.start("p", { containers: [container(`echo hello; ${idle}`)] });
    await expect.poll(() => ns.logs("p"), { timeout: 60_000 }).toBe("hello\n");
    // The token's tmpfs is mounted through the native module.
    expect(await ns.sh("p", "cat /var/run/secrets/kubernetes.io/serviceaccount/namespace")).toBe(ns.name);
    expect(await kubectl("get", `--raw=/api/v1/nodes/${facts.nodeName}/proxy/stats/summary`)).toContain(ns.name);

    const proc = `/proc/${node.kubelet.pid()}`;
    expect(readFileSync(`${proc}/comm`, "utf8")).toBe("kubelet\n");
    expect(readlinkSync(`${proc}/exe`)).toBe(join(install.nodePrefix, "bin/node"));
    const mapped = readFileSync(`${proc}/maps`, "utf8");
    expect(mapped).toContain("koffi.node");
    for (const ours of [repositoryRoot, join(process.execPath, "../../lib/libnode")])
      expect(mapped).not.toContain(ours);

    await ns.delete("p");
    await ns.gone("p");
    await loadEveryChunk(install);
  });
}

test("every entry point of the packed packages loads on Node 20", needsBothKubelets(), async () => {
  const project = trialFolder("packed-on-node-20");
  const scope = join(project, "node_modules/@kubelet-ts");
  const specifiers = readdirSync(scope).flatMap((name) => {
    const { exports = {} } = JSON.parse(readFileSync(join(scope, name, "package.json"), "utf8")) as {
      exports?: object;
    };
    return Object.keys(exports).map((subpath) => join("@kubelet-ts", name, subpath));
  });
  expect(specifiers).toContain("@kubelet-ts/prober");
  const script = `${specifiers.map((each) => `await import("${each}");`).join("")} console.log(process.version);`;
  const options = { cwd: project, env: { PATH: await pathWithNode20() } };
  expect(await run(["node", "--input-type=module", "--eval", script], options)).toMatch(/^v20\./);
});
