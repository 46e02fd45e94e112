import type { HttpRequest } from "@kubelet-ts/host";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createRouter } from "./router.ts";

const handle = () => ({ status: 200 });
const findRoute = createRouter([
  { path: "/logs", rest: "any", subresources: ["log"], handle },
  { path: "/exec", rest: [1], methods: ["POST"], subresources: ["proxy"], handle },
]);
const find = (url: string, method = "POST") => findRoute({ url, method } as HttpRequest);

test("a segment is decoded once, and the query is apart from the path", () => {
  const { rest, query } = find("/exec/a%2520b?x=/../?&x=2").call;
  expect([rest, query.getAll("x")]).toEqual([["a%20b"], ["/../?", "2"]]);
});

test.each([
  ["/logs/../exec/a", 400],
  ["/logs/%2e%2e/exec/a", 400],
  ["/logs/a%2fb", 400],
  ["/logs/a%00", 400],
  ["/logs/%ff", 400],
  ["//exec/a", 400],
  ["http://node/exec/a", 400],
  ["/logsx", 404],
  ["/exec/a/b", 404],
  ["/", 404],
])("%s gets %d", (url, status) => {
  expect(() => find(url)).toThrow(expect.objectContaining({ status }));
});

test("a wrong method is told the right ones", () => {
  expect(() => find("/exec/a", "PUT")).toThrow(expect.objectContaining({ status: 405, headers: { allow: "POST" } }));
});

test("no spelling of a path leads from one route into another, or upwards", () => {
  const pieces = fc.array(fc.constantFrom("/", "/", ".", "..", "%2e", "%2F", "%25", "exec", "a", "\\", ";", "#", "?"));
  fc.assert(
    fc.property(pieces, (parts) => {
      let found: ReturnType<typeof find>;
      try {
        found = find(`/logs/${parts.join("")}`);
      } catch (error) {
        expect(error).toMatchObject({ status: 400 });
        return;
      }
      expect(found.route.path).toBe("/logs");
      expect(found.call.rest.filter((segment) => /^\.{0,2}$|\//.test(segment))).toEqual([]);
    }),
  );
});
