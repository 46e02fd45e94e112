import type { PodSpec } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { announceIgnoredFields } from "./ignored-fields.ts";

function named(spec: Partial<PodSpec>) {
  const events = createRecordedEvents();
  announceIgnoredFields(makePod("p", spec), events);
  return events.all.flatMap(({ message }) => message.match(/spec\.\S+/g));
}

const main = (fields: object) => ({ containers: [makeContainer("main", fields)] });
const ports = [{ containerPort: 80, hostPort: 80 }];

test.each([
  ["spec.hostnameOverride", { hostnameOverride: "other" }],
  ["spec.invented", { invented: true }],
  ["spec.containers[0].securityContext.invented", main({ securityContext: { invented: true } })],
  ["spec.containers[0].lifecycle.stopSignal", main({ lifecycle: { stopSignal: "SIGUSR1" } })],
  ["spec.containers[0].restartPolicy", main({ restartPolicy: "Always" })],
  ["spec.initContainers[0].restartPolicy", { initContainers: [makeContainer("i", { restartPolicy: "Never" })] }],
  ["spec.initContainers[0].ports[0].hostPort", { initContainers: [makeContainer("i", { ports })] }],
])("%s is named", (field, spec) => {
  expect(named(spec)).toEqual([field]);
});

test("a pod whose fields are all honoured gets no event, even with those that a manifest may not hold", () => {
  const spec = {
    ...main({ ports, envFrom: [{ secretRef: { name: "s" } }] }),
    hostNetwork: true,
    serviceAccountName: "default",
    initContainers: [makeContainer("sidecar", { restartPolicy: "Always", ports })],
    volumes: [
      { name: "memory", emptyDir: { medium: "Memory", sizeLimit: "1Mi" } },
      { name: "token", projected: { sources: [{ serviceAccountToken: { path: "token" } }] } },
    ],
  };
  expect(named(spec)).toEqual([]);
});
