import { createSeededRandom, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createAtomicWriter } from "./atomic-writer.ts";
import { toPayload } from "./payload.ts";

const { signal } = new AbortController();
const PATHS = ["a", "b", ".hidden", "d/a", "d/e/b"];
const content = fc.dictionary(fc.constantFrom(...PATHS), fc.constantFrom("", "1", "2"), { noNullPrototype: true });
const payloadOf = (files: Record<string, string>) =>
  toPayload(Object.entries(files).map(([path, data]) => ({ path, data, mode: 0o644 })));

test("a crash at any step leaves the old content or the new, and the next write leaves no trace of it", async () => {
  await fc.assert(
    fc.asyncProperty(content, content, content, fc.nat(25), async (first, second, third, callsBeforeCrash) => {
      const clock = createVirtualClock();
      const host = createFakeHost({ clock });
      const writer = createAtomicWriter(host.files, clock, createSeededRandom(1));
      const seenIn = (folder: string) =>
        Object.fromEntries(
          PATHS.flatMap((path) =>
            host.now.stat(`${folder}/${path}`) ? [[path, host.now.readText(`${folder}/${path}`)]] : [],
          ),
        );

      await writer.write("/tmp", payloadOf(first), undefined, signal);
      let calls = 0;
      host.intercept = () => {
        if (calls++ >= callsBeforeCrash) throw new Error("crash");
      };
      await Promise.allSettled([writer.write("/tmp", payloadOf(second), undefined, signal)]);
      expect([first, second]).toContainEqual(seenIn("/tmp/..data"));

      host.intercept = undefined;
      await writer.write("/tmp", payloadOf(third), undefined, signal);
      expect(seenIn("/tmp")).toEqual(third);
      const links = new Set(Object.keys(third).map((path) => path.split("/")[0]));
      const expected = new Set([...links, "..data", host.now.readLink("/tmp/..data")]);
      expect(new Set(host.now.list("/tmp").map(({ name }) => name))).toEqual(expected);
    }),
  );
});
