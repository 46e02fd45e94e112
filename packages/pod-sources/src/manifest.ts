import { createHash } from "node:crypto";
import { messageOf } from "@kubelet-ts/base";
import { isDnsSubdomain, type ObjectMeta, type PodSourceName, type PodSpec } from "@kubelet-ts/kube-model";
import {
  formatFieldPath,
  isRecord,
  parseDocuments,
  type FieldPath,
  type ParsedDocument,
} from "@kubelet-ts/kube-model/documents";
import { withDefaults } from "./pod-defaults.ts";
import { violations } from "./pod-rules.ts";
import { podShape } from "./pod-shape.ts";
import type { Report } from "./shape.ts";

export type StaticSourceName = Exclude<PodSourceName, "api">;

/** A valid pod from a manifest, with its API defaults and its name on this node. */
export interface DescribedPod {
  readonly metadata: ObjectMeta & { name: string; namespace: string };
  readonly spec: PodSpec;
  /** Of what the author wrote and not of our defaults, so that an upgrade of the agent restarts no pod. */
  readonly digest: string;
}

/** Problems and notes each start with their line. */
export type Manifest =
  | { readonly kind: "valid"; readonly pods: readonly DescribedPod[]; readonly notes: readonly string[] }
  | { readonly kind: "broken"; readonly problems: readonly string[] };

/** A pod's log folder is called `namespace_name_uid`, and no file name can be longer than this. */
const MAX_FILE_NAME_LENGTH = 255;
const DIGEST_LENGTH = 32;

function digestOf(value: unknown, salt: string): string {
  const sorted = (_: string, each: unknown): unknown =>
    isRecord(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  return createHash("sha256")
    .update(JSON.stringify([salt, value], sorted))
    .digest("hex")
    .slice(0, DIGEST_LENGTH);
}

export function nameOnNode(name: string, nodeName: string): string {
  return `${name}-${nodeName.toLowerCase()}`;
}

/** The pods of a document: itself, or the items of a list, where a PodList's need not say what they are. */
function itemsOf({ value }: ParsedDocument, report: Report): [FieldPath, unknown][] {
  if (!isRecord(value) || (value.kind !== "PodList" && value.kind !== "List")) return [[[], value]];
  if (!Array.isArray(value.items)) {
    report.refuse(["items"], "must be a list of pods, or [] for none");
    return [];
  }
  return value.items.map((item, index) => [
    ["items", index],
    isRecord(item) ? { apiVersion: "v1", kind: "Pod", ...item } : item,
  ]);
}

function readManifest(text: string, nodeName: string, source: StaticSourceName): Manifest {
  const parsed = parseDocuments(text);
  if (parsed.kind === "invalid") return { kind: "broken", problems: [`line ${parsed.line}: ${parsed.message}`] };
  if (parsed.documents.length === 0) return { kind: "broken", problems: ["line 1: there is no pod in it"] };
  const pods: DescribedPod[] = [];
  const problems: string[] = [];
  const notes: string[] = [];

  function readPod(value: unknown, at: FieldPath, report: Report): void {
    const problemsBefore = problems.length;
    const pod = podShape.read(value, at, report) as Omit<DescribedPod, "digest">;
    if (problems.length > problemsBefore) return;
    const metadata = { ...pod.metadata, name: nameOnNode(pod.metadata.name, nodeName) };
    const digest = digestOf(value, `${source} ${nodeName}`);
    const { name, namespace, uid = digest } = metadata;
    const spec = withDefaults({ metadata: { ...metadata, uid }, spec: { ...pod.spec, nodeName } });
    for (const [where, message] of violations(spec)) report.refuse([...at, "spec", ...where], message);
    if (!isDnsSubdomain(name) || `${namespace}_${name}_${uid}`.length > MAX_FILE_NAME_LENGTH) {
      report.refuse([...at, "metadata", "name"], "is too long once the node's name is added");
    }
    if (pods.some((other) => other.metadata.name === name && other.metadata.namespace === namespace)) {
      report.refuse([...at, "metadata", "name"], "is that of an earlier pod in the same manifest");
    }
    pods.push({ metadata, spec, digest });
  }

  for (const document of parsed.documents) {
    const into =
      (list: string[]) =>
      (at: FieldPath, message: string): undefined => {
        list.push(`line ${document.lineOf(at)}: ${formatFieldPath(at) || "the document"} ${message}`);
      };
    const report: Report = { refuse: into(problems), note: into(notes) };
    for (const { path } of document.duplicates) report.note(path, "is set again; the last value counts");
    for (const [at, value] of itemsOf(document, report)) readPod(value, at, report);
  }
  // A misspelt key is often why a required one is missing.
  return problems.length > 0 ? { kind: "broken", problems: [...problems, ...notes] } : { kind: "valid", pods, notes };
}

/** Reads a file's or a URL's text: one or more documents, each a Pod or a list of them. It is valid only as a whole. */
export function parseManifest(text: string, nodeName: string, source: StaticSourceName): Manifest {
  try {
    return readManifest(text, nodeName, source);
  } catch (error) {
    // The file is still there after a restart, so a fault that it sets off must not end the agent.
    return { kind: "broken", problems: [`line 1: it could not be checked: ${messageOf(error)}`] };
  }
}
