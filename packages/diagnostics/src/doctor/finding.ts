export type CheckName =
  | "config"
  | "manifests"
  | "machine"
  | "swap"
  | "runtime"
  | "cgroups"
  | "cni"
  | "disk"
  | "ports"
  | "certificates"
  | "api-server"
  | "clock"
  | "swap-to-ts"
  | "swap-to-go";

export type Note =
  /** A check is skipped where it does not apply, or where it needs something that another has found broken. */
  | { readonly level: "ok" | "skipped"; readonly message: string }
  | { readonly level: "warning" | "failure"; readonly message: string; readonly fix: string };

export type Finding = Note & { readonly check: CheckName };

export const ok = (message: string): Note => ({ level: "ok", message });
export const skipped = (message: string): Note => ({ level: "skipped", message });
export const warning = (message: string, fix: string): Note => ({ level: "warning", message, fix });
export const failure = (message: string, fix: string): Note => ({ level: "failure", message, fix });

export function orElseOk(troubles: readonly Note[], message: string): readonly Note[] {
  return troubles.length > 0 ? troubles : [ok(message)];
}

const MAX_LISTED = 5;

export function listed(names: readonly string[]): string {
  const more = names.length - MAX_LISTED;
  return names.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
