import { messageOf } from "@kubelet-ts/base";
import { isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseAllDocuments, type Document } from "yaml";
import { KUBERNETES_SCALARS } from "./yaml-scalars.ts";

export { spellingHint } from "./spelling.ts";

export const DOCUMENT_LIMITS = {
  /** Of a whole file. */
  bytes: 1024 * 1024,
  /** Words, punctuation and gaps. Parsing takes up to a kilobyte of memory for each. */
  tokens: 200_000,
  depth: 64,
  aliases: 1000,
  /** Keys and values in a file, with every alias expanded. */
  nodes: 100_000,
} as const;

/** Keys and list indexes, from the top of a document. */
export type FieldPath = readonly (string | number)[];

export interface ParsedDocument {
  /** What `JSON.parse` could have given. */
  readonly value: unknown;
  /** Keys that a map repeats. The last one wins, as in Kubernetes. */
  readonly duplicates: readonly { readonly path: FieldPath; readonly line: number }[];
  /** The line of a field or, if it is not written out, of its nearest parent that is. */
  lineOf(path: FieldPath): number;
}

export type ParsedDocuments =
  | { readonly kind: "parsed"; readonly documents: readonly ParsedDocument[] }
  | { readonly kind: "invalid"; readonly line: number; readonly message: string };

/** `spec.containers[0].name` */
export function formatFieldPath(path: FieldPath): string {
  const steps = path.map((step, index) => (typeof step === "number" ? `[${step}]` : index > 0 ? `.${step}` : step));
  return steps.join("");
}

/** Whether a parsed value is a map. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

class Refusal extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}

const offsetOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const keyText = (key: unknown): string => String(isScalar(key) ? key.value : key);

/** Walks a document as it will be expanded, so that an alias bomb or a cycle is refused before it is built. */
function inspect(document: Document, spent: { nodes: number; aliases: number }): { path: FieldPath; at: number }[] {
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  const duplicates: { path: FieldPath; at: number }[] = [];

  function walk(node: unknown, path: FieldPath, expanding: boolean): void {
    const limit = (count: number, max: number, what: string): void => {
      if (count > max) throw new Refusal(offsetOf(node), `more than ${max} ${what}`);
    };
    limit(++spent.nodes, DOCUMENT_LIMITS.nodes, "keys and values once aliases are expanded");
    limit(path.length, DOCUMENT_LIMITS.depth, "levels of nesting");
    if (!expanding && isNode(node) && node.anchor) anchors.set(node.anchor, node);
    if (isAlias(node)) {
      if (!expanding) targets.set(node, anchors.get(node.source));
      if (!expanding) limit(++spent.aliases, DOCUMENT_LIMITS.aliases, "aliases");
      if (!targets.get(node)) throw new Refusal(offsetOf(node), `the alias *${node.source} has no anchor before it`);
      walk(targets.get(node), path, true);
    } else if (isSeq(node)) {
      node.items.forEach((item, index) => walk(item, [...path, index], expanding));
    } else if (isMap(node)) {
      const seen = new Set<string>();
      for (const { key, value } of node.items) {
        if (isMap(key) || isSeq(key)) throw new Refusal(offsetOf(key), "a key must be text, not a map or a list");
        const name = keyText(key);
        const merges = isScalar(key) && typeof key.value === "symbol";
        if (seen.has(name) && !merges && !expanding) duplicates.push({ path: [...path, name], at: offsetOf(key) });
        seen.add(name);
        walk(key, path, expanding);
        walk(value, [...path, name], expanding);
      }
    }
  }

  walk(document.contents, [], false);
  return duplicates;
}

function offsetOfField(node: unknown, [step, ...rest]: FieldPath): number | undefined {
  if (step === undefined) return undefined;
  if (isSeq(node)) {
    const item = node.items[Number(step)];
    return item === undefined ? undefined : (offsetOfField(item, rest) ?? offsetOf(item));
  }
  const pair = isMap(node) ? node.items.findLast(({ key }) => keyText(key) === step) : undefined;
  return pair && (offsetOfField(pair.value, rest) ?? offsetOf(pair.key));
}

/** Cheap, unlike parsing, so a file that is too large is refused at once. */
function findExcess(text: string): string | undefined {
  if (Buffer.byteLength(text) > DOCUMENT_LIMITS.bytes) return `larger than ${DOCUMENT_LIMITS.bytes} bytes`;
  const tokens = new Lexer().lex(text);
  for (let count = 0; !tokens.next().done; count++) {
    if (count === DOCUMENT_LIMITS.tokens) return `more than ${count} words, punctuation marks and gaps`;
  }
  return undefined;
}

/** Reads YAML or JSON as Kubernetes does. Documents that hold nothing, such as after a last `---`, are left out. */
export function parseDocuments(text: string): ParsedDocuments {
  const excess = findExcess(text);
  if (excess) return { kind: "invalid", line: 1, message: excess };
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const spent = { nodes: 0, aliases: 0 };
  let reached = 0;

  function read(document: Document): ParsedDocument {
    reached = offsetOf(document.contents);
    const [error] = document.errors;
    if (error) throw new Refusal(Math.min(error.pos[0], text.trimEnd().length), error.message);
    const duplicates = inspect(document, spent).map(({ path, at }) => ({ path, line: lineAt(at) }));
    return {
      value: document.toJS({ maxAliasCount: -1 }),
      duplicates,
      lineOf: (path) => lineAt(offsetOfField(document.contents, path) ?? offsetOf(document.contents)),
    };
  }

  try {
    // YAML counts a lone CR as a line break, and the library does not.
    const documents = parseAllDocuments(text.replaceAll(/\r(?!\n)/g, "\n"), {
      schema: "failsafe",
      customTags: KUBERNETES_SCALARS,
      resolveKnownTags: false,
      merge: true,
      uniqueKeys: false,
      // A pretty error quotes the line, which may hold a secret.
      prettyErrors: false,
      logLevel: "error",
      lineCounter,
    });
    return { kind: "parsed", documents: documents.map(read).filter(({ value }) => value !== null) };
  } catch (error) {
    const line = lineAt(error instanceof Refusal ? error.offset : reached);
    const overflowed = messageOf(error).includes("call stack");
    const message = overflowed ? `more than ${DOCUMENT_LIMITS.depth} levels of nesting` : messageOf(error);
    return { kind: "invalid", line, message };
  }
}
