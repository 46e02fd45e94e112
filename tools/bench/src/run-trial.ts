// Runs inside a fresh cluster: `node run-trial.ts PART SUBJECT SAMPLES_FILE`.
import { appendFileSync } from "node:fs";
import type { Sample, Subject } from "./figures.ts";
import { crowd, inMemory } from "./trials/crowd.ts";
import { burstFloor, latencyFloor } from "./trials/floor.ts";
import { burst, idle, probed, typical } from "./trials/full-node.ts";
import { latency, startsOnly } from "./trials/latency.ts";
import { manyServices } from "./trials/services.ts";
import { streams } from "./trials/streams.ts";
import type { Trial } from "./trials/trial.ts";

const trials: Readonly<Record<string, Trial>> = {
  latency,
  burst,
  idle,
  probed,
  typical,
  streams,
  services: manyServices,
  "containerd-1.7": startsOnly("startOn17"),
  "containerd-1.6": startsOnly("startOn16"),
  evented: startsOnly("startEvented", { config: { featureGates: { EventedPLEG: true } } }),
  crowd,
  "in-memory": inMemory,
};
const floors: Readonly<Record<string, Trial>> = { latency: latencyFloor, burst: burstFloor };

const [part, subject, samplesPath] = process.argv.slice(2) as [string, Subject, string];
const trial = (subject === "floor" ? floors : trials)[part];
if (!trial) throw new Error(`${subject} has no trial named ${part}`);
await trial((figure, value) =>
  appendFileSync(samplesPath, `${JSON.stringify({ figure, subject, value } satisfies Sample)}\n`),
);
// The watches would go on for ever.
process.exit(0);
