import fc from "fast-check";
import { describe, expect, it } from "vitest";
import go from "./fixtures/go-kubelet-1.34.3.json" with { type: "json" };
import { staticPod } from "./identity.ts";
import { parseManifest } from "./manifest.ts";

const parse = (manifest: unknown) =>
  parseManifest(typeof manifest === "string" ? manifest : JSON.stringify(manifest), "node", "file");

function valid(manifest: unknown) {
  const parsed = parse(manifest);
  if (parsed.kind === "broken") throw new Error(parsed.problems.join("\n"));
  return parsed;
}

const pod = (spec = {}, container = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "app", ...metadata },
  spec: { containers: [{ name: "main", image: "busybox:1", ...container }], ...spec },
});
const withVolume = (volume: object, mount = {}) =>
  pod({ volumes: [{ name: "v", ...volume }] }, { volumeMounts: [{ name: "v", mountPath: "/v", ...mount }] });

describe("a valid manifest", () => {
  it("gets the defaults that the Go kubelet gave it", () => {
    const identity = { origin: "", digest: "", uid: "u", hash: "h", seen: "" };
    const { metadata, spec } = staticPod(valid(go.manifest).pods[0]!, identity, "file");
    expect(spec).toEqual(go.spec);
    expect(metadata).toMatchObject({ name: "rich-node", namespace: "default", labels: { app: "rich" } });
  });

  it.each([
    ["busybox", "Always"],
    ["registry:5000/busybox", "Always"],
    ["busybox:latest", "Always"],
    ["registry:5000/busybox:1", "IfNotPresent"],
    ["busybox@sha256:00", "IfNotPresent"],
  ])("pulls %s %s", (image, policy) => {
    expect(valid(pod({}, { image })).pods[0]!.spec.containers[0]!.imagePullPolicy).toBe(policy);
  });

  it("may ask for more than any node has, which is for admission to refuse", () => {
    const { spec } = valid(pod({}, { resources: { limits: { memory: "1e60" } } })).pods[0]!;
    expect(spec.containers[0]!.resources?.requests).toEqual({ memory: "9223372036854775807" });
  });

  it("has a digest that follows its meaning and not its layout", () => {
    const digest = (manifest: unknown) => valid(manifest).pods[0]!.digest;
    const yaml =
      "# note\r\nkind: Pod\r\napiVersion: v1\r\nspec: {containers: [{image: 'busybox:1', name: main}]}\r\nmetadata: {name: app}\r\n";
    expect(digest(yaml)).toBe(digest(pod()));
    expect(digest(pod({}, {}, { labels: { a: "b" } }))).not.toBe(digest(pod()));
  });

  it("may hold several documents and lists", () => {
    const { metadata, spec } = pod({}, {}, { name: "b" });
    const list = { apiVersion: "v1", kind: "PodList", items: [{ metadata, spec }] };
    const { pods } = valid(`${JSON.stringify(pod())}\n---\n${JSON.stringify(list)}`);
    expect(pods.map((each) => each.metadata.name)).toEqual(["app-node", "b-node"]);
    expect(valid({ ...list, items: [] }).pods).toEqual([]);
  });

  it("has its unknown and repeated fields noted by line", () => {
    const { pods, notes } = valid(
      "apiVersion: v1\nkind: Pod\nmetadata: {name: a, name: b}\nspec:\n  containers:\n  - name: c\n    image: i\n    comand: [x]\n",
    );
    expect(pods[0]!.metadata.name).toBe("b-node");
    expect(notes).toEqual([
      "line 3: metadata.name is set again; the last value counts",
      "line 8: spec.containers[0].comand is not a known field and is ignored (did you mean command?)",
    ]);
  });
});

