/** Replaces each `$(NAME)` that is defined and leaves the others. `$$` is a dollar sign that starts nothing. */
export function expand(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(/\$(?:\$|\(([^)]*)\))/g, (reference, name?: string) =>
    name === undefined ? "$" : (lookUp(name) ?? reference),
  );
}
