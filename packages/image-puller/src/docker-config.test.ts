import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDockerConfig } from "./docker-config.ts";

const parse = (auths: unknown) => parseDockerConfig(JSON.stringify({ auths }), "config.json");

test("auth holds any password, and wins over the other fields", () => {
  const pattern = fc.oneof(fc.constant("__proto__"), fc.string());
  fc.assert(
    fc.property(pattern, fc.stringMatching(/^[^:]*$/), fc.string({ unit: "grapheme" }), (key, username, password) => {
      const auth = Buffer.from(`${username}:${password}`).toString("base64");
      expect(parse({ [key]: { auth, username: "other" } })).toEqual({
        kind: "parsed",
        keyring: [{ pattern: key, login: { username, password } }],
      });
    }),
  );
});

test("field names ignore case, and the older format has no auths", () => {
  expect(parseDockerConfig('{"r.test": {"Username": "u", "PASSWORD": "p"}}', ".dockercfg")).toEqual({
    kind: "parsed",
    keyring: [{ pattern: "r.test", login: { username: "u", password: "p" } }],
  });
});

test.each([
  '{"auths": {"r.test": {"password": hunter2}}}',
  '{"auths": {"r.test": {"auth": "hunter2"}}}',
  '{"auths": {"hunter2": 1}}',
  '{"auths": ["hunter2"]}',
])("%s is refused without being quoted", (text) => {
  expect(parseDockerConfig(text, "config.json")).toEqual({
    kind: "invalid",
    message: expect.not.stringContaining("hunter2"),
  });
});
