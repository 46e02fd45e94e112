import { getSystemErrorMap } from "node:util";
import { KubeletError } from "@kubelet-ts/base";

/** An error worded like Node's own: `EBUSY: resource busy or locked, umount '/mnt'`. */
export function errnoError(code: string, operation: string, subject: string): Error {
  const description = [...getSystemErrorMap().values()].find(([name]) => name === code)?.[1] ?? "failed";
  return new KubeletError(code, `${code}: ${description}, ${operation} '${subject}'`);
}
