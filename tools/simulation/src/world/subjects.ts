import type { FakeRuntime, FakeSandbox } from "@kubelet-ts/cri-client/testing";
import type { Pod, PodUid } from "@kubelet-ts/kube-model";

/** A pod that the workload has asked for: one API object, or one text of a manifest. */
export interface Subject {
  readonly pod: Pod;
  readonly source: "api" | "file";
  /** It was deleted, or its manifest was changed or taken away, even if only for a while. */
  wasWithdrawn: boolean;
  /** A sandbox of it has died under it. */
  lostSandbox: boolean;
  /** The disk did not take the note that a container was stopped only in order to be restarted. */
  lostRestartNote?: boolean;
}

export interface Subjects {
  /** Gives the pod an annotation by which its sandboxes and its mirror are recognized. */
  add(pod: Pod, source: Subject["source"]): Subject;
  all(): readonly Subject[];
  /** Of an API object, or of a sandbox's configuration. */
  of(annotated: { readonly annotations?: Readonly<Record<string, string>> }): Subject | undefined;
  ofSandbox(sandbox: FakeSandbox): Subject;
  /** Known once a sandbox has been asked for, since the agent chooses a static pod's UID. */
  withUid(uid: PodUid): Subject | undefined;
}

const ANNOTATION = "simulation/subject";

export function createSubjects(cri: FakeRuntime): Subjects {
  const all: Subject[] = [];
  const byUid = new Map<PodUid, Subject | undefined>();
  const of: Subjects["of"] = ({ annotations }) => all[Number(annotations?.[ANNOTATION])];
  cri.intercept("runPodSandbox", ({ config }) => {
    if (config?.metadata) byUid.set(config.metadata.uid, of(config));
  });
  return {
    add(pod, source) {
      const metadata = { ...pod.metadata, annotations: { [ANNOTATION]: String(all.length) } };
      const subject = { pod: { ...pod, metadata }, source, wasWithdrawn: false, lostSandbox: false };
      all.push(subject);
      return subject;
    },
    all: () => all,
    of,
    ofSandbox({ config }) {
      const subject = of(config);
      if (!subject) throw new Error(`nobody asked for the sandbox of ${config.metadata?.name}`);
      return subject;
    },
    withUid: (uid) => byUid.get(uid),
  };
}

export function nameOf({ pod, source }: Subject): string {
  return source === "api" ? pod.metadata.uid : `${pod.metadata.name}#${pod.metadata.annotations?.[ANNOTATION]}`;
}
