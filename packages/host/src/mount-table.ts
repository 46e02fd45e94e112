import type { MountEntry } from "./host.ts";

/** The kernel writes a space, tab, newline or backslash in a field as three octal digits. */
function unescapeField(field = ""): string {
  if (!field.includes("\\")) return field;
  return field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
}

/** Reads the format of `/proc/self/mountinfo`. */
export function parseMountTable(text: string): MountEntry[] {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => {
      const [, , , root, target, mountOptions = "", ...rest] = line.split(" ");
      const separator = rest.indexOf("-");
      const [type, source, filesystemOptions = ""] = rest.slice(separator + 1);
      return {
        target: unescapeField(target),
        source: unescapeField(source),
        type: unescapeField(type),
        root: unescapeField(root),
        // The filesystem's list starts with its own `rw` or `ro`, which would contradict a read-only bind mount.
        options: [...mountOptions.split(","), ...filesystemOptions.split(",").slice(1)].map(unescapeField),
        shared: rest.slice(0, separator).some((tag) => tag.startsWith("shared:")),
      };
    });
}
