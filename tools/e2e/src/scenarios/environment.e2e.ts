import type { V1EnvVar } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  core,
  facts,
  isFinished,
  isReady,
  outputsOf,
  pushImage,
  readNode,
  run,
  statusOf,
  test,
  uidOf,
  until,
  waitingMessages,
} from "../harness/index.ts";

/** Reads the output of `env`. */
function variablesIn(output = ""): Record<string, string> {
  return Object.fromEntries(
    [...output.matchAll(/^([^=\n]+)=(.*)$/gm)].map(([, name = "", value = ""]) => [name, value]),
  );
}

const printsEnvironment = { name: "main", image: facts.image, command: ["env"] };

test("command, args and workingDir replace the image's own, and $(VAR) is expanded in them", async ({ ns }) => {
  const image = `${ns.name}:1`;
  await pushImage(image, { config: { Entrypoint: ["echo", "entry"], Cmd: ["cmd"], WorkingDir: "/www" } });
  const env = [
    { name: "A", value: "a" },
    { name: "B", value: "$(A)-$(LATER)" },
    { name: "LATER", value: "later" },
  ];
  const containers = [
    { name: "args", image, args: ["own"] },
    { name: "command", image, command: ["pwd"] },
    { name: "folder", image, command: ["pwd"], workingDir: "/made/on/demand" },
    { name: "expanded", image, env, command: ["echo", "$(B)"], args: ["$$(A)", "$(NONE)", "$A", "$(LATER)", "$(A"] },
  ];
  expect(await outputsOf(ns, "p", { containers })).toEqual({
    args: "entry own",
    command: "/www",
    folder: "/made/on/demand",
    expanded: "a-$(LATER) $(A) $(NONE) $A later $(A",
  });
});

test("variables come from ConfigMaps and Secrets, whole or by key, and env wins over envFrom", async ({ ns }) => {
  const namespace = ns.name;
  const data = { SHARED: "config", "odd.key-1": "é", RAW: "$(SHARED)", OWN: "config" };
  await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "c" }, data } });
  await core.createNamespacedSecret({ namespace, body: { metadata: { name: "s" }, stringData: { SHARED: "hüsh" } } });
  const envFrom = [
    { configMapRef: { name: "c" } },
    { secretRef: { name: "s" } },
    { prefix: "P_", configMapRef: { name: "c" } },
    { configMapRef: { name: "absent", optional: true } },
    { secretRef: { name: "absent", optional: true } },
  ];
  const env = [
    { name: "OWN", value: "own+$(P_SHARED)" },
    { name: "BY_KEY", valueFrom: { configMapKeyRef: { name: "c", key: "odd.key-1" } } },
    { name: "SECRET", valueFrom: { secretKeyRef: { name: "s", key: "SHARED" } } },
    { name: "NO_KEY", valueFrom: { configMapKeyRef: { name: "c", key: "absent", optional: true } } },
    { name: "NO_OBJECT", valueFrom: { secretKeyRef: { name: "absent", key: "k", optional: true } } },
    { name: "EMPTY" },
  ];
  const { main } = await outputsOf(ns, "p", { containers: [{ ...printsEnvironment, envFrom, env }] });
  expect(variablesIn(main)).toMatchObject({
    SHARED: "hüsh",
    "odd.key-1": "é",
    RAW: "$(SHARED)",
    P_SHARED: "config",
    OWN: "own+config",
    BY_KEY: "é",
    SECRET: "hüsh",
    EMPTY: "",
  });
  expect(main).not.toMatch(/^NO_/m);
});

