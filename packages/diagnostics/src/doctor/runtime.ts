import { codeOf, messageOf } from "@kubelet-ts/base";
import { CgroupDriver, PodSandboxState, type RuntimeCondition } from "@kubelet-ts/cri-client/api";
import { CRI_LABELS } from "@kubelet-ts/kube-model";
import { isRecord } from "@kubelet-ts/kube-model/documents";
import type { RunningPod } from "@kubelet-ts/pod-sources";
import { failure, ok, skipped, type Note } from "./finding.ts";
import { ANSWER_TIMEOUT_MS, type Context, type DoctorSettings } from "./options.ts";

export interface AnsweringRuntime {
  readonly kind: "answers";
  /** Such as `containerd 2.1.4`. */
  readonly name: string;
  readonly endpoint: string;
  readonly conditions: readonly RuntimeCondition[];
  /** What it tells of itself beyond the CRI, as JSON in its own words. */
  readonly info: Readonly<Record<string, string>>;
  /** Undefined if it does not say, as containerd did not before 2.0. */
  readonly cgroupDriver: DoctorSettings["cgroupDriver"] | undefined;
  readonly pods: readonly RunningPod[];
  readonly images: { readonly folder: string | undefined } | { readonly trouble: Note };
}

export type RuntimeSurvey = AnsweringRuntime | { readonly kind: "silent"; readonly trouble: Note };

export const NEEDS_RUNTIME: readonly Note[] = [skipped("It needs the runtime")];

async function troubleAt({ host }: Context, setting: string, endpoint: string, error: unknown): Promise<Note> {
  const path = endpoint.replace(/^unix:\/\//, "");
  if (path.startsWith("/") && (await host.files.stat(path))?.kind !== "socket") {
    return failure(`There is no socket at ${path}`, `Start the container runtime, or set ${setting} to its socket.`);
  }
  if (codeOf(error) === "UNIMPLEMENTED") {
    const fix = "Turn its CRI on: in containerd's config.toml, take cri out of disabled_plugins, and restart it.";
    return failure(`The server at ${endpoint} does not speak CRI v1: ${messageOf(error)}`, fix);
  }
  return failure(`The runtime at ${endpoint} does not answer: ${messageOf(error)}`, "Read its log, and restart it.");
}

export async function surveyRuntime(context: Context): Promise<RuntimeSurvey> {
  const { cri, settings, signal } = context;
  const { containerRuntimeEndpoint: endpoint, imageServiceEndpoint } = settings;
  const call = { signal, timeoutMs: ANSWER_TIMEOUT_MS };
  try {
    const [{ runtimeName, runtimeVersion }, { status, info }, { items }, config, images] = await Promise.all([
      cri.runtime.version({}, call),
      cri.runtime.status({ verbose: true }, call),
      cri.runtime.listPodSandbox({ filter: { state: { state: PodSandboxState.SANDBOX_READY } } }, call),
      cri.runtime.runtimeConfig({}, call).catch((error: unknown) => {
        if (codeOf(error) !== "UNIMPLEMENTED") throw error;
      }),
      cri.images.imageFsInfo({}, call).then(
        ({ imageFilesystems }) => ({ folder: imageFilesystems[0]?.fsId?.mountpoint }),
        async (error: unknown) => ({
          trouble: await troubleAt(context, "imageServiceEndpoint", imageServiceEndpoint || endpoint, error),
        }),
      ),
    ]);
    const pods = items.flatMap(({ labels, annotations }) => {
      const { [CRI_LABELS.podName]: name, [CRI_LABELS.podNamespace]: namespace, [CRI_LABELS.podUid]: uid } = labels;
      return name && namespace && uid ? { name, namespace, uid, annotations } : [];
    });
    return {
      kind: "answers",
      name: `${runtimeName} ${runtimeVersion}`,
      endpoint,
      conditions: status?.conditions ?? [],
      info,
      cgroupDriver: config?.linux && (config.linux.cgroupDriver === CgroupDriver.SYSTEMD ? "systemd" : "cgroupfs"),
      pods,
      images,
    };
  } catch (error) {
    return { kind: "silent", trouble: await troubleAt(context, "containerRuntimeEndpoint", endpoint, error) };
  }
}

/** Why a condition does not hold, if it does not. */
export function objectionTo({ conditions }: AnsweringRuntime, wanted: string): string | undefined {
  const condition = conditions.find(({ type }) => type === wanted);
  return condition?.status ? undefined : condition?.message || condition?.reason || `it does not report ${wanted}`;
}

/** The value at a path in JSON of unknown shape. */
export function fieldOf(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isRecord(parent) ? parent[name] : undefined), value);
}

/** No specification covers a runtime's own information, so what cannot be read counts as not told. */
export function infoOf({ info }: AnsweringRuntime, key: string): unknown {
  try {
    return JSON.parse(info[key] ?? "");
  } catch {
    return undefined;
  }
}

export function checkRuntime(runtime: RuntimeSurvey): readonly Note[] {
  if (runtime.kind === "silent") return [runtime.trouble];
  const objection = objectionTo(runtime, "RuntimeReady");
  if (objection) return [failure(`${runtime.name} is not ready: ${objection}`, "Read its log, and restart it.")];
  return ["trouble" in runtime.images ? runtime.images.trouble : ok(`${runtime.name} answers at ${runtime.endpoint}`)];
}