describe("a broken manifest", () => {
  it.each([
    ["", "no pod in it"],
    ["just words", "the document must be a map"],
    [{ ...pod(), kind: "Deployment" }, "kind must be one of Pod"],
    [pod({ containers: [] }), "spec.containers is required"],
    [pod({}, {}, { name: "../x" }), "metadata.name must be"],
    [pod({}, {}, { name: "a".repeat(240) }), "too long"],
    [pod({}, {}, { namespace: "a/b" }), "metadata.namespace must be"],
    [pod({}, {}, { uid: ".." }), "metadata.uid must be"],
    [pod({}, { name: ".." }), "containers[0].name must be"],
    [pod({ hostname: "a\nb" }), "spec.hostname must be"],
    [withVolume({ name: "../v" }), "volumes[0].name must be"],
    [withVolume({}, { subPath: "a/../../b" }), "subPath must be a relative path"],
    [withVolume({}, { subPathExpr: "/etc" }), "subPathExpr must be a relative path"],
    [withVolume({}, { name: "other" }), "not in spec.volumes"],
    [withVolume({ hostPath: { path: "/a/.." } }), "path without '..'"],
    [withVolume({ hostPath: { path: "/a" }, emptyDir: {} }), "only one of emptyDir, hostPath"],
    [
      withVolume({ downwardAPI: { items: [{ path: "..data", fieldRef: { fieldPath: "metadata.name" } }] } }),
      "items[0].path",
    ],
    [
      pod({ securityContext: { seccompProfile: { type: "Localhost", localhostProfile: "../p" } } }),
      "localhostProfile must",
    ],
    [withVolume({ secret: { secretName: "s" } }), "cannot refer to an API object"],
    [withVolume({ projected: { sources: [{ serviceAccountToken: { path: "t" } }] } }), "cannot refer to an API object"],
    [pod({ serviceAccountName: "default" }), "cannot refer to an API object"],
    [pod({}, { envFrom: [{ configMapRef: { name: "c" } }] }), "cannot refer to an API object"],
    [pod({}, { env: [{ name: "PIN", value: 1234 }] }), "value must be text, not a number (put it in quotes)"],
    [pod({}, { command: "sh" }), "command must be a list, not text"],
    [pod({}, { resources: { limits: { cpu: "lots" } } }), "must be a quantity"],
    [pod({}, { resources: { limits: { cpu: 1 }, requests: { cpu: 2 } } }), "must not exceed the limit"],
    [pod({}, { livenessProbe: {} }), "must have one of exec, httpGet"],
    [pod({ initContainers: [{ name: "main", image: "i" }] }), 'repeats "main"'],
  ])("is refused with the field at fault (%#)", (manifest, message) => {
    expect(parse(manifest)).toEqual({ kind: "broken", problems: [expect.stringContaining(message)] });
  });

  it("never throws, whatever stands in whichever field", () => {
    const whole = { ...pod(), spec: go.spec };
    const pathsOf = (value: unknown, at: string[]): string[][] =>
      typeof value === "object" && value
        ? Object.entries(value).flatMap(([key, each]) => [[...at, key], ...pathsOf(each, [...at, key])])
        : [];
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, [], [null], [[]], {}, "", -1));
    fc.assert(
      fc.property(fc.constantFrom(...pathsOf(whole, [])), junk, (path, value) => {
        const copy = structuredClone(whole);
        Reflect.set(
          path.slice(0, -1).reduce((parent, key) => Reflect.get(parent, key), copy),
          path.at(-1)!,
          value,
        );
        const parsed = parse(copy);
        if (parsed.kind === "valid") expect(JSON.stringify(parsed.pods[0]!.spec.containers)).not.toMatch(/[[,]null/);
        else expect(parsed.problems[0]).toMatch(/^line 1: /);
      }),
      { numRuns: 300 },
    );
  });
});

it("a fault in a check breaks the manifest and not the agent", () => {
  const nodeNameThatThrows = undefined as never;
  expect(parseManifest(JSON.stringify(pod()), nodeNameThatThrows, "file")).toEqual({
    kind: "broken",
    problems: [expect.stringContaining("line 1: it could not be checked: ")],
  });
});
