import { configMaps, nodes, pods, secrets } from "@kubelet-ts/kube-client";
import { isMirrorPod, isTerminalPhase, type Pod, type PodSpec } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import type { Dice } from "../dice.ts";
import { DEVICE_RESOURCE } from "../world/device-plugin.ts";
import { MANIFESTS, NODE_NAME } from "../world/profile.ts";
import { nameOf, type Subject } from "../world/subjects.ts";
import type { World } from "../world/world.ts";
import { choosePodSpec, CONFIG_MAP, SECRET } from "./pods.ts";

/** The people and controllers who ask for pods. */
export interface Users {
  /** Does one thing that the dice choose. */
  act(): void;
  createPod(name: string, spec: Partial<PodSpec>): Subject;
  /** The static pods that have a manifest now. */
  staticPods(): Subject[];
  deleteEverything(): void;
}

/** Few, so that names come back with other UIDs. */
const POD_NAMES = ["p", "q", "r", "s"] as const;
const STATIC_NAMES = ["etcd", "proxy"] as const;

export function createUsers({ api, host, subjects, journal }: World, dice: Dice): Users {
  const manifests = new Map<string, Subject>();
  const apiPods = (): Pod[] => api.list(pods).filter((pod) => !isMirrorPod(pod));
  const settings = { namespace: "default", name: CONFIG_MAP };
  let edits = 0;

  function createPod(name: string, spec: Partial<PodSpec>): Subject {
    const subject = subjects.add(makePod(name, spec, { uid: `${name}-${subjects.all().length}` }), "api");
    journal.note(`user creates ${nameOf(subject)}: ${JSON.stringify(spec)}`);
    api.create(pods, { ...subject.pod, status: { phase: "Pending" } });
    return subject;
  }

  function deletePod({ metadata }: Pod, gracePeriodSeconds?: number): void {
    const subject = subjects.of(metadata);
    if (subject) subject.wasWithdrawn = true;
    journal.note(`user deletes ${metadata.uid} with the grace ${gracePeriodSeconds}`);
    api.delete(pods, metadata, { gracePeriodSeconds });
  }

  function setManifest(name: string, subject: Subject | undefined): void {
    const [path, former] = [`${MANIFESTS}/${name}.json`, manifests.get(name)];
    if (former && former !== subject) former.wasWithdrawn = true;
    journal.note(`user sets ${path}: ${subject && `${nameOf(subject)} ${JSON.stringify(subject.pod.spec)}`}`);
    if (!subject) {
      manifests.delete(name);
      return host.now.remove(path);
    }
    manifests.set(name, subject);
    const { metadata, spec } = subject.pod;
    const manifest = {
      ...subject.pod,
      metadata: { ...metadata, uid: undefined },
      spec: { ...spec, nodeName: undefined },
    };
    host.now.writeAtomic(path, JSON.stringify(manifest));
  }

  function create(): void {
    const name = dice.pick(POD_NAMES);
    const namesake = api.get(pods, { namespace: "default", name });
    if (namesake) deletePod(namesake, 0);
    const hasDevices = Number(api.get(nodes, { name: NODE_NAME })?.status?.allocatable?.[DEVICE_RESOURCE]) > 0;
    createPod(name, choosePodSpec(dice, { isStatic: false, hasDevices }));
  }

  function remove(): void {
    const pod = dice.pick(apiPods());
    if (pod) deletePod(pod, dice.pick([undefined, undefined, 1, 0]));
  }

  function edit(): void {
    const pod = dice.pick(apiPods().filter(({ status }) => !isTerminalPhase(status?.phase)));
    if (!pod) return;
    const newImage = { spec: { containers: [{ name: "a", image: "busybox:2" }] } };
    // A new image restarts a container whatever its policy, which would blur the check of `Never`.
    const patch = pod.spec.restartPolicy !== "Never" ? newImage : { metadata: { labels: { edit: String(++edits) } } };
    journal.note(`user patches ${pod.metadata.uid}: ${JSON.stringify(patch)}`);
    api.patch(pods, pod.metadata, patch);
  }

  function editSettings(): void {
    journal.note("user edits the ConfigMap");
    api.patch(configMaps, settings, { data: { key: String(++edits) } });
  }

  function editManifest(): void {
    const name = dice.pick(STATIC_NAMES);
    const earlier = subjects.all().filter(({ source, pod }) => source === "file" && pod.metadata.name === name);
    if (manifests.has(name) && dice.chance(0.3)) return setManifest(name, undefined);
    // A text that comes back brings its UID with it.
    if (earlier.length > 0 && dice.chance(0.3)) return setManifest(name, dice.pick(earlier));
    setManifest(name, subjects.add(makePod(name, choosePodSpec(dice, { isStatic: true, hasDevices: false })), "file"));
  }

  function deleteMirror(): void {
    const mirror = dice.pick(api.list(pods).filter(isMirrorPod));
    if (!mirror) return;
    journal.note(`user deletes the mirror ${mirror.metadata.name}`);
    api.delete(pods, mirror.metadata, { gracePeriodSeconds: dice.pick([undefined, 0]) });
  }

  api.create(configMaps, { metadata: settings, data: { key: "0" } });
  api.create(secrets, { metadata: { namespace: "default", name: SECRET }, data: { key: btoa("secret") } });
  const actions = [create, create, create, create, create, remove, remove, edit, editSettings] as const;
  return {
    act: () => dice.pick([...actions, editManifest, editManifest, deleteMirror])(),
    createPod,
    staticPods: () => [...manifests.values()],
    deleteEverything() {
      for (const pod of apiPods()) deletePod(pod);
      for (const name of [...manifests.keys()]) setManifest(name, undefined);
    },
  };
}
