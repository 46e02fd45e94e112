import { createExpander, type Container, type KubeService } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { environmentOf } from "./environment.ts";

const service = (namespace: string, name: string, clusterIP: string): KubeService => ({
  metadata: { namespace, name },
  spec: { clusterIP, ports: [{ name: "web-ui", port: 80, protocol: "TCP" }] },
});

async function variables(fields: Partial<Container>, services: KubeService[] = [], enableServiceLinks = true) {
  const found = <T>(object: T | undefined) =>
    object ? { kind: "found" as const, object } : { kind: "missing" as const };
  const environment = await environmentOf(
    {
      pod: makePod("p", { enableServiceLinks }, { namespace: "shop" }),
      podIps: ["10.0.0.2", "fd00::2"],
      nodeIps: ["192.0.2.1"],
      allocatable: {},
      services,
      configMap: async (name) =>
        name === "away"
          ? { kind: "unknown", message: "no answer" }
          : found(name === "map" ? { data: JSON.parse('{"A": "$(B)", "__proto__": "legal"}') } : undefined),
      secret: async (name) =>
        found(
          name === "secret" ? { data: { key: "c2VjcmV0" } } : name === "binary" ? { data: { key: "/w==" } } : undefined,
        ),
    },
    makeContainer("main", fields),
  );
  return [...environment].map(([name, value]) => `${name}=${value}`);
}

test.each([
  ["$(A)-$(A)", "1-1"],
  ["$(MISSING)", "$(MISSING)"],
  ["$$(A)", "$(A)"],
  ["$$$(A)", "$1"],
  ["$(A", "$(A"],
  ["$(A)$($$", "1$($"],
  ["$A $ $()", "$A $ $()"],
  ["$(LOOP)", "$(A)$&"],
])("%s expands to %s", (text, expected) => {
  expect(createExpander((name) => ({ A: "1", LOOP: "$(A)$&" })[name])(text)).toBe(expected);
});

test("doubling every dollar sign protects any text", () => {
  const text = fc.string({ unit: fc.constantFrom("$", "(", ")", "A") });
  fc.assert(fc.property(text, (raw) => createExpander(() => "x")(raw.replaceAll("$", "$$$$")) === raw));
});

test("a megabyte of references that never close stays as it is", () => {
  const text = "$(".repeat(2 ** 19);
  expect(createExpander(() => "x")(text)).toHaveLength(text.length);
});

test("the words of one command share a limit", () => {
  const words = Array<string>(9).fill("$(BIG)");
  const expand = createExpander(() => "x".repeat(2 ** 20));
  expect(() => words.map(expand)).toThrow("references expand to more than 8 MiB, at $(BIG)");
});

test("variables that each double the last are refused", async () => {
  const doubles = Array.from({ length: 40 }, (_, index) => ({
    name: `V${index + 1}`,
    value: `$(V${index})`.repeat(2),
  }));
  await expect(variables({ env: [{ name: "V0", value: "x" }, ...doubles] })).rejects.toThrow(
    "the environment is larger than 8 MiB, at V22",
  );
});

test("so is an object that is brought in too many times", async () => {
  const envFrom = Array.from({ length: 5000 }, () => ({ prefix: "P".repeat(1000), configMapRef: { name: "map" } }));
  await expect(variables({ envFrom })).rejects.toThrow("the environment is larger than 8 MiB");
});

test("a value sees only what comes before it, and a referenced value is not expanded", async () => {
  const env = [
    { name: "B", value: "$(X_A) $(C)" },
    { name: "C", valueFrom: { secretKeyRef: { name: "secret", key: "key" } } },
    { name: "IPS", valueFrom: { fieldRef: { fieldPath: "status.podIPs" } } },
    { name: "SKIPPED", valueFrom: { configMapKeyRef: { name: "map", key: "constructor", optional: true } } },
  ];
  expect(await variables({ envFrom: [{ prefix: "X_", configMapRef: { name: "map" } }], env })).toEqual([
    "X_A=$(B)",
    "X___proto__=legal",
    "B=$(B) $(C)",
    "C=secret",
    "IPS=10.0.0.2,fd00::2",
  ]);
});

test.each([
  [{ secretKeyRef: { name: "gone", key: "k" } }, 'secret "gone" not found'],
  [{ configMapKeyRef: { name: "map", key: "k" } }, "couldn't find key k in ConfigMap shop/map"],
  [{ configMapKeyRef: { name: "away", key: "k", optional: true } }, "no answer"],
])("a source that cannot be read is named: %j", async (valueFrom, message) => {
  await expect(variables({ env: [{ name: "V", valueFrom }] })).rejects.toThrow(message);
});

test("a pod is told of its namespace's Services, and always of the API server", async () => {
  const services = [
    service("default", "kubernetes", "10.96.0.1"),
    service("shop", "my-db", "fd00::5"),
    service("other", "x", "10.96.0.9"),
  ];
  const all = await variables({}, services);
  expect(all).toEqual(expect.arrayContaining(["MY_DB_PORT=tcp://[fd00::5]:80", "MY_DB_SERVICE_PORT_WEB_UI=80"]));
  expect(all).toHaveLength(16);
  expect((await variables({}, services, false)).map((entry) => entry.split("_")[0])).toEqual(
    Array(8).fill("KUBERNETES"),
  );
});

test("bytes that are not text are refused by the variable's name, unless nothing is left of them", async () => {
  const envFrom = [{ secretRef: { name: "binary" } }];
  const replaced = { name: "key", value: "\u{10000}" };
  await expect(variables({ envFrom })).rejects.toThrow("the variable key would hold invalid UTF-8");
  await expect(variables({ envFrom, env: [{ name: "B", value: "$(key)" }, replaced] })).rejects.toThrow("variable B");
  expect(await variables({ envFrom, env: [replaced] })).toEqual(["key=\u{10000}"]);
});
