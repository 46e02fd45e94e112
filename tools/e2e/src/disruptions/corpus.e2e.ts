import { expect } from "vitest";
import { recordCri } from "../corpus/cri-recorder.ts";
import { examineCorpus } from "../corpus/examine.ts";
import { differencesBetween } from "../corpus/findings.ts";
import { isIgnored } from "../corpus/ignored.ts";
import { provideSurroundings } from "../corpus/surroundings.ts";
import { needsBothKubelets, test } from "../harness/index.ts";

test(
  "the corpus of pods gets the same CRI requests, files, status and events from both kubelets",
  { ...needsBothKubelets(), timeout: 900_000 },
  async ({ ns, node, onTestFinished }) => {
    onTestFinished(await provideSurroundings(ns));
    const recorder = await recordCri();
    onTestFinished(() => recorder.close());
    const examine = async (which: "go" | "ours"): Promise<Map<string, string>> => {
      await node.emptied();
      await node.swapKubelet(which, { config: { containerRuntimeEndpoint: recorder.endpoint } });
      return examineCorpus(ns, recorder);
    };
    const go = await examine("go");
    const ours = await examine("ours");
    // Two empty records would agree too.
    expect(go.get("environment/debug: inside[env KEY]")).toBe("blue");
    expect(go.get("environment/debug: CreateContainer.config.envs[KEY].value")).toBe("blue");
    expect(differencesBetween(go, ours).filter((difference) => !isIgnored(difference))).toEqual([]);
  },
);
