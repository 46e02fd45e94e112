import { isRecord } from "@kubelet-ts/kube-model/documents";
import type { Keyring, Login } from "./keyring.ts";

/** A message never quotes the text, which holds passwords. */
export type ParsedKeyring =
  | { readonly kind: "parsed"; readonly keyring: Keyring }
  | { readonly kind: "invalid"; readonly message: string };

/** Undefined for anything but a JSON object. The parser's own message is dropped, because it quotes its input. */
export function parseSecretJson(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Go ignores the case of JSON field names, and files in the wild rely on it. */
function field(object: Record<string, unknown>, name: string): unknown {
  return Object.entries(object).findLast(([key]) => key.toLowerCase() === name)?.[1];
}

function loginOf(entry: unknown): Login | undefined {
  if (!isRecord(entry)) return undefined;
  const [auth, username, password] = ["auth", "username", "password"].map((name) => field(entry, name) ?? "");
  if (typeof auth !== "string" || typeof username !== "string" || typeof password !== "string") return undefined;
  if (auth === "") return { username, password };
  const [, decodedName, decodedPassword = ""] = /^([^:]*):(.*)$/s.exec(Buffer.from(auth, "base64").toString()) ?? [];
  return decodedName === undefined ? undefined : { username: decodedName, password: decodedPassword };
}

/** Reads a map from patterns to logins. */
export function keyringOf(entries: unknown): ParsedKeyring {
  if (!isRecord(entries)) return { kind: "invalid", message: "the logins are not a JSON object" };
  const keyring = [];
  for (const [pattern, entry] of Object.entries(entries)) {
    const login = loginOf(entry);
    const message = "an entry has neither a username and password nor an auth that is base64 of username:password";
    if (!login) return { kind: "invalid", message };
    keyring.push({ pattern, login });
  }
  return { kind: "parsed", keyring };
}

/** `config.json` keeps its logins under `auths`, and the older `.dockercfg` at the top. */
export function parseDockerConfig(text: string, format: "config.json" | ".dockercfg"): ParsedKeyring {
  const config = parseSecretJson(text);
  if (!config) return { kind: "invalid", message: "it is not a JSON object" };
  return keyringOf(format === "config.json" ? (field(config, "auths") ?? {}) : config);
}
