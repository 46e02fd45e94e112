/** A failure whose message says all that the user needs, so it is printed with no stack. */
export class Failure extends Error {}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
