import fc from "fast-check";
import { expect, test } from "vitest";
import { chooseProxy } from "./proxy-choice.ts";

const proxy = "http://proxy:3128";
const isDirect = (host, NO_PROXY) => !chooseProxy({ server: `https://${host}` }, { HTTPS_PROXY: proxy, NO_PROXY });

test.for([
  ["api.example", "", false],
  ["api.example", "*", true],
  ["api.example", "other, API.example ", true],
  ["api.example", "example", true],
  ["myexample", "example", false],
  ["api.example", ".example", true],
  ["example", ".example", false],
  ["api.example", "*.example", true],
  ["example", "*.example", false],
  ["api.example:6443", "api.example:6443", true],
  ["api.example", "api.example:6443", false],
  ["api.example", "example:443", true],
  ["10.1.2.3:6443", "10.1.2.3", true],
  ["10.1.2.3:6443", "10.1.2.3:443", false],
  ["10.1.2.3", "10.0.0.0/8", true],
  ["11.1.2.3", "10.0.0.0/8", false],
  ["10.1.2.3", "2.3,10.0.0.0/99", false],
  ["[fd00::1]:6443", "fd00:0::1", true],
  ["[fd00::1]:6443", "[fd00::1]:6443", true],
  ["[fd00::1]", "fd00::/8", true],
  ["[fd00::1]", "0.0.0.0/0", false],
  ["localhost", "", true],
  ["127.0.0.2", "", true],
  ["[::1]", "", true],
])("%s with NO_PROXY=%j is reached directly: %s", ([host, noProxy, expected]) => {
  expect(isDirect(host, noProxy)).toBe(expected);
});

test("the settings come before the environment, and upper case before lower", () => {
  const server = "https://api";
  expect(chooseProxy({ server, proxy }, { HTTPS_PROXY: "http://other", NO_PROXY: "*" })).toBe(proxy);
  expect(chooseProxy({ server }, { HTTPS_PROXY: "proxy:3128", https_proxy: "other" })).toBe(proxy);
  expect(chooseProxy({ server }, { HTTPS_PROXY: "", https_proxy: proxy, HTTP_PROXY: "other" })).toBe(proxy);
  expect(chooseProxy({ server }, { https_proxy: proxy, no_proxy: "api" })).toBeUndefined();
});

test("an address that is no proxy's is refused without being quoted", () => {
  expect(() => chooseProxy({ server: "https://api" }, { HTTPS_PROXY: "ftp://me:hush@proxy" })).toThrow(
    /^HTTPS_PROXY is not an http, https or socks5 URL(?!.*hush)/,
  );
});

test("no entry of NO_PROXY spoils another", () => {
  const junk = fc.oneof(fc.string(), fc.stringMatching(/^[\d.:/[\]%a-f]{1,20}$/));
  fc.assert(
    fc.property(fc.constantFrom("10.0.0.1", "[fd00::1]", "api"), junk, (host, entry) =>
      isDirect(host, `${entry},${host}:443`),
    ),
  );
});
