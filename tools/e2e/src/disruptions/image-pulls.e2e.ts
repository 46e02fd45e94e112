import { readFileSync, rmSync, writeFileSync } from "node:fs";
import type { V1Container } from "@kubernetes/client-node";
import { expect, onTestFinished } from "vitest";
import {
  container,
  core,
  currentCluster,
  differs,
  facts,
  idle,
  nodeFolder,
  outputsOf,
  pushImage,
  statusOf,
  test,
  until,
  waitingMessages,
} from "../harness/index.ts";
import { startSlowRegistry } from "../harness/slow-registry.ts";

const always = (image: string, name = "main"): V1Container =>
  container(idle, { name, image, imagePullPolicy: "Always" });

const pluginApi = "credentialprovider.kubelet.k8s.io/v1";

/** Installs a credential provider that knows the login for the private images under `plugin/`. */
function installPlugin(fields: object = {}): { flags: string[]; requests(): Record<string, unknown>[] } {
  const { host, username, password } = facts.privateRegistry;
  const folder = nodeFolder();
  const auth = { [`${host}/plugin`]: { username, password } };
  const reply = { apiVersion: pluginApi, kind: "CredentialProviderResponse", cacheKeyType: "Registry", auth };
  const provider = {
    name: "plugin",
    apiVersion: pluginApi,
    matchImages: [`${host}/plugin`],
    defaultCacheDuration: "10m",
    args: [`${folder}/requests`],
    env: [{ name: "ANSWER", value: JSON.stringify(reply) }],
    ...fields,
  };
  const config = { apiVersion: "kubelet.config.k8s.io/v1", kind: "CredentialProviderConfig", providers: [provider] };
  writeFileSync(`${folder}/plugin`, `#!/bin/sh\ncat >>"$1"\necho "$ANSWER"\n`, { mode: 0o755 });
  writeFileSync(`${folder}/config.json`, JSON.stringify(config));
  const lines = (): string[] => readFileSync(`${folder}/requests`, "utf8").trim().split("\n");
  return {
    flags: [
      `--image-credential-provider-config=${folder}/config.json`,
      `--image-credential-provider-bin-dir=${folder}`,
    ],
    requests: () => lines().map((line) => JSON.parse(line) as Record<string, unknown>),
  };
}

test("the node's Docker config and a credential provider each log in to a registry", async ({ ns, node }) => {
  const { host, username, password } = facts.privateRegistry;
  const dockerConfig = "/var/lib/kubelet/config.json";
  writeFileSync(dockerConfig, JSON.stringify({ auths: { [`${host}/file`]: { username, password } } }));
  onTestFinished(() => rmSync(dockerConfig));
  const plugin = installPlugin();
  await node.restartKubelet({ flags: plugin.flags });

  for (const path of ["file/a", "plugin/a", "plugin/b", "other/a"]) await pushImage(`${host}/${path}:1`);
  await ns.create("other", { containers: [always(`${host}/other/a:1`)] });
  await ns.start("p", { containers: [always(`${host}/file/a:1`, "file"), always(`${host}/plugin/a:1`)] });
  await ns.start("cached", { containers: [always(`${host}/plugin/b:1`)] });
  await waitingMessages(ns, "other", "ErrImagePull", ["main"]);
  expect(plugin.requests()).toEqual([
    { apiVersion: pluginApi, kind: "CredentialProviderRequest", image: `${host}/plugin/a` },
  ]);
});

test("a credential provider can be given the pod's token and its service account's annotations", async ({
  ns,
  node,
}) => {
  const tokenAttributes = {
    serviceAccountTokenAudience: "registry",
    cacheType: "ServiceAccount",
    requireServiceAccount: true,
    requiredServiceAccountAnnotationKeys: ["example.com/role"],
  };
  const plugin = installPlugin({ tokenAttributes });
  await node.restartKubelet({ flags: plugin.flags });
  const image = `${facts.privateRegistry.host}/plugin/a:1`;
  await pushImage(image);
  const metadata = { name: "robot", annotations: { "example.com/role": "puller", other: "private" } };
  await core.createNamespacedServiceAccount({ namespace: ns.name, body: { metadata } });

  // The API server gives a node tokens only for the audiences that the pod names.
  const sources = [{ serviceAccountToken: { path: "token", audience: "registry" } }];
  const spec = { volumes: [{ name: "v", projected: { sources } }], containers: [always(image)] };
  await ns.start("member", { ...spec, serviceAccountName: "robot" });
  await ns.create("stranger", spec);
  await waitingMessages(ns, "stranger", "ErrImagePull", ["main"]);

  const [request, ...others] = plugin.requests();
  expect([request?.["serviceAccountAnnotations"], others]).toEqual([{ "example.com/role": "puller" }, []]);
  const [, claims = ""] = String(request?.["serviceAccountToken"]).split(".");
  expect(JSON.parse(Buffer.from(claims, "base64url").toString())).toMatchObject({
    aud: ["registry"],
    "kubernetes.io": { pod: { name: "member" }, serviceaccount: { name: "robot" } },
  });
});

