import { KubeletError, type Subscribe } from "@kubelet-ts/base";

/** Certificates and keys are PEM text. */
export interface Credentials {
  /** Without it, the system's authorities are trusted. */
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly token?: string;
}

/** Where the API server is, and how to prove who we are. */
export interface ConnectionSettings {
  /** An `https` URL, which may have a path. */
  readonly server: string;
  /** The name to expect in the server's certificate, if not the URL's. */
  readonly serverName?: string;
  /** Accept any certificate from the server. */
  readonly insecure?: boolean;
  /** An `http`, `https` or `socks5` URL. Without it, `HTTPS_PROXY` and `NO_PROXY` decide. */
  readonly proxy?: string;
  /** Asked anew for each connection, after a 401 and otherwise once a minute, so that rotated files are picked up. */
  credentials(last?: { readonly wereRejected: boolean }): Promise<Credentials>;
  /** Tells of new credentials that are not to wait for that minute. */
  readonly onNewCredentials?: Subscribe<unknown>;
}

export function invalidKubeconfig(message: string, cause?: unknown): KubeletError {
  return new KubeletError("INVALID_KUBECONFIG", message, { cause });
}

/** Why an address cannot be an API server's, if it cannot. It is not quoted, since it might hold a password. */
export function problemWithServer(server: string): string | undefined {
  if (!URL.canParse(server)) return "is not a URL such as https://10.0.0.1:6443";
  const { protocol, username, password } = new URL(server);
  if (protocol !== "https:")
    return `must begin with https://, not ${protocol}//: an API server is reached only over TLS`;
  return username || password ? "must not hold a user name or password" : undefined;
}

/** Likewise for a proxy's address. */
export function problemWithProxy(proxy: string): string | undefined {
  const url = URL.canParse(proxy) ? new URL(proxy) : undefined;
  const isUsable = url?.hostname && ["http:", "https:", "socks5:", "socks5h:"].includes(url.protocol);
  return isUsable ? undefined : "is not an http, https or socks5 URL such as http://proxy.example:3128";
}
