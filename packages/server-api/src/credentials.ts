import type { HttpHeaders } from "@kubelet-ts/host";

/** A browser cannot set a WebSocket's headers, so Kubernetes lets a token ride as one of its subprotocols. */
const TOKEN_PROTOCOL = "base64url.bearer.authorization.k8s.io.";

export function listHeader(headers: HttpHeaders, name: string): string[] {
  return (headers[name] ?? "").split(",").flatMap((value) => value.trim() || []);
}

export function bearerToken(headers: HttpHeaders): string | undefined {
  const token = /^bearer +(\S+)/i.exec(headers["authorization"] ?? "")?.[1];
  if (token !== undefined) return token;
  const protocol = listHeader(headers, "sec-websocket-protocol").find((name) => name.startsWith(TOKEN_PROTOCOL));
  return protocol && Buffer.from(protocol.slice(TOKEN_PROTOCOL.length), "base64url").toString();
}

export function protocolsWithoutToken(headers: HttpHeaders): string[] {
  return listHeader(headers, "sec-websocket-protocol").filter((name) => !name.startsWith(TOKEN_PROTOCOL));
}
