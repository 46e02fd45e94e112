import { makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createSysctlCheck } from "./sysctls.ts";

const setting = (name: string, spec = {}) =>
  makePod("a", { securityContext: { sysctls: [{ name, value: "1" }] }, ...spec });

test.each([
  ["net.ipv4.tcp_syncookies", {}, undefined],
  ["net/ipv4/tcp_syncookies", {}, undefined],
  ["kernel.msgmax", {}, undefined],
  ["net/ipv4/conf/eth0.1/rp_filter", {}, undefined],
  ["kernel.sem", {}, 'forbidden sysctl: "kernel.sem" not allowlisted'],
  ["kernel.msgmax", { hostIPC: true }, 'forbidden sysctl: "kernel.msgmax" not allowed with host IPC enabled'],
  [
    "net.ipv4.tcp_rmem",
    { hostNetwork: true },
    'forbidden sysctl: "net.ipv4.tcp_rmem" not allowed with host Net enabled',
  ],
])("%s in a pod with %o gives %s", (name, spec, message) => {
  const check = createSysctlCheck(["kernel.msg*", "net.ipv4.conf.eth0/1.rp_filter"]);
  expect(check(setting(name, spec))?.message).toBe(message);
});

test.each(["vm.swappiness", "kernel.*", "*", "kernel.shmx"])("%s cannot be allowed", (pattern) => {
  expect(() => createSysctlCheck([pattern])).toThrow(`allowedUnsafeSysctls: "${pattern}"`);
});

test("a pod that shares the host's namespaces can set nothing", () => {
  const check = createSysctlCheck(["net.*", "kernel.shm*", "kernel.msg*", "fs.mqueue.*"]);
  const prefix = fc.constantFrom("", "net.", "net/", "kernel.shm", "fs.mqueue.");
  fc.assert(
    fc.property(prefix, fc.string(), (start, rest) => {
      expect(check(setting(start + rest, { hostNetwork: true, hostIPC: true }))?.reason).toBe("SysctlForbidden");
    }),
  );
});
