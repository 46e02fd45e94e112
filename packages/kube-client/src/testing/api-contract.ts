import assert from "node:assert/strict";
import type { ContractCase } from "@kubelet-ts/base/testing";
import type { ConfigMap, Pod, PodStatus } from "@kubelet-ts/kube-model";
import { ApiError } from "../api-error.ts";
import type { KubeClient, WatchEvent } from "../client.ts";
import { fieldEquals } from "../paths.ts";
import { configMaps, nodes, pods, serviceAccounts, tokenReviews, type TokenRequest } from "../resources.ts";
import { strategicPatch } from "../strategic-patch.ts";

export interface ApiSubject {
  /** It may do anything. */
  client: KubeClient;
  /** Exists, is for this one case, and has a service account `default`. */
  namespace: string;
}

/** No agent runs a node of this name, so its pods stay as the case leaves them. */
const nodeOf = (namespace: string): string => `nobody-${namespace}`;

function createConfigMap({ client, namespace }: ApiSubject, name: string, more: ConfigMap = {}): Promise<ConfigMap> {
  return client.create(configMaps, { metadata: { namespace, name }, data: { a: "1" }, ...more });
}

async function withPod({ client, namespace }: ApiSubject, work: (pod: Pod) => Promise<void>): Promise<void> {
  const spec = { nodeName: nodeOf(namespace), containers: [{ name: "main", image: "busybox:1" }] };
  const pod = await client.create(pods, { metadata: { namespace, name: "pod", uid: "" }, spec });
  try {
    await work(pod);
  } finally {
    await client.delete(pods, pod.metadata, { gracePeriodSeconds: 0 });
  }
}

async function take<T>(watch: AsyncIterable<WatchEvent<T>>, count: number): Promise<WatchEvent<T>[]> {
  const taken: WatchEvent<T>[] = [];
  for await (const event of watch) if (event.type !== "BOOKMARK" && taken.push(event) === count) break;
  return taken;
}

