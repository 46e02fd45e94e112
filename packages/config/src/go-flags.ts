import { parseCommandLine } from "./command-line.ts";
import { REMOVED_FLAGS } from "./flag-settings.ts";
import { OWN_FLAG_SETTINGS, OWN_SETTINGS } from "./own-settings.ts";

/** Those of the arguments' flags that this kubelet accepts and the Go kubelet 1.34 does not. */
export function flagsThatGoRefuses(argv: readonly string[]): string[] {
  const { runOnce: _, ...unknownToGo } = { ...OWN_SETTINGS, ...OWN_FLAG_SETTINGS, ...REMOVED_FLAGS };
  const commandLine = parseCommandLine(argv);
  const given = commandLine.kind === "flags" ? [...commandLine.layer] : [];
  return given.filter(([key]) => Object.hasOwn(unknownToGo, key)).map(([, { origin }]) => origin);
}
