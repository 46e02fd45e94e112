import fc from "fast-check";
import { expect, test } from "vitest";
import { parseImageReference } from "./reference.ts";

const HEX = "f".repeat(64);

test.each([
  ["busybox", { repository: "docker.io/library/busybox" }],
  ["team/app:v1", { repository: "docker.io/team/app", tag: "v1" }],
  ["index.docker.io/busybox:V_1", { repository: "docker.io/library/busybox", tag: "V_1" }],
  ["localhost/app", { repository: "localhost/app" }],
  ["localhost:5000", { repository: "docker.io/library/localhost", tag: "5000" }],
  ["Registry/app", { repository: "Registry/app" }],
  ["[fd00::1]:5000/a/b", { repository: "[fd00::1]:5000/a/b" }],
  [`r.test:5000/a:1@sha256:${HEX}`, { repository: "r.test:5000/a", tag: "1", digest: `sha256:${HEX}` }],
])("%s is valid", (text, parts) => {
  expect(parseImageReference(text)).toEqual({ kind: "valid", ...parts });
});

test.each([
  ["", "invalid reference format"],
  ["busybox\n", "invalid reference format"],
  ["a/b:c:d", "invalid reference format"],
  ["https://r.test/a", "invalid reference format"],
  ["Busybox", "invalid reference format: repository name (library/Busybox) must be lowercase"],
  [HEX, `invalid repository name (${HEX}), cannot specify 64-byte hexadecimal strings`],
  [`a@sha256:${HEX.slice(32)}`, "invalid checksum digest length"],
  [`a@sha256:${HEX.toUpperCase()}`, "invalid checksum digest format"],
  [`a@md5:${HEX.slice(32)}`, "unsupported digest algorithm"],
  [`r.test/${"a".repeat(256)}`, "repository name must not be more than 255 characters"],
  [`${"a-a.".repeat(1000)}/!`, "invalid reference format"],
  ["a".repeat(5000), "longer than 4096 characters"],
])("invalid reference %#", (text, message) => {
  expect(parseImageReference(text)).toEqual({ kind: "invalid", message });
});

test("a reference that is built from parts gives them back", () => {
  const repository = fc.stringMatching(/^[a-z]{1,8}\.test(:[0-9]{1,4})?(\/[a-z0-9]{1,6}(-[a-z0-9]{1,4})?){1,3}$/);
  const tag = fc.option(fc.stringMatching(/^\w[\w.-]{0,20}$/), { nil: undefined });
  const digest = fc.option(fc.stringMatching(/^sha256:[a-f0-9]{64}$/), { nil: undefined });
  fc.assert(
    fc.property(fc.record({ repository, tag, digest }), (parts) => {
      const text = `${parts.repository}${parts.tag ? `:${parts.tag}` : ""}${parts.digest ? `@${parts.digest}` : ""}`;
      expect(parseImageReference(text)).toEqual({ kind: "valid", ...parts });
    }),
  );
});

test("any text is refused, or has a repository that names itself", () => {
  const pieces = fc.array(fc.constantFrom("a", "b1", "A", "/", ":", ".", "-", "@", "docker.io", "localhost", "é"));
  fc.assert(
    fc.property(pieces, (parts) => {
      const parsed = parseImageReference(parts.join(""));
      if (parsed.kind === "invalid") expect(parsed.message).not.toBe("");
      else expect(parseImageReference(parsed.repository)).toEqual({ kind: "valid", repository: parsed.repository });
    }),
    { numRuns: 1000 },
  );
});
