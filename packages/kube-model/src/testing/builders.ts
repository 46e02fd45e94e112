import type { Container, ObjectMeta, Pod, PodSpec } from "../api.ts";
import { containerHash, CRI_ANNOTATIONS } from "../cri-labels.ts";
import type { ObservedContainer, ObservedSandbox } from "../observed.ts";

/** A container with the defaults that an API server would add. */
export function makeContainer(name = "main", fields: Partial<Container> = {}): Container {
  return {
    name,
    image: "busybox:1",
    imagePullPolicy: "IfNotPresent",
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
    ...fields,
  };
}

/** A pod in `default` on the node `node`, whose UID is `uid-NAME`. */
export function makePod(name = "web", spec: Partial<PodSpec> = {}, metadata: ObjectMeta = {}): Pod {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "default", uid: `uid-${name}`, ...metadata },
    spec: {
      nodeName: "node",
      containers: [makeContainer()],
      restartPolicy: "Always",
      dnsPolicy: "ClusterFirst",
      terminationGracePeriodSeconds: 30,
      ...spec,
    },
  };
}

export function makeObservedSandbox(fields: Partial<ObservedSandbox> = {}): ObservedSandbox {
  return {
    id: "sandbox",
    attempt: 0,
    ready: true,
    createdAtMs: 1000,
    hostNetwork: false,
    ips: ["10.0.0.2"],
    ...fields,
  };
}

/** A running instance of `makeContainer(name)` in `makeObservedSandbox()`, whose id is `NAME-RESTARTCOUNT`. */
export function makeObservedContainer(name = "main", fields: Partial<ObservedContainer> = {}): ObservedContainer {
  const id = fields.id ?? `${name}-${fields.restartCount ?? 0}`;
  return {
    id,
    uri: `fake://${id}`,
    sandboxId: "sandbox",
    name,
    state: "running",
    restartCount: 0,
    createdAtMs: 2000,
    startedAtMs: 3000,
    finishedAtMs: 0,
    exitCode: 0,
    reason: "",
    message: "",
    image: "docker.io/library/busybox:1",
    imageRef: "docker.io/library/busybox@sha256:1",
    logPath: "",
    annotations: { [CRI_ANNOTATIONS.hash]: containerHash(makeContainer(name)) },
    recursiveReadOnlyPaths: [],
    ...fields,
  };
}
