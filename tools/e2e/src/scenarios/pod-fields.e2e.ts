import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CoreV1Event, V1Volume } from "@kubernetes/client-node";
import { expect } from "vitest";
import { corpus } from "../corpus/pods.ts";
import { container, differs, idle, nodeEvents, test, until } from "../harness/index.ts";
import { podSpecFields, setsField } from "../pod-fields/schema.ts";
import { verdicts } from "../pod-fields/verdicts.ts";

const entries = verdicts.flatMap((verdict) => verdict.fields.map((prefix) => ({ prefix, verdict })));

/** The most specific entry decides. */
function entryFor(field: string): (typeof entries)[number] | undefined {
  const matching = entries.filter(({ prefix }) => `${field}.`.startsWith(`${prefix}.`));
  return matching.toSorted((a, b) => b.prefix.length - a.prefix.length)[0];
}

/** The text of each scenario, by its title. */
function scenarioTexts(): Map<string, string> {
  const folder = join(import.meta.dirname, "..");
  const texts = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".e2e.ts"))
    .flatMap((path) =>
      readFileSync(join(folder, path), "utf8")
        .split(/^test\(\s*"/m)
        .slice(1),
    );
  return new Map(texts.map((text) => [text.slice(0, text.indexOf('"')), text]));
}

test("every field of the Pod spec is in the corpus, shown with a driver, refused, or not the kubelet's", async () => {
  const fields = await podSpecFields();
  const deciding = new Set(fields.map(entryFor));
  const isInCorpus = (field: string): boolean => Object.values(corpus).some(({ spec }) => setsField(spec, field));
  const scenarios = scenarioTexts();
  const shows = (title: string, prefix: string): boolean | undefined =>
    scenarios.get(title)?.includes(prefix.replace(/.*\./, ""));
  const problems = [
    ...fields.filter((field) => !entryFor(field)).map((field) => `${field} has no verdict`),
    ...fields
      .filter((field) => entryFor(field)?.verdict.kind === "honoured" && !isInCorpus(field))
      .map((field) => `${field} is honoured, but no pod of the corpus sets it`),
    ...entries.filter((entry) => !deciding.has(entry)).map(({ prefix }) => `the entry ${prefix} decides no field`),
    ...verdicts
      .flatMap((verdict) => verdict.scenarios.filter((title) => !scenarios.has(title)))
      .map((title) => `no scenario is named "${title}"`),
    ...entries
      .filter(
        ({ prefix, verdict }) => verdict.kind === "refused" && !verdict.scenarios.some((title) => shows(title, prefix)),
      )
      .map(({ prefix }) => `${prefix} is refused, but not in its scenario`),
  ];
  expect(problems).toEqual([]);
});

test("a tcpSocket hook fails", async ({ ns }) => {
  const hook = { tcpSocket: { host: "127.0.0.1", port: 1 } };
  await ns.create("start", {
    restartPolicy: "Never",
    containers: [container(idle, { lifecycle: { postStart: hook } })],
  });
  await ns.start("stop", { containers: [container(idle, { lifecycle: { preStop: hook } })] });
  await ns.delete("stop");
  await ns.event("start", "FailedPostStartHook");
  await ns.event("stop", "FailedPreStopHook");
});

test(
  "a volume of a type that Kubernetes has dropped is refused by name",
  differs("a-field-that-is-not-honoured-is-reported"),
  async ({ ns }) => {
    const sources: Omit<V1Volume, "name"> = {
      cephfs: { monitors: ["127.0.0.1:1"] },
      flocker: { datasetName: "d" },
      gitRepo: { repository: "/absent" },
      glusterfs: { endpoints: "e", path: "p" },
      photonPersistentDisk: { pdID: "d" },
      quobyte: { registry: "127.0.0.1:1", volume: "v" },
      rbd: { monitors: ["127.0.0.1:1"], image: "i" },
      scaleIO: { gateway: "127.0.0.1:1", system: "s", volumeName: "v", secretRef: { name: "s" } },
      storageos: { volumeName: "v" },
    };
    const containers = [container(idle, { volumeMounts: [{ name: "v", mountPath: "/v" }] })];
    for (const [type, source] of Object.entries(sources)) {
      await ns.create(type.toLowerCase(), { containers, volumes: [{ name: "v", [type]: source }] });
    }
    for (const type of Object.keys(sources)) {
      expect((await ns.event(type.toLowerCase(), "FailedMount")).message).toContain(`type ${type} are not supported`);
    }
  },
);

test(
  "the certificate projections, which an API server drops by default, are refused in a manifest",
  differs("a-broken-manifest-is-reported"),
  async ({ ns }) => {
    const sources = {
      clusterTrustBundle: { name: "bundle", path: "ca.pem" },
      podCertificate: { signerName: "example.com/signer", keyType: "ED25519", credentialBundlePath: "own.pem" },
    };
    for (const [type, source] of Object.entries(sources)) {
      const volumes = [{ name: "v", projected: { sources: [{ [type]: source }] } }];
      const path = ns.writeManifest(`${type}.json`, ns.manifest(type.toLowerCase(), { volumes }));
      const look = async (): Promise<CoreV1Event | undefined> =>
        (await nodeEvents()).find(({ message }) => message?.includes(path));
      expect(await until(`an event about ${path}`, look, { intervalMs: 1000 })).toMatchObject({
        reason: "InvalidManifest",
        message: expect.stringContaining(`sources[0].${type}`),
      });
    }
  },
);
