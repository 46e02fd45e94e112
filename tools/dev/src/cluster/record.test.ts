import { afterEach, expect, test, vi } from "vitest";
import { currentCluster, folderOf, insideVariable } from "./record.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each(["", "..", "a/b", "-rf", "Dev", "a\n", "x".repeat(41)])("%j cannot name a cluster", (name) => {
  expect(() => folderOf(name)).toThrow("cannot name a cluster");
});

test("code that is meant for a cluster refuses to run outside one", () => {
  vi.stubEnv(insideVariable, "");
  expect(currentCluster).toThrow("only inside a development cluster");
});
