import { daemon } from "@kubelet-ts/dev/cluster";
import { namespaces, services } from "@kubelet-ts/kube-client";
import { api } from "../cluster/api.ts";
import { footprint } from "../cluster/footprint.ts";
import { numbered, timed } from "../timing.ts";
import { warmNode, type Trial } from "./trial.ts";

export const manyServices: Trial = async (record) => {
  const workload = await warmNode();
  const kubelet = daemon("kubelet");
  await kubelet.stop();
  for (const namespace of numbered("team", 100)) {
    await api.create(namespaces, { metadata: { name: namespace } });
    const create = (name: string): Promise<unknown> =>
      api.create(services, { metadata: { name, namespace }, spec: { ports: [{ name: "http", port: 80 }] } });
    await Promise.all(numbered("service", 100).map(create));
  }
  // No container starts before the Services are known, since they go into its environment.
  record("servicesStart", await timed(() => kubelet.start().then(() => workload.start(["first"]))));
  record("servicesMemory", (await footprint()).pssMib);
};
