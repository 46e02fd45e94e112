import { messageOf, silentLogger, type Logger } from "@kubelet-ts/base";
import {
  invalidKubeconfig,
  problemWithProxy,
  problemWithServer,
  type ConnectionSettings,
  type Credentials,
} from "./connection-settings.ts";
import { pluginUserOf, type LoadPlugin } from "./kubeconfig-plugins.ts";
import { parseKubeconfig, type Section } from "./kubeconfig-section.ts";
import { loadClientNodePlugin } from "./system/client-node.ts";

/** The part of the host port that reads a kubeconfig and the files that it names. */
export interface KubeconfigHost {
  readonly files: { readText(path: string, options: { maxBytes: number }): Promise<string> };
}

export interface KubeconfigOptions {
  loadPlugin?: LoadPlugin;
  /** Warned of what is passed over: an unknown or repeated key, and a second document. */
  logger?: Pick<Logger, "warn">;
}

/** The current context of a kubeconfig. The files that it names are read anew at each call. */
export interface Kubeconfig {
  readonly endpoint: Pick<ConnectionSettings, "server" | "serverName" | "insecure" | "proxy">;
  /** The cluster's entry, fit to be written into a kubeconfig in any folder. */
  readonly cluster: object;
  readonly embedsCertificate: boolean;
  authority(): Promise<string | undefined>;
  /** The user's certificate, key and token, without asking a plugin. */
  user(): Promise<Credentials>;
  readonly credentials: ConnectionSettings["credentials"];
}

type ReadText = (path: string) => Promise<string>;

const MAX_FILE_BYTES = 1024 * 1024;
const PEM_FIELDS = ["client-certificate", "client-certificate-data", "client-key", "client-key-data"];
const CLUSTER_FIELDS = [
  "server",
  "certificate-authority",
  "certificate-authority-data",
  "tls-server-name",
  "proxy-url",
];

/** The `cluster` of the entry of `clusters` that `from` names, and likewise for a user or context. */
function follow(
  root: Section,
  kind: "context" | "cluster" | "user",
  from: Section,
  field: string,
): Section | undefined {
  const name = from.text(field);
  if (!name) return undefined;
  const [entry, twin] = root.items(`${kind}s`).filter((item) => item.text("name") === name);
  if (!entry) throw from.problem(field, `is ${JSON.stringify(name)}, but no ${kind} has that name`);
  if (twin) throw twin.problem("name", `repeats ${JSON.stringify(name)}`);
  entry.expectOnly("name", kind);
  return entry.child(kind);
}

async function readNamedFile(section: Section, field: string, read: ReadText): Promise<string | undefined> {
  const path = section.file(field);
  try {
    return path && (await read(path));
  } catch (error) {
    throw section.problem(field, `cannot be read: ${messageOf(error)}`, error);
  }
}

/** A file may hold more than is asked for: a rotated client certificate shares one with its key. */
async function readPem(section: Section, field: string, label: string, read: ReadText): Promise<string | undefined> {
  const data = section.text(`${field}-data`);
  if (data && section.text(field)) throw section.problem(field, `cannot be used together with ${field}-data`);
  const pem = data ? Buffer.from(data, "base64").toString() : await readNamedFile(section, field, read);
  if (pem === undefined || pem.includes(`${label}-----`)) return pem;
  const what = `holds no PEM ${label.toLowerCase()}`;
  throw data ? section.problem(`${field}-data`, `${what} in base64`) : section.problem(field, what);
}

async function readUser(user: Section, read: ReadText): Promise<Credentials> {
  const cert = await readPem(user, "client-certificate", "CERTIFICATE", read);
  const key = await readPem(user, "client-key", "PRIVATE KEY", read);
  if (cert && !key) throw user.problem("client-key", "is missing, and the client certificate needs it");
  if (key && !cert) throw user.problem("client-certificate", "is missing, and the client key needs it");
  const token = ((await readNamedFile(user, "tokenFile", read)) ?? user.text("token"))?.trim();
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw user.problem(user.text("tokenFile") ? "tokenFile" : "token", "must hold one word of ASCII");
  }
  return { cert, key, token };
}

