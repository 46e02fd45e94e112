import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { ensureKernelSettings } from "./index.ts";

/** A kernel with no keyrings, two settings that differ and one that does not. */
function setUp() {
  const host = createFakeHost({ clock: createVirtualClock() });
  const paths = ["vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic"].map((name) => `/proc/sys/${name}`);
  for (const path of paths) host.put(path, "0\n");
  return { host, values: () => paths.map((path) => host.now.readText(path)) };
}

test("only the settings that differ are written, after which protection is satisfied", async () => {
  const { host, values } = setUp();
  await ensureKernelSettings({ protect: false, host });
  expect(values()).toEqual(["1", "0\n", "10"]);
  await ensureKernelSettings({ protect: true, host });
});

test("protection names every setting that differs, and writes none", async () => {
  const { host, values } = setUp();
  await expect(ensureKernelSettings({ protect: true, host })).rejects.toThrow(
    /^protectKernelDefaults .*: vm.overcommit_memory is 0 and must be 1; kernel.panic is 0 and must be 10$/,
  );
  expect(values()).toEqual(["0\n", "0\n", "0\n"]);
});

test("a setting that cannot be written is named, with the reason", async () => {
  const { host } = setUp();
  host.intercept = (operation, path) => {
    if (operation === "write" && path.endsWith("/panic")) throw new Error("EROFS");
  };
  await expect(ensureKernelSettings({ protect: false, host })).rejects.toThrow(
    "cannot set up the kernel: kernel.panic is 0 and must be 10 (EROFS)",
  );
});
