import { spellingHint } from "@kubelet-ts/kube-model/documents";
import { SETTINGS, type Layer } from "./settings.ts";

export type CommandLine =
  | { readonly kind: "help" | "version" }
  | { readonly kind: "flags"; readonly layer: Layer; readonly problems: readonly string[] };

/** `--name`, `--name=value`, `-v`, `-v=2` and `-v2`. */
function splitFlag(argument: string): { name: string; value: string | undefined } | undefined {
  const [, name, value] = /^--([^=]+)(?:=(.*))?$/s.exec(argument) ?? /^-([vh])(?:=?(\d.*))?$/s.exec(argument) ?? [];
  return name === undefined ? undefined : { name: name.replaceAll("_", "-"), value };
}

/** Reads arguments by the rules of Go's pflag. Values are checked later, together with those from files. */
export function parseCommandLine(argv: readonly string[]): CommandLine {
  const byFlag = new Map([...SETTINGS].flatMap(([key, { flag, type }]) => (flag ? [[flag, { key, type }]] : [])));
  const layer: Layer = new Map();
  const problems: string[] = [];
  const rest = [...argv];

  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    if (argument === "--" && rest.length === 0) break;
    const flag = splitFlag(argument);
    if (!flag) {
      problems.push(`unexpected argument ${JSON.stringify(argument)}: flags look like --name=value`);
      continue;
    }
    if (flag.name === "help" || flag.name === "h") return { kind: "help" };
    if (flag.name === "version" && flag.value === "false") continue;
    if (flag.name === "version") return { kind: "version" };

    const origin = `--${flag.name}`;
    const known = byFlag.get(flag.name);
    if (!known) {
      problems.push(`unknown flag ${origin}${spellingHint(flag.name, byFlag.keys())}`);
      if (flag.value === undefined && !rest[0]?.startsWith("-")) rest.shift();
      continue;
    }
    const text = flag.value ?? (known.type.name === "bool" ? "true" : rest.shift());
    if (text === undefined) problems.push(`${origin} needs a value: ${known.type.name}`);
    else layer.set(known.key, { raw: known.type.fromFlag(text, layer.get(known.key)?.raw), origin });
  }
  return { kind: "flags", layer, problems };
}
