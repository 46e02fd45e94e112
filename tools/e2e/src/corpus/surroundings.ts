import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { KubernetesObjectApi, type KubernetesObject } from "@kubernetes/client-node";
import { core, facts, kubeConfig, pushImage, until, type TestNamespace } from "../harness/index.ts";
import { ENTRYPOINT, IMAGE, inspector, seccompProfile } from "./containers.ts";
import { inspectionScript } from "./inspection.ts";
import { NAMED_USER_IMAGE, overhead, PRIVATE_IMAGE, SHARED_NAME } from "./pods.ts";
import { NODE_FOLDER } from "./volumes.ts";

function objectsFor(namespace: string): KubernetesObject[] {
  const own = (kind: string, name: string, fields: object = {}): KubernetesObject => ({
    apiVersion: "v1",
    kind,
    metadata: { name, namespace },
    ...fields,
  });
  const { host, username, password } = facts.privateRegistry;
  const storage = { accessModes: ["ReadWriteOnce"], storageClassName: "" };
  const onThisNode = {
    matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: [facts.nodeName] }],
  };
  return [
    own("ServiceAccount", "corpus"),
    own("ConfigMap", "settings", {
      data: { colour: "blue", size: "two\nlines", "odd.key-1": "é" },
      binaryData: { bytes: btoa("binary") },
    }),
    own("Secret", "login", { stringData: { word: "open sesame" } }),
    own("Secret", "registry", {
      type: "kubernetes.io/dockerconfigjson",
      stringData: { ".dockerconfigjson": JSON.stringify({ auths: { [host]: { username, password } } }) },
    }),
    own("Service", "web", {
      spec: {
        ports: [
          { name: "http-alt", port: 80 },
          { name: "dns", port: 53, protocol: "UDP" },
        ],
      },
    }),
    own("Service", "headless", { spec: { clusterIP: "None" } }),
    own("RuntimeClass", SHARED_NAME, {
      apiVersion: "node.k8s.io/v1",
      handler: "runc",
      overhead: { podFixed: overhead },
    }),
    own("PersistentVolume", SHARED_NAME, {
      spec: {
        ...storage,
        capacity: { storage: "1Mi" },
        local: { path: `${NODE_FOLDER}/local` },
        claimRef: { namespace, name: "data" },
        nodeAffinity: { required: { nodeSelectorTerms: [onThisNode] } },
      },
    }),
    own("PersistentVolumeClaim", "data", {
      spec: { ...storage, volumeName: SHARED_NAME, resources: { requests: { storage: "1Mi" } } },
    }),
  ];
}

/** Publishes the images and has the node pull them, so that the first kubelet finds what the second will. */
async function provideImages(ns: TestNamespace): Promise<void> {
  const files = { "/inspect": inspectionScript };
  const config = { Entrypoint: ENTRYPOINT, Cmd: ["from", "the image"] };
  await pushImage(IMAGE, { files, config });
  await pushImage(PRIVATE_IMAGE, { files, config: { ...config, User: "1234:5678" } });
  await pushImage(NAMED_USER_IMAGE, { files, config: { ...config, User: "nobody" } });
  const containers = [IMAGE, PRIVATE_IMAGE, NAMED_USER_IMAGE].map((image, index) =>
    inspector(`c${index}`, { image, imagePullPolicy: "Always" }),
  );
  await ns.start("images", { containers, imagePullSecrets: [{ name: "registry" }] });
  await ns.delete("images");
}

/** Makes the objects and images that the corpus refers to. Returns how to remove the objects. */
export async function provideSurroundings(ns: TestNamespace): Promise<() => Promise<void>> {
  const api = KubernetesObjectApi.makeApiClient(kubeConfig);
  const objects = objectsFor(ns.name);
  for (const object of objects) await api.create(object);
  await provideImages(ns);
  await until("the claim to be bound", async () => {
    const claim = await core.readNamespacedPersistentVolumeClaim({ namespace: ns.name, name: "data" });
    return claim.status?.phase === "Bound";
  });
  return async () => {
    for (const object of objects) await api.delete(object);
  };
}

/** Puts back the files of the node that the corpus uses. */
export function resetNodeFiles(): void {
  rmSync(NODE_FOLDER, { recursive: true, force: true });
  const files = {
    [`${NODE_FOLDER}/local/folder/file`]: "kept",
    [`${NODE_FOLDER}/shared/file`]: "shared",
    [`/var/lib/kubelet/seccomp/${seccompProfile.localhostProfile}`]: '{"defaultAction":"SCMP_ACT_ALLOW"}',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
