import { FLAG_SETTINGS, LEGACY_FLAGS } from "./flag-settings.ts";
import { GATES, type GateSupport } from "./gate-table.ts";
import { OWN_FLAG_SETTINGS, OWN_SETTINGS } from "./own-settings.ts";
import { flatten, type Setting, type Support, type Table } from "./setting.ts";
import { FILE_SETTINGS, SETTINGS } from "./settings.ts";

const OWN: Table = { ...OWN_FLAG_SETTINGS, ...OWN_SETTINGS };
const VERDICTS = { ignored: "No effect", refused: "Only the default" } as const;

function describeSupport(support: Support): string {
  return support.kind === "honoured" ? "" : `${VERDICTS[support.kind]}: ${support.reason}.`;
}

/** As it would be written in a flag; empty if there is none. */
function describeDefault({ type, fallback }: Setting): string {
  if (fallback === undefined) return "";
  const value = type.encode?.(fallback) ?? fallback;
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return value.join(",");
  const separator = type.name.includes("<") ? "<" : "=";
  return Object.entries(value)
    .map((entry) => entry.join(separator))
    .join(",");
}

function describeFlag(key: string, setting: Setting): string {
  const { flag, type, help, support } = setting;
  const fallback = describeDefault(setting);
  const usage = `${flag === "v" ? "-v, " : ""}--${flag}${type.name === "bool" ? "" : ` ${type.name}`}`;
  const mark = Object.hasOwn(OWN, key) ? "  [kubelet-ts only]" : "";
  const lines = [fallback === "" ? help : `${help} (default ${fallback})`, describeSupport(support)];
  return `  ${usage}${mark}\n${lines.map((line) => line && `        ${line}\n`).join("")}`;
}

export function helpText(): string {
  const flags = [...SETTINGS]
    .filter(([, { flag }]) => flag !== undefined)
    .sort(([, a], [, b]) => (`${a.flag}` < `${b.flag}` ? -1 : 1))
    .map(([key, setting]) => describeFlag(key, setting));
  const gates = [...GATES]
    .filter(([, { support }]) => support.kind === "honoured")
    .map(([name, { stage, fallback }]) => `  ${name} (${stage}, default ${fallback})\n`);
  return [
    "The Kubernetes node agent: it runs the pods of one machine.\n\nUsage: kubelet [flags]\n",
    "       kubelet explain [NAMESPACE/POD]  Say what a pod, or the node, is waiting for.\n",
    "       kubelet doctor [flags]           Check this machine against these flags, and change nothing.\n\n",
    "Flags override the files in --config-dir, which override --config.\n\nFlags:\n",
    "  -h, --help\n        Print this text.\n  --version\n        Print the version.\n",
    ...flags,
    "\nFeature gates that can be switched (the others of Kubernetes 1.34 are known by name):\n",
    ...gates,
  ].join("");
}

const code = (text: string): string => (text === "" ? "" : `\`${text}\``);
const verdict = (support: Support): string => describeSupport(support) || "Honoured.";

function gateVerdict(support: GateSupport): string {
  if (support.kind === "honoured") return "Honoured.";
  if (support.kind === "moot") return `No effect: ${support.reason}.`;
  const [state, opposite] = support.isOn ? ["on", "off"] : ["off", "on"];
  return `${support.refusesOpposite ? `Refused if ${opposite}` : `Always ${state}`}: ${support.reason}.`;
}

function markdownTable(title: string, header: string[], rows: string[][]): string {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`);
  return `## ${title}\n\n${lines.join("")}`;
}

/** The reference of every setting and feature gate, as Markdown sections. */
export function configurationReference(): string {
  const cells = (setting: Setting): string[] => [
    code(setting.flag ? `--${setting.flag}` : ""),
    code(describeDefault(setting)),
    setting.help,
    verdict(setting.support),
  ];
  const columns = ["Flag", "Default", "Meaning", "Here"];
  const fields = (entries: [string, Setting][]): string[][] =>
    entries.map(([key, setting]) => [code(key), ...cells(setting)]);
  const flags = flatten({ ...FLAG_SETTINGS, ...OWN_FLAG_SETTINGS, ...LEGACY_FLAGS }).map(([, flag]) => cells(flag));
  const goFields = flatten(FILE_SETTINGS).filter(([key]) => !Object.hasOwn(OWN, key));
  const gates = [...GATES].map(([name, gate]) => [
    code(name),
    gate.stage,
    `${gate.fallback}`,
    gateVerdict(gate.support),
  ]);
  return [
    markdownTable("Settings that only kubelet-ts has", ["Field", ...columns], fields(flatten(OWN_SETTINGS))),
    markdownTable("KubeletConfiguration", ["Field", ...columns], fields(goFields)),
    markdownTable("Flags without a field", columns, flags),
    markdownTable("Feature gates", ["Gate", "Stage", "Default", "Here"], gates),
  ].join("\n");
}