function endpointOf(cluster: Section): Kubeconfig["endpoint"] {
  // Replies are never compressed, so either value of `disable-compression` is met.
  cluster.expectOnly(...CLUSTER_FIELDS, "insecure-skip-tls-verify", "disable-compression", "extensions");
  const address = cluster.text("server") ?? "";
  const server = address.includes("://") ? address : `https://${address}`;
  const problem = address ? problemWithServer(server) : "is missing";
  if (problem) throw cluster.problem("server", problem);
  const insecure = cluster.flag("insecure-skip-tls-verify");
  if (insecure && (cluster.text("certificate-authority") ?? cluster.text("certificate-authority-data"))) {
    throw cluster.problem("insecure-skip-tls-verify", "cannot be used together with a certificate authority");
  }
  const proxy = cluster.text("proxy-url");
  const proxyProblem = proxy && problemWithProxy(proxy);
  if (proxyProblem) throw cluster.problem("proxy-url", proxyProblem);
  return { server, serverName: cluster.text("tls-server-name"), insecure, proxy };
}

/** The user's files need not exist yet, as they do not while a first certificate is awaited. */
export async function readKubeconfig(
  path: string,
  host: KubeconfigHost,
  { loadPlugin = loadClientNodePlugin, logger = silentLogger }: KubeconfigOptions = {},
): Promise<Kubeconfig> {
  const read: ReadText = (file) => host.files.readText(file, { maxBytes: MAX_FILE_BYTES });
  const content = await read(path).catch((error: unknown) => {
    throw invalidKubeconfig(`cannot read the kubeconfig ${path}: ${messageOf(error)}`, error);
  });
  const root = parseKubeconfig(path, content, (warning) => logger.warn(warning));
  root.expectOnly(
    "apiVersion",
    "kind",
    "current-context",
    "contexts",
    "clusters",
    "users",
    "preferences",
    "extensions",
  );
  const context = follow(root, "context", root, "current-context");
  if (!context) throw root.problem("current-context", "must name a context");
  context.expectOnly("cluster", "user", "namespace", "extensions");
  const cluster = follow(root, "cluster", context, "cluster");
  if (!cluster) throw context.problem("cluster", "must name a cluster");
  const user = follow(root, "user", context, "user");
  user?.refuse("as", "as-uid", "as-groups", "as-user-extra", "username", "password");
  user?.expectOnly(...PEM_FIELDS, "token", "tokenFile", "exec", "auth-provider", "extensions");

  const endpoint = endpointOf(cluster);
  const authority: Kubeconfig["authority"] = () => readPem(cluster, "certificate-authority", "CERTIFICATE", read);
  const readOwn: Kubeconfig["user"] = async () => (user ? readUser(user, read) : {});
  const firstAuthority = await authority();
  const pluginUser = user && pluginUserOf(user, cluster, firstAuthority);
  const askPlugin = pluginUser && (await loadPlugin(pluginUser));
  return {
    endpoint,
    cluster: { ...cluster.fields, "certificate-authority": cluster.file("certificate-authority") },
    embedsCertificate: user?.text("client-certificate-data") !== undefined,
    authority,
    user: readOwn,
    async credentials(last) {
      const [ca, own, given = {}] = [await authority(), await readOwn(), await askPlugin?.(last)];
      return { ca, cert: own.cert ?? given.cert, key: own.key ?? given.key, token: own.token ?? given.token };
    },
  };
}

/** Reads the current context of a kubeconfig. Whatever is wrong with it fails now, with the code `INVALID_KUBECONFIG`. */
export async function loadKubeconfig(
  path: string,
  host: KubeconfigHost,
  options?: KubeconfigOptions,
): Promise<ConnectionSettings> {
  const { endpoint, user, credentials } = await readKubeconfig(path, host, options);
  await user();
  return { ...endpoint, credentials };
}
