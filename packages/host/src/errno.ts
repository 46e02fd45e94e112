import { getSystemErrorMap } from "node:util";
import { KubeletError } from "@kubelet-ts/base";

let descriptions: ReadonlyMap<string, string> | undefined;

/** An error worded like Node's own: `EBUSY: resource busy or locked, umount '/mnt'`. */
export function errnoError(code: string, operation: string, subject: string): Error {
  descriptions ??= new Map(getSystemErrorMap().values());
  return new KubeletError(code, `${code}: ${descriptions.get(code) ?? "failed"}, ${operation} '${subject}'`);
}
