import { create } from "@bufbuild/protobuf";
import { ContainerAllocateResponseSchema } from "@kubelet-ts/plugins/device-plugin";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint.ts";

/** As the Go kubelet 1.34.3 wrote it. */
const FROM_GO = `{"Data":{"PodDeviceEntries":[{"PodUID":"9c4b44f8-98e1-4827-928c-3a685d6213a6","ContainerName":"main","ResourceName":"e2e.test/e2e-4plpx","DeviceIDs":{"-1":["c","ü b"]},"AllocResp":"ChEKB0RFVklDRVMSBmMsw7wgYhIcCgcvdmVuZG9yEg8vcnVuL2UyZS1pUm12VFUYARobCgovZGV2L2UyZS1jEgkvZGV2L3plcm8aAnJ3Gh4KDS9kZXYvZTJlLcO8IGISCS9kZXYvemVybxoCcnciGQoSZTJlLnRlc3QvYWxsb2NhdGVkEgN5ZXMqGAoWZTJlLnRlc3QvZTJlLTRwbHB4PWFsbA=="}],"RegisteredDevices":{"e2e.test/e2e-4plpx":["a","ü b","c"]}},"Checksum":1397987381}`;

test("reads the Go kubelet's checkpoint, and writes it back the same", () => {
  const checkpoint = decodeCheckpoint(JSON.parse(FROM_GO));
  const [allotment] = [...checkpoint.pods.values()].flat();
  expect(allotment).toMatchObject({ container: "main", response: { annotations: { "e2e.test/allocated": "yes" } } });
  expect(JSON.stringify(encodeCheckpoint(checkpoint))).toBe(FROM_GO);
});

test.each(["null", "{}", "[]", FROM_GO.replace("main", "mein")])("refuses damaged text %#", (text) => {
  expect(() => decodeCheckpoint(JSON.parse(text))).toThrow("checksum");
});

test("what is written is what is read", () => {
  const device = fc.record({ id: fc.string({ unit: "grapheme" }), nodes: fc.subarray([0, 2, 10]) });
  const devices = fc.uniqueArray(device, { selector: ({ id }) => id });
  const sorted = (some: readonly { id: string }[]) => some.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  fc.assert(
    fc.property(devices, fc.string(), fc.boolean(), (given, value, isIncomplete) => {
      const response = create(ContainerAllocateResponseSchema, { envs: { value } });
      const pods = new Map([["uid", [{ container: "c", resource: "a/b", devices: given, response }]]]);
      const text = JSON.stringify(encodeCheckpoint({ pods, registered: new Map([["a/b", [value]]]), isIncomplete }));
      const read = decodeCheckpoint(JSON.parse(text));
      expect(read).toMatchObject({ isIncomplete, registered: new Map([["a/b", [value]]]) });
      expect(read.pods.get("uid")![0]!.response).toEqual(response);
      expect(sorted(read.pods.get("uid")![0]!.devices)).toEqual(sorted(given));
    }),
  );
});
