import { codeOf } from "@kubelet-ts/base";

/** Gives undefined for a file, sandbox or container that is not there. Removal by others is always possible. */
export async function unlessAbsent<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "NOT_FOUND") return undefined;
    throw error;
  }
}
