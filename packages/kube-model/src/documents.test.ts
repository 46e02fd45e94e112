import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatFieldPath, parseDocuments } from "./documents.ts";

function documentsOf(text: string) {
  const parsed = parseDocuments(text);
  if (parsed.kind === "invalid") throw new Error(parsed.message);
  return parsed.documents;
}
const valuesOf = (text: string) => documentsOf(text).map(({ value }) => value);

describe("parseDocuments", () => {
  it.each([
    ["0644", 420],
    ["0o17", 15],
    ["-0x1F", -31],
    ["1_000", 1000],
    ["089", 89],
    ["1e3", 1000],
    [".5", 0.5],
    ["yes", true],
    ["Off", false],
    ["~", null],
    ["", null],
    ['"yes"', "yes"],
    ["!!str 1", "1"],
    ["2025-01-01T00:00:00Z", "2025-01-01T00:00:00Z"],
    ["22:22", "22:22"],
    ["1.2.3", "1.2.3"],
    [".", "."],
  ])("reads %s as Kubernetes does", (text, value) => {
    expect(valuesOf(`a: ${text}`)).toEqual([{ a: value }]);
  });

  it("reads any JSON as JSON.parse does, however it is indented", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom("", "  ", "\t"), (value, indent) => {
        const text = JSON.stringify({ value }, null, indent);
        expect(JSON.stringify(valuesOf(text))).toBe(JSON.stringify([JSON.parse(text)]));
      }),
    );
  });

  it("never throws", () => {
    const pieces = fc.constantFrom(
      "a",
      ": ",
      "\n",
      "  ",
      "- ",
      "&x ",
      "*x",
      "<<",
      "{",
      "}",
      "[",
      "]",
      "---",
      "\t",
      '"',
    );
    fc.assert(fc.property(fc.array(pieces), (parts) => parseDocuments(parts.join("")).kind.length > 0));
  });

  it("leaves out empty documents and is blind to line endings", () => {
    expect(valuesOf("---\r\na: |\r\n  x\r\n  z\r\n---\r\n# none\r\n---\r\nb: 2\r\n---\r\n")).toEqual([
      { a: "x\nz\n" },
      { b: 2 },
    ]);
  });

  it("takes a lone CR for a line break", () => {
    expect(valuesOf("a: 1\rb: 2\r")).toEqual([{ a: 1, b: 2 }]);
  });

  it("expands anchors and merge keys", () => {
    expect(valuesOf("a: &base {p: 1, q: 2}\nb: {<<: *base, q: 3}")).toEqual([{ a: { p: 1, q: 2 }, b: { p: 1, q: 3 } }]);
  });

  it("treats __proto__ as any other key", () => {
    expect(JSON.stringify(valuesOf("__proto__: {a: 1}"))).toBe('[{"__proto__":{"a":1}}]');
  });

  it("keeps the last of two equal keys and says where it is", () => {
    expect(documentsOf("a:\n  b: 1\n  b: 2\n")).toMatchObject([
      { value: { a: { b: 2 } }, duplicates: [{ path: ["a", "b"], line: 3 }] },
    ]);
  });

  it("finds the line of a field, or of its nearest parent", () => {
    const [, second] = documentsOf("a: 1\n---\nspec:\n  list:\n    - name: x\n    - name: z\n      image: i\n");
    expect(second!.lineOf(["spec", "list", 1, "image"])).toBe(7);
    expect(second!.lineOf(["spec", "list", 0, "image"])).toBe(5);
    expect(formatFieldPath(["spec", "list", 0, "image"])).toBe("spec.list[0].image");
  });

  const bomb = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} {<<: [*k${i}, *k${i}]}`).join("\n");
  it.each([
    ["a tab", "a:\n\tb: 1\n", /Tabs/, 2],
    ["an open bracket", "a: 1\nb: [1,\n", /\]/, 2],
    ["an alias with no anchor", "a: 1\nb: *c\n", /no anchor/, 2],
    ["a cycle", "a: &a [*a]", /nesting/, 1],
    ["deep nesting", "[".repeat(20_000) + "]".repeat(20_000), /nesting/, 1],
    ["an alias bomb", `k0: &k0 {a: 1}\n${bomb}`, /expanded/, expect.any(Number)],
    ["a huge file", "#".repeat(2 ** 20 + 1), /larger than/, 1],
    ["a file of very many words", `[${"a,".repeat(100_000)}]`, /200000 words/, 1],
  ])("refuses %s", (_, text, message, line) => {
    expect(parseDocuments(text)).toEqual({ kind: "invalid", line, message: expect.stringMatching(message) });
  });
});
