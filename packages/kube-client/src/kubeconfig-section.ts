import { dirname, resolve } from "node:path";
import {
  formatFieldPath,
  isRecord,
  parseDocuments,
  spellingHint,
  type FieldPath,
} from "@kubelet-ts/kube-model/documents";
import { invalidKubeconfig } from "./connection-settings.ts";

/** One map in a kubeconfig. Its errors name the file, line and field, and never quote a value. */
export interface Section {
  readonly fields: Readonly<Record<string, unknown>>;
  /** An empty text counts as absent, as `kubectl config` writes it. */
  text(field: string): string | undefined;
  flag(field: string): boolean;
  /** A file name, made absolute from the kubeconfig's own folder. */
  file(field: string): string | undefined;
  child(field: string): Section | undefined;
  items(field: string): Section[];
  /** Warns of any other field that has a value. Go passes over it, and so a file that it reads is read here too. */
  expectOnly(...fields: string[]): void;
  /** Refuses these, if they have a value. */
  refuse(...fields: string[]): void;
  problem(field: string, what: string, cause?: unknown): Error;
}

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

export function parseKubeconfig(file: string, content: string, warn: (warning: string) => void): Section {
  const parsed = parseDocuments(content);
  if (parsed.kind === "invalid") throw invalidKubeconfig(`${file}:${parsed.line}: ${parsed.message}`);
  const [document, second] = parsed.documents;
  if (second) warn(`${file}:${second.lineOf([])}: only the first document is read`);
  if (!document || !isRecord(document.value)) throw invalidKubeconfig(`${file}: holds no kubeconfig`);
  for (const { path, line } of document.duplicates) {
    warn(`${file}:${line}: ${formatFieldPath(path)} is set again; the last value counts`);
  }

  const problemAt = (path: FieldPath, what: string, cause?: unknown): Error =>
    invalidKubeconfig(`${file}:${document.lineOf(path)}: ${formatFieldPath(path)} ${what}`, cause);

  function sectionAt(path: FieldPath, fields: unknown): Section {
    if (!isRecord(fields)) throw problemAt(path, "must be a map");
    const problem: Section["problem"] = (field, what, cause) => problemAt([...path, field], what, cause);
    const text: Section["text"] = (field) => {
      const value = fields[field] ?? "";
      if (typeof value !== "string") throw problem(field, "must be text");
      return value || undefined;
    };
    return {
      fields,
      text,
      problem,
      flag(field) {
        const value = fields[field] ?? false;
        if (typeof value !== "boolean") throw problem(field, "must be true or false");
        return value;
      },
      file(field) {
        const name = text(field);
        return name && resolve(dirname(file), name);
      },
      child: (field) => (fields[field] == null ? undefined : sectionAt([...path, field], fields[field])),
      items(field) {
        const list = fields[field] ?? [];
        if (!Array.isArray(list)) throw problem(field, "must be a list");
        return list.map((item, index) => sectionAt([...path, field, index], item));
      },
      expectOnly(...known) {
        for (const field of Object.keys(fields).filter((each) => !known.includes(each) && !isEmpty(fields[each]))) {
          const at = [...path, field];
          warn(`${file}:${document?.lineOf(at)}: ${formatFieldPath(at)} is not a field${spellingHint(field, known)}`);
        }
      },
      refuse(...unsupported) {
        const used = unsupported.find((field) => !isEmpty(fields[field]));
        if (used) throw problem(used, "is not supported");
      },
    };
  }

  return sectionAt([], document.value);
}
