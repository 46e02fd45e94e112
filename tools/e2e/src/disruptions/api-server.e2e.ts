import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import {
  container,
  facts,
  idle,
  isFinished,
  isHealthy,
  logOnDisk,
  nodeFolder,
  readIfPresent,
  slowToStop,
  statusOf,
  test,
  until,
} from "../harness/index.ts";

const mirror = `app-${facts.nodeName}`;

test("pods ride out a restart of the API server, and an exit in the gap is reported after it", async ({ ns, node }) => {
  const folder = nodeFolder();
  await ns.create("job", {
    restartPolicy: "Never",
    containers: [
      container("until [ -e /v/go ]; do sleep 1; done; echo ended", { volumeMounts: [{ name: "v", mountPath: "/v" }] }),
    ],
    volumes: [{ name: "v", hostPath: { path: folder } }],
  });
  const [before] = await Promise.all([ns.start("p"), ns.wait("job")]);

  await node.apiServer.stop();
  writeFileSync(`${folder}/go`, "");
  await until("the job to end", () => logOnDisk(ns, "job").includes("ended"));
  expect(await isHealthy()).toBe(true);

  await node.startApiServer();
  await ns.start("later");
  expect((await ns.wait("job", isFinished)).status?.phase).toBe("Succeeded");
  expect(statusOf(await ns.wait("p"))?.containerID).toBe(statusOf(before)?.containerID);
});

test("cut off from the API server, a restarted agent keeps its pods and runs static ones", async ({ ns, node }) => {
  const folder = nodeFolder();
  const before = await ns.start("p", slowToStop("p", folder, 0));
  await node.cutOffApiServer();
  await node.restartKubelet();
  ns.writeManifest("app.json", ns.manifest("app", { containers: [container(`echo alone; ${idle}`)] }));
  await until("the static pod's output", () => logOnDisk(ns, mirror).includes("alone"));
  await ns.create("later");

  await node.reconnectApiServer();
  await Promise.all([ns.wait("later"), ns.wait(mirror)]);
  expect(statusOf(await ns.wait("p"))?.containerID).toBe(statusOf(before)?.containerID);
  expect(readIfPresent(`${folder}/journal`)).toBe("start p\n");
});
