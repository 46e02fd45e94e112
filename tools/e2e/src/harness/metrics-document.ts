import { readFileSync } from "node:fs";
import { join } from "node:path";

const DOCUMENT = join(import.meta.dirname, "../../../../docs/metrics.md");

/** The names in the first column of the tables under a heading of docs/metrics.md. A `*` stands for any text. */
export function familiesUnder(heading: string): string[] {
  const sections = readFileSync(DOCUMENT, "utf8").split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  if (!section) throw new Error(`docs/metrics.md has no heading "${heading}"`);
  const firstCells = section.match(/^\|[^|]*/gm) ?? [];
  return firstCells.flatMap((cell) => [...cell.matchAll(/`([\w*]+)`/g)].map(([, name = ""]) => name));
}

export function fits(pattern: string, family: string): boolean {
  return new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(family);
}
