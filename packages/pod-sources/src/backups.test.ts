import fc from "fast-check";
import { expect, it } from "vitest";
import { chooseOriginal, isNamedAsCopyOf } from "./backups.ts";

const COPIES = [
  "etcd.yaml.bak",
  "etcd.yaml~",
  "#etcd.yaml#",
  "etcd.yaml.1",
  "etcd.bak",
  "etcd-old.yaml",
  "etcd (1).yaml",
  "Copy of etcd.yaml",
  "etcd.yaml.dpkg-dist",
];

it("prefers the original to any copies, whichever ran before", () => {
  fc.assert(
    fc.property(fc.shuffledSubarray([...COPIES, "etcd-2025.yaml", "2025-etcd.yaml"]), (copies) => {
      const paths = [...copies, "etcd.yaml"].map((name) => `/m/${name}`);
      expect(chooseOriginal(paths, paths[0])).toBe("/m/etcd.yaml");
    }),
  );
});

it("stays with the file that ran before when the names say nothing", () => {
  expect(chooseOriginal(["/m/a.yaml", "/m/b.yaml"], "/m/b.yaml")).toBe("/m/b.yaml");
  expect(chooseOriginal(["/m/b.yaml", "/m/a.yaml"], undefined)).toBe("/m/a.yaml");
});

it("tells a copy from a sibling by name", () => {
  expect(COPIES.filter((name) => !isNamedAsCopyOf(`/m/${name}`, "/m/etcd.yaml"))).toEqual([]);
  expect(isNamedAsCopyOf("/m/etcd-events.yaml", "/m/etcd.yaml")).toBe(false);
});

it("takes no manifest for a copy of a stray file whose name its own begins with", () => {
  expect(isNamedAsCopyOf("/m/kube-apiserver.yaml", "/m/kube")).toBe(false);
  expect(isNamedAsCopyOf("/m/etcd.yaml", "/m/etcd")).toBe(false);
  expect(isNamedAsCopyOf("/m/etcd.1", "/m/etcd")).toBe(true);
});
