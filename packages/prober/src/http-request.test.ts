import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeRequest, requestFor, requestTarget } from "./http-request.ts";

function encode(headers: [string, string][], host = "10.0.0.2") {
  const action = { port: 80, httpHeaders: headers.map(([name, value]) => ({ name, value })) };
  return Buffer.from(encodeRequest(requestFor(action, { host, port: 80 }, "agent"))).toString();
}

test.each([
  ["", "/"],
  ["/a b/é?x=1&y=%zz#fragment", "/a%20b/%C3%A9?x=1&y=%zz"],
  ["a/../b%2Fc", "/a/../b%2Fc"],
  ["/50%?q", "/50%25%3Fq"],
  ["//host/p!(*)", "/p!(*)"],
  ["/a\r\nX: y", "/a%0D%0AX:%20y"],
])("the path %j is sent as %j", (path, target) => {
  expect(requestTarget(path)).toBe(target);
});

test("no path breaks out of the request line", () => {
  const unit = fc.constantFrom("/", "?", "#", "%", "%20", " ", "\r\n", "é", "a", ":");
  const paths = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit }));
  fc.assert(fc.property(paths, (path) => /^\/[!-~]*$/.test(requestTarget(path))));
});

test("given headers replace the defaults, and empty ones remove them", () => {
  expect(encode([], "fd00::2")).toBe(
    "GET / HTTP/1.1\r\nHost: [fd00::2]:80\r\nUser-Agent: agent\r\nAccept: */*\r\nConnection: close\r\n\r\n",
  );
  expect(encode(Object.entries({ "x-a": "1", host: "web", "X-A": "2", accept: "", "user-agent": "" }))).toBe(
    "GET / HTTP/1.1\r\nHost: web\r\nX-A: 1\r\nX-A: 2\r\nConnection: close\r\n\r\n",
  );
});

test("a header with a line break is refused without showing its value", () => {
  expect(() => encode([["Authorization", "secret\r\nX: y"]])).toThrow(
    /invalid header field value for "Authorization"$/,
  );
});
