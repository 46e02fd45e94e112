import { messageOf } from "@kubelet-ts/base";
import { loadKubeconfig, type ConnectionSettings, type Credentials } from "@kubelet-ts/kube-client";
import { readCertificates, type CertificateFacts } from "../system/certificates.ts";
import type { Context } from "./options.ts";

export interface Login {
  /** The kubeconfig. */
  readonly path: string;
  readonly connection: ConnectionSettings;
  readonly ca: string | undefined;
  /** `source` is the file that it came from. */
  readonly certificate?: CertificateFacts & { readonly source: string };
}

export interface FoundCredentials {
  /** The node's own, whether or not its certificate is valid. Absent when standalone. */
  readonly own?: Login | { readonly problem: string };
  /** What the agent would go to the API server with: its own, or else the bootstrap credentials. */
  readonly usable?: Login;
}

export function isValid({ notBeforeMs, notAfterMs }: CertificateFacts, nowMs: number): boolean {
  return notBeforeMs <= nowMs && nowMs <= notAfterMs;
}

function loginOf(path: string, endpoint: ConnectionSettings, credentials: Credentials, source = path): Login {
  const { ca, cert, key } = credentials;
  const certificate = cert ? { ...readCertificates(cert, key)[0], source } : undefined;
  return { path, ca, certificate, connection: { ...endpoint, credentials: async () => credentials } };
}

async function readLogin({ host }: Context, path: string): Promise<Login> {
  const connection = await loadKubeconfig(path, host);
  const credentials = await connection.credentials();
  try {
    return loginOf(path, connection, credentials);
  } catch (cause) {
    throw new Error(`${path}: the client certificate cannot be used: ${messageOf(cause)}`, { cause });
  }
}

/** With rotation, the newest certificate is in the certificate folder, whatever the kubeconfig says. */
async function readRotated({ settings, host }: Context, { path, connection, ca }: Login): Promise<Login> {
  const source = `${settings.certDir}/kubelet-client-current.pem`;
  const pem = await host.files.readText(source);
  return loginOf(path, connection, { ca, cert: pem, key: pem }, source);
}

/** Chooses as the agent does, without writing the kubeconfig and certificate files that the agent would. */
export async function findCredentials(context: Context): Promise<FoundCredentials> {
  const { kubeconfig, bootstrapKubeconfig, rotateCertificates } = context.settings;
  if (!kubeconfig) return {};
  const works = (login: Login | undefined): boolean =>
    login !== undefined && (!login.certificate || isValid(login.certificate, context.clock.nowMs()));

  const given = await readLogin(context, kubeconfig).catch((error: unknown) => ({ problem: messageOf(error) }));
  let own = given;
  if (!("problem" in given)) {
    const rotated = rotateCertificates ? await readRotated(context, given).catch(() => undefined) : undefined;
    const usable = [rotated, given].find(works);
    if (usable) return { own: usable, usable };
    own = rotated ?? given;
  }
  const bootstrap = bootstrapKubeconfig
    ? await readLogin(context, bootstrapKubeconfig).catch(() => undefined)
    : undefined;
  return { own, usable: works(bootstrap) ? bootstrap : undefined };
}