export const apiContract: readonly ContractCase<ApiSubject>[] = [
  {
    name: "an object is created once, read back, and deleted once",
    async run(subject) {
      const { client, namespace } = subject;
      const name = { namespace, name: "a" };
      assert.equal(await client.get(configMaps, name), undefined);
      const data = JSON.parse('{"__proto__":"é😀"}') as Record<string, string>;
      const created = await createConfigMap(subject, "a", { data });
      assert.ok(created.metadata?.uid && created.metadata.resourceVersion && created.metadata.creationTimestamp);
      assert.deepEqual(Object.entries(created.data ?? {}), [["__proto__", "é😀"]]);
      assert.deepEqual(await client.get(configMaps, name), created);
      await assert.rejects(createConfigMap(subject, "a"), { status: 409, code: "AlreadyExists" });
      await assert.rejects(client.delete(configMaps, name, { preconditions: { uid: "other" } }), { code: "Conflict" });
      assert.deepEqual([await client.delete(configMaps, name), await client.delete(configMaps, name)], [true, false]);
      await assert.rejects(client.patch(configMaps, name, {}), { status: 404, code: "NotFound" });
    },
  },
  {
    name: "a write from a stale version conflicts, and one that changes nothing keeps the version",
    async run(subject) {
      const { client, namespace } = subject;
      const first = await createConfigMap(subject, "a");
      const second = await client.update(configMaps, { ...first, data: { a: "2" } });
      await assert.rejects(client.update(configMaps, first), { status: 409, code: "Conflict" });
      const stale = { metadata: { resourceVersion: first.metadata?.resourceVersion }, data: { a: "3" } };
      await assert.rejects(client.patch(configMaps, { namespace, name: "a" }, stale), { code: "Conflict" });
      const same = await client.patch(configMaps, { namespace, name: "a" }, { data: { a: "2" } }, { type: "merge" });
      assert.equal(same.metadata?.resourceVersion, second.metadata?.resourceVersion);
    },
  },
  {
    name: "an immutable object refuses new data",
    async run(subject) {
      const created = await createConfigMap(subject, "a", { immutable: true });
      await assert.rejects(subject.client.update(configMaps, { ...created, data: { a: "2" } }), { status: 422 });
    },
  },
  {
    name: "a watch from a list's version tells what happened since to the selected objects, in order",
    async run(subject) {
      const { client, namespace } = subject;
      const selection = { namespace, fieldSelector: fieldEquals("metadata.name", "b") };
      await createConfigMap(subject, "a");
      const { items, resourceVersion } = await client.list(configMaps, selection);
      assert.deepEqual(items, []);
      await createConfigMap(subject, "b");
      const watched = take(client.watch(configMaps, { ...selection, resourceVersion }), 3);
      await client.patch(configMaps, { namespace, name: "a" }, { data: { a: "other" } });
      await client.patch(configMaps, { namespace, name: "b" }, { data: { a: "2" } });
      await client.delete(configMaps, { namespace, name: "b" });
      const told = (await watched).map(({ type, object }) => `${type} ${object.kind} ${object.data?.a}`);
      assert.deepEqual(told, ["ADDED ConfigMap 1", "MODIFIED ConfigMap 2", "DELETED ConfigMap 2"]);
    },
  },
  {
    name: "a watch ends when its time is up, and fails when it is cancelled",
    async run({ client, namespace }) {
      const options = { namespace, fieldSelector: fieldEquals("metadata.name", "none") };
      const controller = new AbortController();
      const cancelled = take(client.watch(configMaps, { ...options, signal: controller.signal }), 1);
      assert.deepEqual(await take(client.watch(configMaps, { ...options, timeoutSeconds: 1 }), 1), []);
      controller.abort(new Error("enough"));
      await assert.rejects(cancelled, { message: "enough" });
    },
  },
  {
    name: "a pod's status is written only through its subresource, and only under the right UID",
    run: (subject) =>
      withPod(subject, async ({ metadata, status }) => {
        const { client } = subject;
        assert.deepEqual([status?.phase, status?.qosClass, metadata.generation], ["Pending", "BestEffort", 1]);
        const change = { spec: { activeDeadlineSeconds: 100 }, status: { message: "hello" } };
        const viaStatus = await client.patch(pods, metadata, change, { subresource: "status" });
        assert.deepEqual([viaStatus.spec.activeDeadlineSeconds, viaStatus.status?.message], [undefined, "hello"]);
        const direct = await client.patch(pods, metadata, { ...change, status: { message: "other" } });
        assert.deepEqual([direct.metadata.generation, direct.status?.message], [2, "hello"]);
        const foreign = client.patch(pods, metadata, { metadata: { uid: "other" } }, { subresource: "status" });
        await assert.rejects(foreign, { status: 422, code: "Invalid", message: /metadata\.uid/ });
      }),
  },
  {
    name: "status patches arrive at the wanted status, and keep a condition that someone else wrote",
    run: (subject) =>
      withPod(subject, async ({ metadata }) => {
        const write = (patch = {}): Promise<Pod> =>
          subject.client.patch(pods, metadata, patch, { subresource: "status" });
        const [a, b, c] = [
          { type: "A", status: "False" },
          { type: "B", status: "True" },
          { type: "C", status: "True" },
        ];
        const [v4, v6] = [{ ip: "10.0.0.1" }, { ip: "fd00::1" }];
        const steps: PodStatus[] = [
          { conditions: [{ ...a, reason: "Why" }, b], podIP: v4.ip, podIPs: [v4, v6], message: "hello" },
          { conditions: [c, a], podIP: v6.ip, podIPs: [v6] },
          { conditions: [a, c] },
          {},
        ];
        await write({ status: { conditions: [{ type: "Theirs", status: "True" }] } });
        for (const [index, wanted] of steps.entries()) {
          const { status = {} } = await write(strategicPatch({ status: steps[index - 1] }, { status: wanted }));
          const conditions = status.conditions?.filter(({ type }) => type !== "Theirs");
          assert.equal(status.conditions?.length, (wanted.conditions?.length ?? 0) + 1);
          assert.equal(strategicPatch({ ...status, conditions, phase: null, qosClass: null }, wanted), undefined);
        }
      }),
  },
  {
    name: "a node keeps the status that it registers with, and two addresses of one type",
    async run({ client, namespace }) {
      const name = `${nodeOf(namespace)}-registered`;
      const addresses = ["10.0.0.1", "fd00::1", "10.0.0.2"].map((address) => ({ type: "InternalIP", address }));
      const [before, after] = [{ addresses: addresses.slice(0, 2) }, { addresses: addresses.slice(1) }];
      const created = await client.create(nodes, { metadata: { name }, spec: { unschedulable: true }, status: before });
      try {
        assert.deepEqual(created.status?.addresses, before.addresses);
        const patch = strategicPatch({ status: before }, { status: after }) ?? {};
        const { status } = await client.patch(nodes, { name }, patch, { subresource: "status" });
        assert.deepEqual(status?.addresses, after.addresses);
      } finally {
        await client.delete(nodes, { name });
      }
    },
  },
  {
    name: "a bound pod is deleted gracefully, its grace only shrinks, and zero removes it",
    run: (subject) =>
      withPod(subject, async ({ metadata }) => {
        const { client, namespace } = subject;
        const graceAfter = async (gracePeriodSeconds?: number): Promise<number | undefined> => {
          await client.delete(pods, metadata, { gracePeriodSeconds, preconditions: { uid: metadata.uid } });
          return (await client.get(pods, metadata))?.metadata.deletionGracePeriodSeconds;
        };
        assert.deepEqual([await graceAfter(), await graceAfter(60), await graceAfter(20)], [30, 30, 20]);
        const fieldSelector = fieldEquals("spec.nodeName", nodeOf(namespace));
        const { items, resourceVersion } = await client.list(pods, { fieldSelector });
        assert.deepEqual(
          items.map((pod) => [pod.kind, pod.metadata.generation]),
          [["Pod", 2]],
        );
        assert.equal(await graceAfter(0), undefined);
        const told = await take(client.watch(pods, { fieldSelector, resourceVersion }), 2);
        assert.deepEqual(
          told.map(({ type }) => type),
          ["MODIFIED", "DELETED"],
        );
      }),
  },
  {
    name: "a pod that has ended is deleted at once",
    run: (subject) =>
      withPod(subject, async ({ metadata }) => {
        await subject.client.patch(pods, metadata, { status: { phase: "Succeeded" } }, { subresource: "status" });
        await subject.client.delete(pods, metadata);
        assert.equal(await subject.client.get(pods, metadata), undefined);
      }),
  },
  {
    name: "a token is issued only for the very pod that it is bound to",
    run: (subject) =>
      withPod(subject, async ({ metadata: { name, namespace, uid } }) => {
        const request = (boundUid: string): Promise<TokenRequest> =>
          subject.client.post<TokenRequest>(
            serviceAccounts,
            { namespace, name: "default", subresource: "token" },
            {
              spec: {
                audiences: [],
                expirationSeconds: 600,
                boundObjectRef: { apiVersion: "v1", kind: "Pod", name, uid: boundUid },
              },
            },
          );
        const { spec, status } = await request(uid);
        assert.ok(status?.token && status.expirationTimestamp);
        assert.equal(spec.expirationSeconds, 600);
        await assert.rejects(request("other"), (error) => error instanceof ApiError && error.status === 409);
      }),
  },
  {
    name: "a made-up token belongs to nobody",
    async run({ client }) {
      const { status } = await client.create(tokenReviews, { spec: { token: "made-up" } });
      assert.ok(status && !status.authenticated);
    },
  },
];