test("no more than maxParallelImagePulls run at once, and one by default", async ({ ns, node }) => {
  const limits = [
    { most: 1, config: undefined },
    { most: 2, config: { serializeImagePulls: false, maxParallelImagePulls: 2 } },
  ];
  for (const { most, config } of limits) {
    if (config) await node.restartKubelet({ config });
    const registry = await startSlowRegistry();
    const tags = ["1", "2", "latest"].slice(0, most + 1);
    const names = tags.map((tag) => `p${most}-${tag}`);
    for (const tag of tags) await ns.create(`p${most}-${tag}`, { containers: [always(registry.image(tag))] });
    for (const name of names) await ns.event(name, "Pulling");
    await until(`${most} pulls`, () => registry.hanging().length >= most);
    await new Promise((resolve) => setTimeout(resolve, 2000));
    expect(registry.hanging()).toHaveLength(most);
    registry.open();
    for (const name of names) await ns.wait(name);
  }
});

test("a pull past registryPullQPS fails, and says so", async ({ ns, node }) => {
  await node.restartKubelet({ config: { registryPullQPS: 1, registryBurst: 1 } });
  const containers = ["a", "b", "c", "d"].map((name) => always(`${ns.name}:${name}`, name));
  await ns.create("p", { containers });
  await ns.event("p", "Failed", /pull QPS exceeded/);
});

test("an image volume shows an image's files, read-only, once its gate is on", async ({ ns, node }) => {
  await node.restartKubelet({ config: { featureGates: { ImageVolume: true } } });
  const reference = `${ns.name}:1`;
  await pushImage(reference, { files: { "/data/text": "shipped\n" } });
  const volumeMounts = [{ name: "v", mountPath: "/v" }];
  await ns.create("never", {
    volumes: [{ name: "v", image: { reference: "absent:1", pullPolicy: "Never" } }],
    containers: [container(idle, { volumeMounts })],
  });
  const spec = {
    volumes: [{ name: "v", image: { reference } }],
    containers: [container("cat /v/data/text; touch /v/new 2>&1", { volumeMounts })],
  };
  // containerd mounts images since 2.1.
  if (/^(1\.|2\.0)/.test(currentCluster().programs.containerdVersion)) {
    await ns.create("p", spec);
    await waitingMessages(ns, "p", "CreateContainerError", ["main"]);
  } else {
    expect(await outputsOf(ns, "p", spec)).toEqual({ main: "shipped\ntouch: /v/new: Read-only file system" });
  }
  expect((await waitingMessages(ns, "never", "ErrImageNeverPull", ["main"])).main).toContain('"absent:1"');
});

test("deleting a pod interrupts its pull", differs("deletion-interrupts-a-wait"), async ({ ns }) => {
  const registry = await startSlowRegistry();
  await ns.create("p", { containers: [always(registry.image("1"))], terminationGracePeriodSeconds: 3600 });
  await ns.event("p", "Pulling");
  await until("the pull to hang", () => registry.hanging().length === 1);
  await ns.delete("p");
  await ns.gone("p");
  await until("the runtime to give the pull up", () => registry.hanging().length === 0, { timeoutMs: 20_000 });
});

test("equal pulls are shared", differs("image-pulls-run-ahead-and-are-shared"), async ({ ns }) => {
  const registry = await startSlowRegistry();
  const names = ["a", "b", "c"];
  for (const name of names) await ns.create(name, { containers: [always(registry.image("1"))] });
  for (const name of names) await ns.event(name, "Pulling");
  registry.open();
  for (const name of names) await ns.wait(name);
  expect(registry.asked).toEqual(["1"]);
});

test(
  "a pull runs ahead while its pod waits, delays no other, and fails unseen",
  differs("image-pulls-run-ahead-and-are-shared"),
  async ({ ns }) => {
    const registry = await startSlowRegistry();
    const tag = ns.name;
    const main = container(idle, { image: registry.image(tag), volumeMounts: [{ name: "v", mountPath: "/v" }] });
    await ns.create("p", { volumes: [{ name: "v", configMap: { name: "late" } }], containers: [main] });
    await until("the early pull", () => registry.hanging().includes(tag));
    await ns.start("urgent", { containers: [always(facts.image)] });

    // The tag does not exist yet, so the early pull fails if it is still on.
    registry.open();
    await ns.start("later", { containers: [always(facts.image)] });
    await pushImage(`busybox:${tag}`);
    await core.createNamespacedConfigMap({ namespace: ns.name, body: { metadata: { name: "late" } } });
    await ns.wait("p");
    const reasons = new Set(ns.history("p").map((pod) => statusOf(pod)?.state?.waiting?.reason));
    expect(reasons).toEqual(new Set([undefined, "ContainerCreating"]));
    expect(ns.events("p").filter(({ reason }) => reason === "Failed" || reason === "BackOff")).toEqual([]);
  },
);
