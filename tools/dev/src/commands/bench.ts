import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { requireHostRoot, withCluster } from "../cluster/lifecycle.ts";
import { inside } from "../cluster/namespaces.ts";
import type { KubeletKind } from "../cluster/record.ts";
import { Failure } from "../failure.ts";
import { cachePath, repositoryRoot } from "../paths.ts";
import { run, runAttached } from "../processes.ts";
import { note, step } from "../progress.ts";
import { ensureClusterPrograms, type ContainerdSeries } from "../toolchain/cluster-programs.ts";
import { build } from "../workspace.ts";
import { clusterOptions, readClusterChoices, type Command } from "./command.ts";

type Subject = KubeletKind | "floor";

interface Part {
  readonly subjects: readonly Subject[];
  readonly containerd?: ContainerdSeries;
}

const both: Part = { subjects: ["go", "ts"] };
const withFloor: Part = { subjects: ["go", "ts", "floor"] };

/** Each is a trial in `tools/bench`. */
const parts = new Map<string, Part>([
  ["latency", withFloor],
  ["burst", withFloor],
  ["idle", both],
  ["probed", both],
  ["typical", both],
  ["streams", both],
  ["services", both],
  ["containerd-1.7", { ...both, containerd: "1.7" }],
  ["containerd-1.6", { ...both, containerd: "1.6" }],
  ["evented", both],
  ["crowd", both],
  ["in-memory", { subjects: ["ts"] }],
]);

const benchFolder = join(repositoryRoot, "tools/bench/src");

function partNamed(name: string): Part {
  const part = parts.get(name);
  if (!part) throw new Failure(`the benchmark has no part "${name}", only: ${[...parts.keys()].join(", ")}`);
  return part;
}

export const benchCommand: Command = {
  usage: "[--name NAME] [--build SCOPE] [PART...]",
  summary: "Measure both kubelets and the runtime alone, on fresh clusters. With no part named, update the docs too.",
  async run(args) {
    const options = { name: clusterOptions.name, build: clusterOptions.build };
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    const choices = readClusterChoices(values, "bench");
    const isWhole = positionals.length === 0;
    const chosen = isWhole ? [...parts] : positionals.map((name) => [name, partNamed(name)] as const);
    requireHostRoot();
    await build(choices.build);

    const samples = cachePath(`${choices.name}-samples.jsonl`);
    writeFileSync(samples, "");
    for (const [part, { subjects, containerd }] of chosen) {
      const programs = await ensureClusterPrograms(containerd);
      for (const subject of subjects) {
        const kubelet = subject === "go" ? "go" : "ts";
        const trial = [process.execPath, join(benchFolder, "run-trial.ts"), part, subject, samples] as const;
        // A name of its own, since a cluster that is up already would be used as it is.
        const name = `${choices.name}-${subject}`;
        await withCluster({ name, kubelet, programs, cgroupDriver: "cgroupfs", keep: false }, (cluster) =>
          step(`Measuring ${part} (${subject})`, () => run(inside(cluster, trial))),
        );
      }
    }
    note(`Every sample is in ${samples}.`);
    const docs = isWhole ? [join(repositoryRoot, "docs")] : [];
    return runAttached([process.execPath, join(benchFolder, "write-report.ts"), samples, ...docs]);
  },
};
