import fc from "fast-check";
import { expect, test } from "vitest";
import { parseMountTable } from "./mount-table.ts";

test("a read-only bind of a writable filesystem is read-only, whatever optional fields it has", () => {
  expect(parseMountTable("36 35 0:31 /sub /mnt ro,nosuid shared:1 master:2 - tmpfs  rw,size=64k\n")).toEqual([
    { target: "/mnt", source: "", type: "tmpfs", root: "/sub", options: ["ro", "nosuid", "size=64k"], shared: true },
  ]);
});

test("any path survives the kernel's escaping", () => {
  const names = fc.string({ unit: fc.constantFrom(" ", "\t", "\n", "\r", "\\", "040", "-", "é", "a") });
  fc.assert(
    fc.property(names, (name) => {
      const escaped = name.replace(/[ \t\n\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
      expect(parseMountTable(`1 0 8:1 / /${escaped} rw - ext4 ${escaped} rw\n`)).toMatchObject([
        { target: `/${name}`, source: name, type: "ext4", shared: false },
      ]);
    }),
  );
});
