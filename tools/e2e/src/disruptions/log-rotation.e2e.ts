import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { container, differs, idle, nodeFolder, test, uidOf, until, type TestNamespace } from "../harness/index.ts";
import { startSession } from "../harness/session.ts";

const config = { containerLogMaxSize: "20Ki", containerLogMaxFiles: 4, containerLogMonitorInterval: "3s" };

function numbers(first: number, last: number): string {
  return Array.from({ length: last - first + 1 }, (_, index) => `${first + index}\n`).join("");
}

function rotatedIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name !== "0.log")
    .toSorted();
}

/** Starts a pod that runs the script in `/v/N` for each N in turn, and gives the folder of its log. */
async function startWriter(ns: TestNamespace): Promise<{ folder: string; order(script: string): void }> {
  const orders = nodeFolder();
  const loop = "(n=1; while :; do until [ -s /v/$n ]; do sleep 0.3; done; . /v/$n; n=$((n+1)); done) &";
  const pod = await ns.start("p", {
    containers: [container(`${loop} ${idle}`, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", hostPath: { path: orders } }],
  });
  let given = 0;
  return {
    folder: `/var/log/pods/${ns.name}_p_${uidOf(pod)}/main`,
    order: (script) => writeFileSync(`${orders}/${++given}`, script),
  };
}

test("a full log is rotated under the names that shippers know, and the oldest files go", async ({ ns, node }) => {
  await node.restartKubelet({ config });
  const writer = await startWriter(ns);
  const newestTime = (): string => /\d{8}-\d{6}/.exec(rotatedIn(writer.folder).at(-1) ?? "")?.[0] ?? "";
  for (let batch = 1; batch <= 4; batch++) {
    const before = newestTime();
    // One line cannot fill a file, so the second one ends every file.
    writer.order(`printf '%016000d\\n' ${batch} ${batch}`);
    await until(`rotation ${batch}`, () => newestTime() > before && existsSync(`${writer.folder}/0.log`));
  }
  const shapes = (): string[] => readdirSync(writer.folder).map((name) => name.replace(/\d{8}-\d{6}/, "TIME"));
  await expect
    .poll(() => shapes().toSorted(), { timeout: 60_000 })
    .toEqual(["0.log", "0.log.TIME", "0.log.TIME.gz", "0.log.TIME.gz"]);
  const oldest = gunzipSync(readFileSync(`${writer.folder}/${rotatedIn(writer.folder)[0]}`));
  expect(oldest.toString()).toMatch(/^(\S+ stdout F 0+2\n){2}$/);

  writer.order("echo after");
  await until("the runtime to write to the new file", async () => (await ns.logs("p")).endsWith("after\n"));
});

test("reading and following span rotated files", differs("logs-span-rotated-files"), async ({ ns, node }) => {
  await node.restartKubelet({ config: { ...config, containerLogMaxFiles: 100 } });
  const writer = await startWriter(ns);
  const follower = startSession(["kubectl", `--namespace=${ns.name}`, "logs", "--follow", "p"]);
  writer.order("echo 0");
  await follower.shows(/^0\n/);
  let last = 0;
  while (rotatedIn(writer.folder).length < 8) {
    writer.order(`for i in $(seq ${last + 1} 200 ${last + 4000}); do seq $i $((i+199)); sleep 0.05; done`);
    last += 4000;
    await follower.shows(new RegExp(`\n${last}\n`));
  }
  expect(await ns.logs("p")).toBe(numbers(0, last));
  expect(await ns.kubectl("logs", "p", `--tail=${last - 9}`)).toBe(numbers(10, last));

  await ns.delete("p");
  expect(await follower.exitCode).toBe(0);
  expect(follower.output()).toBe(numbers(0, last));
});
