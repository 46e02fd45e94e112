import { spellingHint } from "@kubelet-ts/kube-model/documents";
import { GATES, KUBELET_GATES, type Gate } from "./gate-table.ts";

export type FeatureGates = { readonly [Name in keyof typeof KUBELET_GATES]: boolean };

type Choices = Readonly<Record<string, boolean>>;

/** The entry of `featureGates` that decides a gate: its own, or else the one for its whole stage. */
function decidedBy(name: string, { stage }: Gate, chosen: Choices): string {
  if (Object.hasOwn(chosen, name)) return name;
  return stage === "alpha" ? "AllAlpha" : stage === "beta" ? "AllBeta" : name;
}

export function resolveGates(chosen: Choices): FeatureGates {
  const entries = Object.entries(KUBELET_GATES).map(([name, gate]) => [
    name,
    chosen[decidedBy(name, gate, chosen)] ?? gate.fallback,
  ]);
  return Object.fromEntries(entries) as FeatureGates;
}

export function checkGates(chosen: Choices): { problems: string[]; warnings: string[] } {
  const unknown = Object.keys(chosen).filter((name) => !GATES.has(name));
  const problems = unknown.map(
    (name) => `feature gate ${name} is not in Kubernetes 1.34${spellingHint(name, GATES.keys())}`,
  );
  const warnings: string[] = [];
  for (const [name, gate] of GATES) {
    const { support, fallback } = gate;
    const entry = decidedBy(name, gate, chosen);
    const on = chosen[entry];
    if (on === undefined || support.kind === "honoured") continue;
    if (on === (support.kind === "fixed" ? support.isOn : fallback)) continue;
    const subject = `feature gate ${name}=${on}${entry === name ? "" : ` (by ${entry})`}`;
    if (support.kind === "fixed" && support.refusesOpposite)
      problems.push(`${subject} is refused, because ${support.reason}`);
    else warnings.push(`${subject} has no effect, because ${support.reason}`);
  }
  return { problems, warnings };
}
