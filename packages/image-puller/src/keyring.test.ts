import fc from "fast-check";
import { expect, test } from "vitest";
import { loginsFor, matchesRepository } from "./keyring.ts";

const patternsFor = (repository: string, ...patterns: string[]) =>
  loginsFor(
    patterns.map((pattern) => ({ pattern, login: { username: pattern, password: "" } })),
    repository,
  ).map(({ username }) => username);

test.each([
  ["r.test", "r.test/app", true],
  ["*.test", "r.test/app", true],
  ["eu-*.*.test", "eu-west.r.test/app", true],
  ["r.test:5000/team", "r.test:5000/team/app", true],
  ["[fd00::1]:5000", "[fd00::1]:5000/app", true],
  ["*.test", "a.r.test/app", false],
  ["r.test", "r.test:5000/app", false],
  ["r.test", "r.test.other/app", false],
  ["r.test", "other.test/r.test/app", false],
  ["r.test/team", "r.test/app", false],
])("%s against %s is %s", (pattern, repository, matches) => {
  expect(matchesRepository(pattern, repository)).toBe(matches);
});

test("a star matches as it would in a regular expression", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[ab*]{1,6}$/), fc.stringMatching(/^[ab]{1,6}$/), (glob, label) => {
      expect(matchesRepository(glob, `${label}/app`)).toBe(new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(label));
    }),
    { numRuns: 1000 },
  );
});

test("the most specific login comes first, however its key is written", () => {
  expect(patternsFor("r.test/team/app", "*.test", "https://r.test/v2/", "other.test", "http://r.test/team")).toEqual([
    "http://r.test/team",
    "https://r.test/v2/",
    "*.test",
  ]);
});

test("the key that docker login writes serves Docker Hub and nothing else", () => {
  const hub = "https://index.docker.io/v1/";
  expect(patternsFor("docker.io/library/busybox", hub)).toEqual([hub]);
  expect(patternsFor("localhost/app", hub)).toEqual([]);
});
