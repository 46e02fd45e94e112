/** Replaces each `$(NAME)` that has a value, and `$$` with `$`. Any other text stays as it is. */
export function expandReferences(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(/\$(?:\$|\(([^)]*)\))/g, (reference, name?: string) =>
    name === undefined ? "$" : (lookUp(name) ?? reference),
  );
}
