import { spellingHint } from "@kubelet-ts/kube-model/documents";
import { GATES, KUBELET_GATES, type Gate } from "./gate-table.ts";

export type FeatureGates = { readonly [Name in keyof typeof KUBELET_GATES]: boolean };

type Choices = Readonly<Record<string, boolean>>;

function isOn(name: string, { stage, fallback }: Gate, chosen: Choices): boolean {
  const ofStage = stage === "alpha" ? chosen.AllAlpha : stage === "beta" ? chosen.AllBeta : undefined;
  return chosen[name] ?? ofStage ?? fallback;
}

export function resolveGates(chosen: Choices): FeatureGates {
  const entries = Object.entries(KUBELET_GATES).map(([name, gate]) => [name, isOn(name, gate, chosen)]);
  return Object.fromEntries(entries) as FeatureGates;
}

export function checkGates(chosen: Choices): { problems: string[]; warnings: string[] } {
  const unknown = Object.keys(chosen).filter((name) => !GATES.has(name));
  const problems = unknown.map(
    (name) => `feature gate ${name} is not in Kubernetes 1.34${spellingHint(name, GATES.keys())}`,
  );
  const warnings: string[] = [];
  for (const [name, gate] of GATES) {
    const on = isOn(name, gate, chosen);
    const { support } = gate;
    if (on === gate.fallback || support.kind === "honoured") continue;
    const subject = `feature gate ${name}=${on}`;
    if (support.kind === "refused") problems.push(`${subject} is refused, because ${support.reason}`);
    else warnings.push(`${subject} has no effect, because ${support.reason}`);
  }
  return { problems, warnings };
}
