import { rmSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { currentCluster, daemon, facts, until } from "@kubelet-ts/dev/cluster";
import type { CoreV1Event, V1ObjectMeta, V1Pod, V1PodSpec } from "@kubernetes/client-node";
import { allow, core, follow, kubectl, strategicMerge } from "./api.ts";
import { isReady, podSpec } from "./pods.ts";

/** A scenario's own Kubernetes namespace, with a live view of its pods and events. */
export interface TestNamespace {
  readonly name: string;
  /** Creates a pod that is bound to the node. By default it has one idle container, `main`. */
  create(name: string, spec?: Partial<V1PodSpec>, metadata?: V1ObjectMeta): Promise<V1Pod>;
  /** Creates a pod and waits until it is Ready. */
  start(name: string, spec?: Partial<V1PodSpec>, metadata?: V1ObjectMeta): Promise<V1Pod>;
  get(name: string): V1Pod | undefined;
  /** Every version of the pod so far, oldest first. */
  history(name: string): V1Pod[];
  /** Waits until the pod passes the test, which is by default that it is Ready. */
  wait(name: string, test?: (pod: V1Pod) => unknown, timeoutMs?: number): Promise<V1Pod>;
  /**
   * The Go kubelet does some things only at a pod's next sync, which may be a minute away. While `work` lasts, this
   * brings those syncs on by changing the pod. Ours gets no such help.
   */
  nudging<T>(name: string, work: Promise<T>): Promise<T>;
  delete(name: string, gracePeriodSeconds?: number): Promise<void>;
  gone(name: string): Promise<void>;
  events(name: string): CoreV1Event[];
  /** Waits for an event about the pod. */
  event(name: string, reason: string, message?: RegExp): Promise<CoreV1Event>;
  logs(name: string, options?: { container?: string; previous?: boolean }): Promise<string>;
  /** Runs a script in the pod's first container, and returns its trimmed output. */
  sh(name: string, script: string): Promise<string>;
  kubectl(...args: string[]): Promise<string>;
  /** The text of a static pod in this namespace. */
  manifest(name: string, spec?: Partial<V1PodSpec>): string;
  /** Puts a file in the manifest folder until the scenario ends, and returns its path. */
  writeManifest(fileName: string, text: string): string;
  /** What a person needs to see after a failure. */
  describe(): string;
  close(): Promise<void>;
}

export async function createNamespace(): Promise<TestNamespace> {
  const created = await core.createNamespace({ body: { metadata: { generateName: "e2e-", labels: { e2e: "" } } } });
  const namespace = created.metadata?.name ?? "";
  // A pod is refused until this exists, and the controller that makes it may be behind.
  await core.createNamespacedServiceAccount({ namespace, body: { metadata: { name: "default" } } }).catch(allow(409));
  const path = `/api/v1/namespaces/${namespace}`;
  const pods = await follow(`${path}/pods`, () => core.listNamespacedPod({ namespace }));
  const events = await follow(`${path}/events`, () => core.listNamespacedEvent({ namespace }));
  await until("the root certificate", () => core.readNamespacedConfigMap({ namespace, name: "kube-root-ca.crt" }));
  const manifests = new Set<string>();
  const local = { intervalMs: 25 };

  const self: TestNamespace = {
    name: namespace,
    create: (name, spec, metadata) =>
      core.createNamespacedPod({
        namespace,
        body: { metadata: { name, ...metadata }, spec: podSpec({ nodeName: facts.nodeName, ...spec }) },
      }),
    async start(name, spec, metadata) {
      await self.create(name, spec, metadata);
      return self.wait(name);
    },
    get: (name) => pods.current().find((pod) => pod.metadata?.name === name),
    history: (name) => pods.history.filter((pod) => pod.metadata?.name === name),
    wait(name, test = isReady, timeoutMs) {
      // A state that lasted only a moment counts too.
      const from = pods.history.length;
      const since = (): V1Pod[] => pods.history.slice(from).filter((pod) => pod.metadata?.name === name);
      const look = (): V1Pod | undefined => [self.get(name), ...since()].find((pod) => pod && test(pod));
      return until(`the pod ${name} to pass ${test.name || String(test)}`, look, { ...local, timeoutMs });
    },
    nudging(name, work) {
      if (currentCluster().kubelet.kind !== "go") return work;
      const nudge = (): void => {
        const body = { metadata: { annotations: { nudge: String(Date.now()) } } };
        void core.patchNamespacedPod({ namespace, name, body }, strategicMerge).catch(allow(404));
      };
      const timer = setInterval(nudge, 2000);
      return work.finally(() => clearInterval(timer));
    },
    async delete(name, gracePeriodSeconds) {
      await core.deleteNamespacedPod({ namespace, name, gracePeriodSeconds });
    },
    async gone(name) {
      await until(`the pod ${name} to go`, () => !self.get(name), local);
    },
    events: (name) => events.current().filter((event) => event.involvedObject.name === name),
    event(name, reason, message = /^/) {
      const matches = (event: CoreV1Event): boolean => event.reason === reason && message.test(event.message ?? "");
      return until(
        `a ${reason} event about ${name} that matches ${message}`,
        () => self.events(name).find(matches),
        local,
      );
    },
    logs: (name, options) => core.readNamespacedPodLog({ namespace, name, ...options }),
    sh: async (name, script) => (await self.kubectl("exec", name, "--", "sh", "-c", script)).trim(),
    kubectl: (...args) => kubectl(`--namespace=${namespace}`, ...args),
    manifest: (name, spec) =>
      JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name, namespace }, spec: podSpec(spec) }),
    writeManifest(fileName, text) {
      const [draft, target] = [
        join(facts.manifests, `.${namespace}`),
        join(facts.manifests, `${namespace}-${fileName}`),
      ];
      writeFileSync(draft, text);
      renameSync(draft, target);
      manifests.add(target);
      return target;
    },
    describe() {
      const marks = [namespace, ...new Set(pods.history.map((pod) => pod.metadata?.uid ?? namespace))];
      const logged = daemon("kubelet")
        .log()
        .split("\n")
        .filter((line) => marks.some((mark) => line.includes(mark)));
      return [
        ...pods.current().map((pod) => `pod ${pod.metadata?.name}: ${JSON.stringify(pod.status)}`),
        ...events.current().map((event) => `event ${event.involvedObject.name} ${event.reason}: ${event.message}`),
        ...logged.slice(-10).map((line) => line.slice(0, 400)),
      ].join("\n");
    },
    async close() {
      try {
        for (const manifest of manifests) rmSync(manifest, { force: true });
        await core.deleteCollectionNamespacedPod({ namespace, gracePeriodSeconds: 1 });
        await core.deleteNamespace({ name: namespace });
      } finally {
        await Promise.all([pods.stop(), events.stop()]);
      }
    },
  };
  return self;
}