test("field references give the pod's names, labels and addresses", async ({ ns }) => {
  await core.createNamespacedServiceAccount({ namespace: ns.name, body: { metadata: { name: "robot" } } });
  const paths = [
    ...["name", "namespace", "uid", "labels['tier']", "labels['absent']", "annotations['note']"].map(
      (field) => `metadata.${field}`,
    ),
    ...["spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"],
  ];
  const env = paths.map((fieldPath) => ({ name: fieldPath, valueFrom: { fieldRef: { fieldPath } } }));
  const spec = { serviceAccountName: "robot", containers: [{ ...printsEnvironment, env }] };
  const { main } = await outputsOf(ns, "p", spec, { labels: { tier: "web" }, annotations: { note: 'a "b"' } });
  const variables = variablesIn(main);
  expect(variables).toMatchObject({
    "metadata.name": "p",
    "metadata.namespace": ns.name,
    "metadata.uid": uidOf(await ns.wait("p", isFinished)),
    "metadata.labels['tier']": "web",
    "metadata.labels['absent']": "",
    "metadata.annotations['note']": 'a "b"',
    "spec.nodeName": facts.nodeName,
    "spec.serviceAccountName": "robot",
    "status.hostIP": facts.nodeIp,
    "status.hostIPs": facts.nodeIp,
    "status.podIPs": variables["status.podIP"],
  });
  expect(variables["status.podIP"]).toMatch(/^10\.201\./);
});

test("resource references round up exactly, and a missing limit is the node's allocatable", async ({ ns }) => {
  const reference = (name: string, resource: string, divisor?: string, containerName?: string): V1EnvVar => ({
    name,
    valueFrom: { resourceFieldRef: { resource, divisor, containerName } },
  });
  const env = [
    reference("MILLI", "limits.cpu", "1m"),
    reference("CORES", "limits.cpu"),
    reference("ASKED", "requests.cpu", "1m"),
    reference("BYTES", "limits.memory"),
    reference("MEBI", "limits.memory", "1Mi"),
    reference("KILO", "requests.memory", "1k"),
    reference("DISK", "requests.ephemeral-storage", "1Ki"),
    reference("NO_REQUEST", "requests.memory", "1", "bare"),
    reference("NO_LIMIT", "limits.memory", "1Ki", "bare"),
  ];
  const resources = {
    limits: { cpu: "2.007", memory: "100M" },
    requests: { cpu: "7m", memory: "1Mi", "ephemeral-storage": "1Mi" },
  };
  const containers = [{ ...printsEnvironment, env, resources }, container("true", { name: "bare" })];
  const { main } = await outputsOf(ns, "p", { containers });
  expect(variablesIn(main)).toMatchObject({
    MILLI: "2007",
    CORES: "3",
    ASKED: "7",
    BYTES: "100000000",
    MEBI: "96",
    KILO: "1049",
    DISK: "1024",
    NO_REQUEST: "0",
    NO_LIMIT: (await readNode()).status?.allocatable?.["memory"]?.replace(/Ki$/, ""),
  });
});

test("service links name the Services of the namespace, and only the API server when they are off", async ({ ns }) => {
  const namespace = ns.name;
  const ports = [
    { name: "dns-udp", port: 53, protocol: "UDP" },
    { name: "web", port: 80 },
  ];
  const headless = { metadata: { name: "headless" }, spec: { ports, clusterIP: "None" } };
  await core.createNamespacedService({ namespace, body: headless });
  const { spec } = await core.createNamespacedService({
    namespace,
    body: { metadata: { name: "my-db" }, spec: { ports } },
  });
  const ip = spec?.clusterIP;

  // The kubelet may hear of a pod before it hears of an earlier Service.
  let tries = 0;
  const linked = await until("a pod that knows the Service", async () => {
    const { main } = await outputsOf(ns, `on-${tries++}`, { containers: [printsEnvironment] });
    return main?.includes("MY_DB") && main;
  });
  expect(variablesIn(linked)).toMatchObject({
    MY_DB_SERVICE_HOST: ip,
    MY_DB_SERVICE_PORT: "53",
    MY_DB_SERVICE_PORT_DNS_UDP: "53",
    MY_DB_PORT: `udp://${ip}:53`,
    MY_DB_PORT_80_TCP: `tcp://${ip}:80`,
    MY_DB_PORT_80_TCP_PROTO: "tcp",
    MY_DB_PORT_80_TCP_PORT: "80",
    MY_DB_PORT_80_TCP_ADDR: ip,
  });
  expect(linked).not.toContain("HEADLESS");

  const { main } = await outputsOf(ns, "off", { enableServiceLinks: false, containers: [printsEnvironment] });
  expect(main).not.toContain("MY_DB");
  expect(variablesIn(main)).toMatchObject({ KUBERNETES_SERVICE_HOST: "10.96.0.1", KUBERNETES_SERVICE_PORT: "443" });
});

