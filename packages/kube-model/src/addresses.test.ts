import { expect, test } from "vitest";
import { podIpsAmong } from "./addresses.ts";

test("a pod has one address of each family, with the node's family first", () => {
  const ips = ["10.0.0.2", "10.0.0.3", "fd00::2"];
  expect(podIpsAmong(ips, "192.0.2.1")).toEqual(["10.0.0.2", "fd00::2"]);
  expect(podIpsAmong(ips, "2001:db8::1")).toEqual(["fd00::2", "10.0.0.2"]);
  expect(podIpsAmong(["fd00::2"])).toEqual(["fd00::2"]);
});
