import { KubeletError } from "@kubelet-ts/base";

/** Linux starts no program with more than 6 MiB of arguments and variables, so this refuses nothing that could run. */
const MAX_SUBSTITUTED_LENGTH = 8 * 2 ** 20;

/**
 * Gives a function that replaces each `$(NAME)` that has a value, and `$$` with `$`. Any other text stays as it is.
 * Forty variables that each double the last would fill any memory, so it throws once it has put in 8 MiB altogether.
 */
export function createExpander(lookUp: (name: string) => string | undefined): (text: string) => string {
  let substituted = 0;
  function substitute(reference: string, name?: string): string {
    if (name === undefined) return "$";
    const value = lookUp(name) ?? reference;
    substituted += value.length;
    if (substituted <= MAX_SUBSTITUTED_LENGTH) return value;
    throw new KubeletError("TOO_LARGE", `references expand to more than 8 MiB, at ${reference}`);
  }
  return (text) => {
    // Past the last bracket each `$(` would search to the end of the text.
    const end = text.lastIndexOf(")") + 1;
    return text.slice(0, end).replace(/\$(?:\$|\(([^)]*)\))/g, substitute) + text.slice(end).replaceAll("$$", "$");
  };
}
