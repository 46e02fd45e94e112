import { podRequests, type Container, type Pod, type PodSpec } from "@kubelet-ts/kube-model";

function pullPolicyFor(image = ""): string {
  const name = image.slice(image.lastIndexOf("/") + 1);
  const [tagged = "", digest] = name.split("@");
  const tag = tagged.split(":")[1] ?? (digest === undefined ? "latest" : "");
  return tag === "latest" ? "Always" : "IfNotPresent";
}

function defaultContainer(container: Container, hostNetwork: boolean): Container {
  const { resources, ports } = container;
  return {
    ...container,
    imagePullPolicy: container.imagePullPolicy ?? pullPolicyFor(container.image),
    ...(resources?.limits && { resources: { ...resources, requests: { ...resources.limits, ...resources.requests } } }),
    ...(hostNetwork &&
      ports && { ports: ports.map((port) => ({ ...port, hostPort: port.hostPort || port.containerPort })) }),
  };
}

/** The API's defaults that depend on another field. */
export function withDefaults({ metadata, spec: given }: Pod): PodSpec {
  const each = (containers: Container[]): Container[] =>
    containers.map((container) => defaultContainer(container, given.hostNetwork === true));
  const spec = { ...given, containers: each(given.containers) };
  if (spec.initContainers) spec.initContainers = each(spec.initContainers);
  spec.volumes &&= spec.volumes.map(({ image, ...volume }) =>
    image ? { ...volume, image: { pullPolicy: pullPolicyFor(image.reference), ...image } } : volume,
  );
  if (spec.resources?.limits) {
    const { cpu, memory } = podRequests({ metadata, spec: { ...spec, resources: undefined, overhead: undefined } });
    const requests = {
      ...spec.resources.limits,
      ...(cpu && { cpu }),
      ...(memory && { memory }),
      ...spec.resources.requests,
    };
    spec.resources = { ...spec.resources, requests };
  }
  return spec;
}
