import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { callKubelet, currentCluster, facts, idle, nodeFolder, prepareKubelet, test, until } from "../harness/index.ts";

type Save = (clean: string) => string | Buffer;

const utf16 = (text: string): Buffer => Buffer.from(`\uFEFF${text}`, "utf16le");

/** Ways to save any YAML file that change nothing in it. */
const HARMLESS: Record<string, Save> = {
  clean: (text) => text,
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  bom: (text) => `\uFEFF${text}`,
  "utf16-le": (text) => utf16(text.replaceAll("\n", "\r\n")),
  "utf16-be": (text) => utf16(text).swap16(),
  comments: (text) => `# café\n\n${text.replaceAll("\n", "  # why\n")}`,
  "leading-dashes": (text) => `---\n${text}`,
  "trailing-dashes": (text) => `${text}---\n`,
  "no-last-newline": (text) => text.trimEnd(),
};

const manifest = (namespace: string, name: string): string => `apiVersion: v1
kind: Pod
metadata:
  name: ${name}
  namespace: ${namespace}
spec:
  hostNetwork: true
  terminationGracePeriodSeconds: 8
  containers:
  - name: main
    image: ${facts.image}
    command: [sh, -c, "${idle}"]
    workingDir: /tmp
`;

const MANIFEST_FORMS: Record<string, Save> = {
  ...HARMLESS,
  anchors: (text) => text.replace("workingDir: /tmp", "<<: &shared {workingDir: /tmp}"),
  "yaml-1-1": (text) => text.replace("true", "yes").replace("Seconds: 8", "Seconds: 010"),
  "repeated-key": (text) => text.replace("    workingDir", "    workingDir: /first\n    workingDir"),
  "misspelt-key": (text) => `${text}    stdinn: true\n`,
  "wrong-case": (text) => `${text}    Stdin: true\n`,
  "tab-after-colon": (text) => text.replace("workingDir: ", "workingDir:\t"),
};

test("a manifest gives the same pod however it was saved, and one indented by a tab gives none", async ({ ns }) => {
  const pathOf = (name: string): string => `${facts.manifests}/${ns.name}-${name}.yaml`;
  const linked = `${nodeFolder()}/linked.yaml`;
  writeFileSync(pathOf("tab"), manifest(ns.name, "tab").replace("  hostNetwork", "\thostNetwork"));
  writeFileSync(linked, manifest(ns.name, "linked"));
  symlinkSync(linked, pathOf("linked"));
  for (const [name, save] of Object.entries(MANIFEST_FORMS)) writeFileSync(pathOf(name), save(manifest(ns.name, name)));

  const names = [...Object.keys(MANIFEST_FORMS), "linked"];
  try {
    const specOf = async (name: string): Promise<unknown> => (await ns.wait(`${name}-${facts.nodeName}`, Boolean)).spec;
    const clean = await specOf("clean");
    expect(clean).toMatchObject({ hostNetwork: true, terminationGracePeriodSeconds: 8 });
    for (const name of names) expect({ [name]: await specOf(name) }).toEqual({ [name]: clean });
    expect(ns.get(`tab-${facts.nodeName}`)).toBeUndefined();
  } finally {
    for (const name of [...names, "tab"]) rmSync(pathOf(name));
  }
});

const SETTINGS = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: 42
seccompDefault: true
`;

const CONFIG_FORMS: Record<string, Save> = {
  ...HARMLESS,
  "yaml-1-1": (text) => text.replace("true", "on").replace("42", "052"),
  "repeated-key": (text) => `maxPods: 7\n${text}`,
  "misspelt-key": (text) => `${text}podsPerCoree: 1\n`,
  "wrong-case": (text) => `${text}PodsPerCore: 1\n`,
};

test("a configuration file gives the same settings however it was saved", async ({ node }) => {
  const path = `${nodeFolder()}/config.yaml`;
  const argv = prepareKubelet({}, path);
  const usual = JSON.parse(readFileSync(path, "utf8")) as object;
  const rest = Object.entries(usual).filter(([key]) => key !== "apiVersion" && key !== "kind");
  const clean = SETTINGS + rest.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join("");
  const shown = new Map<string, unknown>();
  for (const [name, save] of Object.entries(CONFIG_FORMS)) {
    await node.kubelet.stop();
    writeFileSync(path, save(clean));
    await node.kubelet.start(argv);
    await node.kubelet.waitFor(`/configz from the form ${name}`, () => callKubelet("/configz"));
    shown.set(name, await until("/configz", async () => JSON.parse((await callKubelet("/configz")).body) as unknown));
  }
  expect(shown.get("clean")).toMatchObject({ kubeletconfig: { maxPods: 42, seccompDefault: true } });
  for (const [name, settings] of shown) expect({ [name]: settings }).toEqual({ [name]: shown.get("clean") });
  if (currentCluster().kubelet.kind === "go") return;
  expect(node.kubelet.log()).toMatch(/config\.yaml, line \d+: PodsPerCore is not a setting.*podsPerCore/);
});
