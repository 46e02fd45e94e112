import { posix } from "node:path";
import {
  formatFieldPath,
  isRecord,
  parseDocuments,
  spellingHint,
  type ParsedDocument,
} from "@kubelet-ts/kube-model/documents";
import { OWN_SETTINGS } from "./own-settings.ts";
import { isSetting, type Setting, type Table } from "./setting.ts";
import { FILE_SETTINGS, type Findings, type Layer } from "./settings.ts";
import { unread } from "./value-type.ts";

export interface FileFormat {
  readonly table: Table;
  /** Keys that the file must have, with these values. */
  readonly header: Readonly<Record<string, string>>;
  /** What an unknown or repeated key is. */
  readonly strayKeys: keyof Findings;
}

/** The Go kubelet warns of stray keys and goes on, so that one file can serve several releases. */
export const KUBELET_CONFIGURATION: FileFormat = {
  table: FILE_SETTINGS,
  header: { apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration" },
  strayKeys: "warnings",
};

export const OWN_CONFIGURATION: FileFormat = { table: OWN_SETTINGS, header: {}, strayKeys: "problems" };

/** Null stands for "the default". Tools such as kubeadm write `0s` for every duration that they leave alone. */
function normalize(raw: unknown, { type }: Setting, file: string): unknown {
  const isAmount = type.name === "duration" || type === unread;
  const isZero = raw === "" || (raw === 0 && type.name === "int") || (isAmount && /^0s?$/.test(String(raw)));
  if (isZero && !type.keepsZero) return null;
  return type.isPath && typeof raw === "string" && raw !== "" ? posix.resolve(posix.dirname(file), raw) : raw;
}

function readDocument(file: string, document: ParsedDocument, format: FileFormat, findings: Findings): Layer {
  const layer: Layer = new Map();
  const originOf = (path: string[]): string =>
    `${file}, line ${document.lineOf(path)}: ${path.join(".") || "the content"}`;

  function visit(table: Table, value: unknown, path: string[]): void {
    if (value !== null && !isRecord(value)) {
      findings.problems.push(`${originOf(path)} must be a map of settings`);
      return;
    }
    const given = value ?? Object.fromEntries(Object.keys(table).map((name) => [name, null]));
    for (const [name, raw] of Object.entries(given)) {
      const at = [...path, name];
      const entry = Object.hasOwn(table, name) ? table[name] : undefined;
      if (entry && isSetting(entry))
        layer.set(at.join("."), { raw: normalize(raw, entry, file), origin: originOf(at) });
      else if (entry) visit(entry, raw, at);
      else if (!Object.hasOwn(format.header, at.join("."))) {
        const hint = Object.hasOwn(OWN_SETTINGS, name)
          ? " here (it belongs in the file of --ts-config)"
          : spellingHint(name, Object.keys(table));
        findings[format.strayKeys].push(`${originOf(at)} is not a setting${hint}`);
      }
    }
  }

  const top = isRecord(document.value) ? document.value : {};
  const wrong = Object.entries(format.header).filter(([name, expected]) => top[name] !== expected);
  for (const [name, expected] of wrong) {
    findings.problems.push(`${originOf([name])} is ${JSON.stringify(top[name]) ?? "missing"}, but must be ${expected}`);
  }
  if (wrong.length > 0) return layer;
  for (const { path, line } of document.duplicates) {
    findings[format.strayKeys].push(
      `${file}, line ${line}: ${formatFieldPath(path)} is set again; the last value counts`,
    );
  }
  visit(format.table, document.value, []);
  return layer;
}

/** What a file sets. `file` is its absolute path, against which the paths in it are resolved. */
export function parseConfigFile(file: string, text: string, format: FileFormat, findings: Findings): Layer {
  const parsed = parseDocuments(text);
  if (parsed.kind === "invalid") {
    findings.problems.push(`${file}, line ${parsed.line}: ${parsed.message}`);
    return new Map();
  }
  const [first = { value: {}, duplicates: [], lineOf: () => 1 }, second] = parsed.documents;
  if (second) findings[format.strayKeys].push(`${file}, line ${second.lineOf([])}: only the first document is read`);
  return readDocument(file, first, format, findings);
}
