import { isDeepStrictEqual } from "node:util";
import { checkGates, resolveGates } from "./feature-gates.ts";
import { conflicts, idleSettings } from "./conflicts.ts";
import { placementConflicts, withReservedCpus } from "./placement-rules.ts";
import { fill, type Setting, type Values } from "./setting.ts";
import {
  CONFIG_SETTINGS,
  SETTINGS,
  type Assignment,
  type Findings,
  type KubeletConfig,
  type Layer,
} from "./settings.ts";
import { Mismatch } from "./value-type.ts";

const MAX_SHOWN_LENGTH = 200;

function show(value: unknown, { type }: Setting): string {
  if (type.isSecret) return "the value";
  return (JSON.stringify(value) ?? "a missing value").slice(0, MAX_SHOWN_LENGTH);
}

/** The checked value. A wrong one gives way to the default, so that the other checks can still run. */
function accept(setting: Setting, { raw, origin }: Assignment, { problems, warnings }: Findings): unknown {
  const { type, fallback, support } = setting;
  // Unit files often pass `--flag=$VARIABLE` with nothing in the variable.
  if (raw === "" && fallback === "") return fallback;
  const emptied = raw === "" && type.isPath && !type.keepsZero;
  const value = emptied ? new Mismatch(raw, "a path") : type.decode(raw);
  if (value instanceof Mismatch) {
    problems.push(`${origin}: ${show(value.found, setting)} is not allowed; use ${value.allowed}`);
    return fallback;
  }
  if (support.kind === "ignored") warnings.push(`${origin} has no effect, because ${support.reason}`);
  if (support.kind === "refused" && !isDeepStrictEqual(value, fallback)) {
    const allowed = fallback === "" ? "leave it unset" : `use ${show(fallback, setting)}`;
    problems.push(`${origin}: ${show(raw, setting)} is refused, because ${support.reason}; ${allowed}`);
  }
  return value;
}

/** Checks what was given and fills in the rest. The result counts only if no problem was found. */
export function resolveConfig(given: Layer, findings: Findings): KubeletConfig {
  const accepted = new Map<string, unknown>();
  for (const [key, assignment] of given) {
    const setting = SETTINGS.get(key);
    if (setting) accepted.set(key, accept(setting, assignment, findings));
  }
  const values = fill(CONFIG_SETTINGS, (key, { fallback }) => accepted.get(key) ?? fallback) as Values<
    typeof CONFIG_SETTINGS
  >;
  const config = withReservedCpus({
    ...values,
    hostnameOverride: values.hostnameOverride.trim().toLowerCase(),
    features: resolveGates(values.featureGates),
  });
  const gates = checkGates(config.featureGates);
  const named = (key: string): string => given.get(key)?.origin ?? key;
  findings.problems.push(...gates.problems, ...conflicts(config, named), ...placementConflicts(config, named));
  findings.warnings.push(...gates.warnings, ...idleSettings(config, named));
  return config;
}

/** The configuration of a kubelet that was given no flag and no file. */
export function defaultConfig(): KubeletConfig {
  return resolveConfig(new Map(), { problems: [], warnings: [] });
}