test("stdin stays open for an attach, stdinOnce closes it after that, and tty gives a terminal", async ({ ns }) => {
  const containers = [
    container("cat; echo closed", { stdin: true, stdinOnce: true }),
    container("cat; tty", { name: "plain" }),
    container("tty", { name: "terminal", stdin: true, tty: true }),
  ];
  const outputs = outputsOf(ns, "p", { containers });
  await ns.wait("p", (pod) => statusOf(pod)?.state?.running);
  await run(["sh", "-c", `echo typed | kubectl --namespace=${ns.name} attach --stdin p --container=main`]);
  expect(await outputs).toEqual({ main: "typed\nclosed", plain: "not a tty", terminal: "/dev/pts/0" });
});

test("a termination message comes from its file, or on request from the log of a failure", async ({ ns }) => {
  const terminationMessagePolicy = "FallbackToLogsOnError";
  const containers = [
    container("printf bye >/dev/termination-log", { name: "usual" }),
    container("printf own >/tmp/last; echo log; exit 1", {
      name: "own",
      terminationMessagePath: "/tmp/last",
      terminationMessagePolicy,
      securityContext: { runAsUser: 1000 },
    }),
    container("seq 100; exit 1", { name: "failed", terminationMessagePolicy }),
    container("echo log", { name: "succeeded", terminationMessagePolicy }),
    container("seq 9999 >/dev/termination-log", { name: "long" }),
  ];
  await ns.create("p", { restartPolicy: "Never", containers });
  const pod = await ns.wait("p", isFinished);

  const lines = (first: number, last: number): string =>
    Array.from({ length: last - first + 1 }, (_, index) => `${first + index}\n`).join("");
  const messages = containers.map(({ name }) => statusOf(pod, name)?.state?.terminated?.message);
  // Only a file's last 4 KiB are read, and the five containers share 12 KiB.
  expect(messages).toEqual(["bye", "own", lines(21, 100), undefined, lines(1, 9999).slice(-4096).slice(0, 2457)]);
});

test("a missing object or key holds back only its container, is named, and is waited for", async ({ ns }) => {
  const namespace = ns.name;
  await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "c" } } });
  const containers = [
    container(undefined, { name: "object", envFrom: [{ secretRef: { name: "s" } }] }),
    container(undefined, {
      name: "key",
      env: [{ name: "K", valueFrom: { configMapKeyRef: { name: "c", key: "k" } } }],
    }),
    container(),
  ];
  await ns.create("p", { containers });
  expect(await waitingMessages(ns, "p", "CreateContainerConfigError", ["object", "key"])).toEqual({
    object: 'secret "s" not found',
    key: `couldn't find key k in ConfigMap ${namespace}/c`,
  });
  await ns.event("p", "Failed", /^Error: secret "s" not found$/);
  await ns.wait("p", (pod) => statusOf(pod)?.state?.running);

  await core.createNamespacedSecret({ namespace, body: { metadata: { name: "s" } } });
  await core.replaceNamespacedConfigMap({ namespace, name: "c", body: { metadata: { name: "c" }, data: { k: "v" } } });
  await ns.wait("p", isReady);
});

test("a Secret that is not text never becomes a variable with other bytes", async ({ ns }) => {
  const body = { metadata: { name: "s" }, data: { K: btoa("a\xffb") } };
  await core.createNamespacedSecret({ namespace: ns.name, body });
  await ns.create("p", { containers: [container(undefined, { envFrom: [{ secretRef: { name: "s" } }] })] });
  expect((await waitingMessages(ns, "p", "CreateContainerError", ["main"])).main).toContain("invalid UTF-8");
});
