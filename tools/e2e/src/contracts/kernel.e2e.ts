import { mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { capture, currentCluster, run, until } from "@kubelet-ts/dev/cluster";
import { systemHost } from "@kubelet-ts/host";
import { kernelContract } from "@kubelet-ts/host/testing";
import { onTestFinished, test } from "vitest";

const cgroupFolder = "/sys/fs/cgroup/memory/kernel-contract";
/** A file in memory is charged to the cgroup of its writer, and stays charged. */
const BALLAST = "/run/kernel-contract";
const inCgroup = (script: string): [string, ...string[]] => [
  "sh",
  "-c",
  `echo $$ >${cgroupFolder}/cgroup.procs && ${script}`,
];

test.for(kernelContract)("$name", { skip: currentCluster().cgroups.version !== 1, timeout: 60_000 }, async (rule) => {
  mkdirSync(cgroupFolder);
  writeFileSync(`${cgroupFolder}/memory.limit_in_bytes`, "64M");
  onTestFinished(async () => {
    rmSync(BALLAST, { force: true });
    await until("the cgroup to go", () => rmdirSync(cgroupFolder) ?? true);
  });
  await rule.run({
    kernel: systemHost.kernel,
    cgroupFolder,
    async use(bytes) {
      await run(inCgroup(`head -c ${bytes} /dev/zero >${BALLAST}`));
    },
    async overrun() {
      await capture(inCgroup("exec tail /dev/zero"));
    },
  });
});
