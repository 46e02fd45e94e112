import { createNotifier, createWatched } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { recordCertificates } from "./certificate-metrics.ts";
import { createRegistry } from "./registry.ts";

test("a rotated certificate shows the time that it has left, its failed renewals and the age of the last", () => {
  const [registry, current, renewals] = [createRegistry(), createWatched(undefined), createNotifier()];
  const samples = () => registry.render().match(/^kubelet(?!.*_bucket).*/gm);
  const observers = recordCertificates(registry, createVirtualClock(100_000));
  expect(samples()).toBeNull();
  observers.rotatesServer({ current, onRenewal: renewals.subscribe });
  expect(samples()).toContain("kubelet_certificate_manager_server_ttl_seconds +Inf");

  current.set({ notAfterMs: 160_900 });
  for (const kind of ["failed", "renewed"]) renewals.notify({ kind, previous: { notBeforeMs: 30_000 } });
  expect(samples()).toEqual([
    "kubelet_certificate_manager_server_ttl_seconds 60",
    "kubelet_server_expiration_renew_errors 1",
    "kubelet_certificate_manager_server_rotation_seconds_sum 70",
    "kubelet_certificate_manager_server_rotation_seconds_count 1",
  ]);
});
