import type { ScalarTag } from "yaml";

function scalar(name: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${name}`, default: true, test, resolve };
}

function integer(text: string): number {
  const digits = text.replaceAll(/[_+-]/g, "").replace(/^0(?=\d)/, "0o");
  return text.startsWith("-") ? 0 - Number(digits) : Number(digits);
}

/**
 * The plain scalars that Kubernetes does not read as text. They are YAML 1.1's (`0644` is octal, `yes` is true),
 * but for timestamps and base 60: `2025-01-01` and `22:22` stay text.
 */
export const KUBERNETES_SCALARS: ScalarTag[] = [
  scalar("null", /^(?:~|[Nn]ull|NULL)?$/, () => null),
  scalar("bool", /^(?:[Yy]|[Yy]es|YES|[Tt]rue|TRUE|[Oo]n|ON)$/, () => true),
  scalar("bool", /^(?:[Nn]|[Nn]o|NO|[Ff]alse|FALSE|[Oo]ff|OFF)$/, () => false),
  scalar("int", /^[-+]?(?:0[0-7_]*|[1-9][\d_]*)$/, integer),
  scalar("int", /^[-+]?0(?:b_*[01][01_]*|o_*[0-7][0-7_]*|x_*[\da-f][\da-f_]*)$/i, integer),
  scalar("float", /^[-+]?(?:\.\d+|\d[\d_]*(?:\.[\d_]*)?)(?:[eE][-+]?\d+)?$/, (text) =>
    Number(text.replaceAll("_", "")),
  ),
];
