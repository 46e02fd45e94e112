import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { daemon } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { container, facts, isFinished, nodeFolder, prepareKubelet, test } from "../harness/index.ts";

test("the process is named kubelet, and its command line ends with its flags", () => {
  const read = (file: string): string => readFileSync(`/proc/${daemon("kubelet").pid()}/${file}`, "utf8");
  const [program = "", ...args] = read("cmdline").split("\0").slice(0, -1);
  const [, , ...flags] = prepareKubelet({}, `${nodeFolder()}/config.yaml`);
  expect(read("comm")).toBe("kubelet\n");
  expect(basename(program)).toBe("kubelet");
  expect(args.slice(-flags.length - 1)).toEqual([`--config=${facts.kubeletConfig}`, ...flags]);
});

test("a pod in the host's PID namespace finds the kubelet by name and reads a flag", async ({ ns }) => {
  const script = "for pid in $(pidof kubelet); do tr '\\0' '\\n' </proc/$pid/cmdline; done; true";
  await ns.create("finder", { hostPID: true, restartPolicy: "Never", containers: [container(script)] });
  await ns.wait("finder", isFinished);
  expect((await ns.logs("finder")).split("\n")).toContain(`--config=${facts.kubeletConfig}`);
});
