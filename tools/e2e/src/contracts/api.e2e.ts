import { createRecordingLogger, start } from "@kubelet-ts/base/testing";
import { daemon, facts } from "@kubelet-ts/dev/cluster";
import { systemHost } from "@kubelet-ts/host";
import {
  configMaps,
  createHttp2Transport,
  createKubeClient,
  createPodObjects,
  createReflector,
  loadKubeconfig,
  namespaces,
  pods,
  secrets,
  serviceAccounts,
  type KubeClient,
  type KubeClientOptions,
} from "@kubelet-ts/kube-client";
import { apiContract, type ApiSubject } from "@kubelet-ts/kube-client/testing";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";

const PATIENT = { timeout: 60_000, interval: 100 };

async function connect(kubeconfig: string, options?: Partial<KubeClientOptions>): Promise<KubeClient> {
  const transport = createHttp2Transport(await loadKubeconfig(kubeconfig, systemHost));
  onTestFinished(() => transport.close());
  return createKubeClient({ transport, qps: 0, ...options });
}

async function inNewNamespace(): Promise<ApiSubject> {
  const client = await connect(facts.adminKubeconfig);
  const { metadata } = await client.create(namespaces, { metadata: { generateName: "api-contract-" } });
  const namespace = metadata?.name ?? "";
  onTestFinished(async () => {
    await client.delete(namespaces, { name: namespace });
  });
  await expect.poll(() => client.get(serviceAccounts, { namespace, name: "default" }), PATIENT).toBeDefined();
  return { client, namespace };
}

test.for(apiContract)("$name", async (rule) => {
  await rule.run(await inNewNamespace());
});

test("a node follows more objects than one connection carries, and still gets its pod's token", async () => {
  const { client, namespace } = await inNewNamespace();
  const { signal } = new AbortController();
  const objects = createPodObjects({ client: await connect(facts.kubeletKubeconfig) });
  const running = start(objects);
  onTestFinished(() => running.stop());
  const names = Array.from({ length: 150 }, (_, index) => `settings-${index}`);
  const volumes = names.map((name) => ({ name, configMap: { name } }));
  const pod = await client.create(pods, makePod("user", { nodeName: facts.nodeName, volumes }, { namespace }));
  onTestFinished(async () => {
    await client.delete(pods, pod.metadata, { gracePeriodSeconds: 0 });
  });

  objects.track(pod);
  const kinds = async (): Promise<string[]> =>
    (await Promise.all(names.map((name) => objects.configMap(namespace, name, signal)))).map(({ kind }) => kind);
  await expect.poll(kinds, PATIENT).toEqual(names.map(() => "missing"));
  for (const name of names) await client.create(configMaps, { metadata: { namespace, name } });
  await expect.poll(kinds, PATIENT).toEqual(names.map(() => "found"));
  expect((await objects.token({ namespace, serviceAccount: "default", pod }, signal)).token).toMatch(/^ey/);
  expect((await objects.secret(namespace, "not-this-nodes", signal)).kind).toBe("unknown");
});

test("a reflector outlives a frozen and a restarted API server, and each outage is logged once", async () => {
  const { client, namespace } = await inNewNamespace();
  const logger = createRecordingLogger();
  const follower = await connect(facts.adminKubeconfig, { logger });
  const reflector = createReflector({ client: follower, resource: secrets, namespace });
  const running = start(reflector);
  onTestFinished(() => running.stop());
  const notices = (): string[] => logger.lines.filter((line) => !line.startsWith('"API request"'));
  const expectToFollow = async (name: string): Promise<void> => {
    await expect.poll(() => client.create(secrets, { metadata: { namespace, name } }), PATIENT).toBeDefined();
    await expect.poll(() => reflector.get(`${namespace}/${name}`), PATIENT).toBeDefined();
  };
  const server = daemon("kube-apiserver");
  await expectToFollow("before");

  server.freeze();
  try {
    await expect.poll(() => reflector.failure.get()?.message, PATIENT).toContain("no answer to a ping");
    await expect.poll(notices, PATIENT).toHaveLength(1);
  } finally {
    server.thaw();
  }
  await expectToFollow("thawed");

  // A restarted server remembers no history, so a write that the reflector was not told of leaves it behind.
  const { resourceVersion } = await client.list(secrets, { namespace });
  await client.create(configMaps, { metadata: { namespace, name: "other" } });
  await server.stop();
  try {
    // A quick restart could fall between two tries, and then there would be no outage to log.
    await expect.poll(notices, PATIENT).toHaveLength(3);
  } finally {
    await server.start();
  }
  await expectToFollow("restarted");
  const stale = client.watch(secrets, { namespace, resourceVersion })[Symbol.asyncIterator]();
  await expect(stale.next()).rejects.toMatchObject({ status: 410, code: "Expired" });
  expect(notices().map((line) => line.includes("is back"))).toEqual([false, true, false, true]);
}, 240_000);
