import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { loadConfig } from "./index.ts";

function load(fields: object) {
  const host = createFakeHost({ clock: createVirtualClock() });
  host.put(
    "/c.json",
    JSON.stringify({ apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration", ...fields }),
  );
  return loadConfig(["--config=/c.json"], { version: "0.1.0", host });
}

const periods = [{ priority: -10, shutdownGracePeriodSeconds: 60 }];

test("periods by priority are read, and a missing priority is zero", async () => {
  expect(
    await load({ shutdownGracePeriodByPodPriority: [...periods, { shutdownGracePeriodSeconds: 5 }] }),
  ).toMatchObject({
    warnings: [],
    config: { shutdownGracePeriodByPodPriority: [...periods, { priority: 0, shutdownGracePeriodSeconds: 5 }] },
  });
});

test.each([
  [{ shutdownGracePeriod: "500ms" }, /shutdownGracePeriod: 500ms must be 0s, or at least 1s/],
  [{ shutdownGracePeriod: "5s", shutdownGracePeriodCriticalPods: "6s" }, /6s must not exceed shutdownGracePeriod/],
  [{ shutdownGracePeriod: "5s", shutdownGracePeriodByPodPriority: periods }, /cannot be set together/],
  [{ shutdownGracePeriod: "5s", featureGates: { GracefulNodeShutdown: false } }, /needs the feature gate/],
  [{ shutdownGracePeriodByPodPriority: [{ shutdownGracePeriodSeconds: "1m" }] }, /ByPodPriority.*1m/],
])("%j is refused", async (fields, problem) => {
  expect(await load(fields)).toEqual({ kind: "invalid", problems: [expect.stringMatching(problem)] });
});
