import { expect, test } from "vitest";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint.ts";

/** As the Go kubelet 1.34.3 wrote it. */
const FROM_GO = String.raw`{"Data":"{\"kind\":\"DRACheckpoint\",\"apiVersion\":\"checkpoint.dra.kubelet.k8s.io/v1\",\"ClaimInfoStateList\":[{\"ClaimUID\":\"44edd562-e258-4dec-855b-37dff595a425\",\"ClaimName\":\"one\",\"Namespace\":\"e2e-4plpx\",\"PodUIDs\":{\"9db72ef8-3d08-4f30-9531-cdf8a9a20548\":{}},\"DriverState\":{\"e2e-4plpx.e2e.test\":{\"Devices\":[{\"PoolName\":\"pool\",\"DeviceName\":\"first\",\"RequestNames\":[\"first\"],\"CDIDeviceIDs\":[\"e2e.test/dra-e2e-4plpx=first\"]},{\"PoolName\":\"pool\",\"DeviceName\":\"second\",\"RequestNames\":[\"second\"],\"CDIDeviceIDs\":[\"e2e.test/dra-e2e-4plpx=second\"]}]}}}]}","Checksum":1447057787}`;

test("reads the Go kubelet's checkpoint, and writes it back the same", () => {
  const claims = decodeCheckpoint(JSON.parse(FROM_GO));
  expect(claims.map(({ name, pods }) => [name, pods.size])).toEqual([["one", 1]]);
  expect([...claims[0]!.drivers.values()].flat()[0]).toMatchObject({ pool: "pool", requests: ["first"] });
  expect(JSON.stringify(encodeCheckpoint(claims))).toBe(FROM_GO);
});

test.each(["null", "{}", FROM_GO.replace("one", "two")])("refuses damaged text %#", (text) => {
  expect(() => decodeCheckpoint(JSON.parse(text))).toThrow("checksum");
});
