import { readFileSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { expectCleanEnd } from "../../faults/traces.ts";
import { core, hasRestarted, isFinished, isReady, readNode, statusOf, test, until } from "../../harness/index.ts";
import { bootId, FOLDER, MANIFEST, namespace, starts, STATIC, waitFor } from "./pods.ts";

test("after a reboot services run again with their data, and jobs do not", async () => {
  expect(bootId(), "the guest has not been rebooted").not.toBe(readFileSync(`${FOLDER}/boot`, "utf8"));
  for (const name of ["service", STATIC]) {
    const pod = await waitFor(name, (now) => hasRestarted()(now) && isReady(now));
    expect(statusOf(pod)?.restartCount).toBe(1);
  }
  expect((await waitFor("finished", isFinished)).status?.phase).toBe("Succeeded");
  expect((await waitFor("interrupted", isFinished)).status?.phase).toBe("Failed");
  expect((await readNode()).status?.nodeInfo?.bootID).toBe(bootId());

  const log = (previous: boolean): Promise<string> =>
    core.readNamespacedPodLog({ namespace, name: "service", previous });
  await until("the service's output", async () => (await log(false)).includes("secret"));
  expect([await log(true), await log(false)]).toEqual(["disk\nmemory\nsecret\n", "disk\ndisk\nmemory\nsecret\n"]);
  expect(starts()).toEqual(["finished", "init", "init", "interrupted", "service", "service", "static", "static"]);

  rmSync(MANIFEST);
  await expectCleanEnd({ name: namespace });
  await core.deleteNamespacedSecret({ namespace, name: "reboot" });
  rmSync(FOLDER, { recursive: true });
});
