import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { core, facts, isFinished, isReady, run, test, until } from "../../harness/index.ts";
import { bootId, FOLDER, MANIFEST, namespace, specs, starts, STATIC, waitFor } from "./pods.ts";

test("pods run before the reboot", async () => {
  mkdirSync(FOLDER);
  writeFileSync(`${FOLDER}/boot`, bootId());
  await core.createNamespacedSecret({
    namespace,
    body: { metadata: { name: "reboot" }, stringData: { k: "secret\n" } },
  });
  for (const name of ["service", "finished", "interrupted"] as const) {
    const spec = { ...specs[name], nodeName: facts.nodeName };
    await core.createNamespacedPod({ namespace, body: { metadata: { name }, spec } });
  }
  writeFileSync(
    MANIFEST,
    JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "static" }, spec: specs.static }),
  );

  for (const name of ["service", "interrupted", STATIC]) await waitFor(name, isReady);
  await waitFor("finished", isFinished);
  await until("the service's output", async () =>
    (await core.readNamespacedPodLog({ namespace, name: "service" })).includes("secret"),
  );
  expect(starts()).toEqual(["finished", "init", "interrupted", "service", "static"]);
  // The power may be cut, and only what has reached the disk can be expected back.
  await run(["sync"]);
});
