import type { V1Container } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  core,
  facts,
  idle,
  outputsOf,
  pushImage,
  statusOf,
  test,
  until,
  waitingMessages,
} from "../harness/index.ts";

test("IfNotPresent and Never keep the image that the node has, while Always follows the tag", async ({ ns }) => {
  const image = `${ns.name}:1`;
  const printing = (imagePullPolicy: string): V1Container =>
    container("cat /etc/tag", { name: imagePullPolicy.toLowerCase(), image, imagePullPolicy });
  await pushImage(image, { files: { "/etc/tag": "old" } });
  expect(await outputsOf(ns, "first", { containers: [printing("IfNotPresent")] })).toEqual({ ifnotpresent: "old" });

  await pushImage(image, { files: { "/etc/tag": "new" } });
  const kept = await outputsOf(ns, "kept", { containers: [printing("IfNotPresent"), printing("Never")] });
  expect(kept).toEqual({ ifnotpresent: "old", never: "old" });
  await ns.event("kept", "Pulled", /^Container image "\S+" already present on machine$/);
  expect(await outputsOf(ns, "fresh", { containers: [printing("Always")] })).toEqual({ always: "new" });

  const byDigest = container("cat /etc/tag", { image: statusOf(ns.get("first"), "ifnotpresent")?.imageID });
  expect(byDigest.image).toContain("@sha256:");
  expect(await outputsOf(ns, "pinned", { containers: [byDigest] })).toEqual({ main: "old" });
});

test("an Always image is resolved at its container's turn, after the init containers", async ({ ns }) => {
  const image = `${ns.name}:1`;
  await pushImage(image, { files: { "/etc/tag": "old" } });
  const outputs = outputsOf(ns, "p", {
    initContainers: [container("until [ -e /tmp/go ]; do sleep 1; done", { name: "init" })],
    containers: [container("cat /etc/tag", { image, imagePullPolicy: "Always" })],
  });
  await ns.wait("p", (pod) => statusOf(pod, "init")?.state?.running);
  await pushImage(image, { files: { "/etc/tag": "new" } });
  await ns.kubectl("exec", "p", "--container=init", "--", "sh", "-c", ": >/tmp/go").catch(() => "it ended first");
  expect(await outputs).toEqual({ main: "new" });
});

test("a bad image name is InvalidImageName, and an absent image under Never is ErrImageNeverPull", async ({ ns }) => {
  const containers = [
    container(idle, { name: "invalid", image: "Upper:1" }),
    container(idle, { name: "never", image: "absent:1", imagePullPolicy: "Never" }),
  ];
  await ns.create("p", { containers });
  const { invalid } = await waitingMessages(ns, "p", "InvalidImageName", ["invalid"]);
  expect(invalid).toMatch(/^Failed to apply default image tag "Upper:1": couldn't parse image name .*lowercase/);
  expect(await waitingMessages(ns, "p", "ErrImageNeverPull", ["never"])).toEqual({
    never: 'Container image "absent:1" is not present with pull policy of Never',
  });
  for (const reason of ["InspectFailed", "ErrImageNeverPull"])
    expect((await ns.event("p", reason)).type).toBe("Warning");
  await ns.event("p", "Failed", /^Error: InvalidImageName$/);
});

test("a pull that failed is tried again after its back-off, and then finds the image", async ({ ns }) => {
  const image = `${ns.name}:late`;
  await ns.create("p", { containers: [container(idle, { image })] });
  const { main } = await ns.nudging("p", waitingMessages(ns, "p", "ImagePullBackOff", ["main"]));
  expect(main).toMatch(new RegExp(`^Back-off pulling image "${image}": ErrImagePull: `));
  expect((await ns.event("p", "BackOff")).type).toBe("Normal");
  await pushImage(image);
  await ns.nudging("p", ns.wait("p"));
});

test("pull secrets of both formats are tried in turn, and a missing one is only a warning", async ({ ns }) => {
  const { host, username, password } = facts.privateRegistry;
  const image = `${host}/${ns.name}:1`;
  await pushImage(image);
  const createLogin = (name: string, format: string, content: object): Promise<unknown> =>
    core.createNamespacedSecret({
      namespace: ns.name,
      body: {
        metadata: { name },
        type: `kubernetes.io/${format}`,
        stringData: { [`.${format}`]: JSON.stringify(content) },
      },
    });
  await createLogin("wrong", "dockerconfigjson", { auths: { [host]: { username, password: "wrong-horse" } } });
  await createLogin("right", "dockercfg", { [`http://${host}/v1/`]: { auth: btoa(`${username}:${password}`) } });

  const containers = [container("echo ran", { image, imagePullPolicy: "Always" })];
  await ns.create("refused", { containers, imagePullSecrets: [{ name: "wrong" }] });
  const imagePullSecrets = ["absent", "wrong", "right"].map((name) => ({ name }));
  expect(await outputsOf(ns, "p", { containers, imagePullSecrets })).toEqual({ main: "ran" });
  await ns.event("p", "FailedToRetrieveImagePullSecret", /\(absent\)/);
  const isRefusal = ({ message = "" }): boolean => message.includes("401 Unauthorized");
  await until("the registry's refusal", () => ns.events("refused").some(isRefusal));
  expect(ns.describe()).not.toMatch(/wrong-horse|correct-horse/);
});
