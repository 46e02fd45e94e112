import { expect, test } from "vitest";
import { chooseMirror, parseOsRelease } from "./debian.ts";

const bookworm = { suite: "bookworm" };

test("only Debian itself counts as Debian", () => {
  expect(parseOsRelease('VERSION_ID="12"\nVERSION_CODENAME=bookworm\nID=debian\n')).toEqual(bookworm);
  expect(parseOsRelease('ID="debian"\n')).toEqual({ suite: "sid" });
  expect(parseOsRelease("ID_LIKE=debian\nID=ubuntu\nVERSION_CODENAME=noble\n")).toBeUndefined();
});

test("the mirror is the source that Debian labels, not a vendor's or the security archive", () => {
  const targets = [
    "https://vendor.example/debian/ bookworm main Vendor",
    "http://mirror.example/security/ bookworm-security main Debian-Security",
    "mirror+file:/etc/apt/mirrors/debian.list/ bookworm main Debian",
  ];
  expect(chooseMirror(targets.join("\n"), bookworm)).toBe("mirror+file:/etc/apt/mirrors/debian.list/");
});

test("before apt has fetched any list, the mirror is told by its suite and address", () => {
  const targets = [
    "https://vendor.example/apt/ stable main $(LABEL)",
    "http://mirror.example/debian/ stable main $(LABEL)",
  ];
  expect(chooseMirror(targets.join("\n"), bookworm)).toBe("http://mirror.example/debian/");
});

test("a machine with no Debian source is told so", () => {
  expect(() => chooseMirror("", bookworm)).toThrow("none of apt's sources offers Debian bookworm main");
});
