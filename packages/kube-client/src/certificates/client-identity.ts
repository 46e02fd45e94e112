import { createWatched, messageOf } from "@kubelet-ts/base";
import { createKubeClient } from "../client.ts";
import { invalidKubeconfig, type ConnectionSettings, type Credentials } from "../connection-settings.ts";
import { readKubeconfig, type Kubeconfig } from "../kubeconfig.ts";
import { createHttp2Transport, type Http2Transport } from "../system/http2-transport.ts";
import { beginBootstrap } from "./bootstrap.ts";
import { createKeeper, ifValid, type KeptCertificate } from "./keeper.ts";
import { withDefaults, type CertificateOptions } from "./options.ts";
import { nodeSubject, requestCertificate } from "./signing.ts";
import { createStore } from "./store.ts";
import type { Certificate } from "./x509.ts";

export interface ClientIdentityOptions extends CertificateOptions {
  kubeconfig: string;
  /** Read whenever there is no valid certificate. `kubeconfig` is then written from it. */
  bootstrapKubeconfig?: string;
  /** Renew the certificate before it expires. */
  rotate?: boolean;
  /** Opens the connection for one signing request. */
  connect?: (settings: ConnectionSettings) => Http2Transport;
}

/** Who a node is to the API server. */
export interface ClientIdentity extends KeptCertificate {
  /** For any number of transports. Each moves to a new certificate with its next request. */
  readonly settings: ConnectionSettings;
}

/** Reads the node's credentials, and waits for no server. It fails only if neither kubeconfig can be used. */
export async function loadClientIdentity(options: ClientIdentityOptions): Promise<ClientIdentity> {
  const { kubeconfig: path, bootstrapKubeconfig, rotate = false, connect = createHttp2Transport } = options;
  const common = withDefaults(options);
  const { files, x509, clock } = common;
  const store = createStore("client", common);
  let kubeconfig: Kubeconfig;
  /** A certificate that came inside the kubeconfig. Others have seen its key, so it only serves to get the next. */
  let handedOver: string | undefined;

  async function reread(): Promise<void> {
    kubeconfig = await readKubeconfig(path, { files }, common);
  }

  async function bootstrap(): Promise<Kubeconfig> {
    if (!bootstrapKubeconfig) throw new Error(`give ${path} a valid certificate, or set --bootstrap-kubeconfig`);
    const used = await beginBootstrap({ ...common, kubeconfig: path, bootstrapKubeconfig, pemPath: store.currentPath });
    await reread();
    return used;
  }

  async function inKubeconfig(): Promise<Certificate | undefined> {
    const { cert, key } = await kubeconfig.user();
    try {
      return cert && key ? x509.parse({ cert, key }) : undefined;
    } catch (cause) {
      throw invalidKubeconfig(`${path}: the client certificate cannot be used: ${messageOf(cause)}`, cause);
    }
  }

  async function find(): Promise<Certificate | undefined> {
    const stored = rotate ? await store.read() : undefined;
    if (ifValid(stored, clock)) return stored;
    let given = await inKubeconfig().catch(() => undefined);
    // The usual cure for an expired certificate is a new kubeconfig.
    if ((stored ?? given) && !ifValid(given, clock))
      given = await reread()
        .then(inKubeconfig)
        .catch(() => given);
    if (!given || !ifValid(given, clock)) return stored ?? given;
    if (rotate && kubeconfig.embedsCertificate) {
      // kubeadm points the kubeconfig at this file only if it is there by the time the control plane is up.
      await store.save(given);
      handedOver = given.cert;
    }
    return given;
  }

  const credentials: ConnectionSettings["credentials"] = async (last) => {
    const held = keeper.current.get();
    if (rotate && held) return { ca: await kubeconfig.authority(), cert: held.cert, key: held.key };
    if (!held) await kubeconfig.user().catch(() => Promise.reject(new Error("there is no client certificate yet")));
    return kubeconfig.credentials(last);
  };

  /** Who asks for a certificate while the node has no valid one. */
  async function standIn(): Promise<ConnectionSettings> {
    const other = await bootstrap().catch(async (error: unknown) => {
      const { cert, token } = await kubeconfig.credentials().catch((): Credentials => ({}));
      const hasOtherMeans = token || (cert && !keeper.current.get());
      if (!rotate || !hasOtherMeans) throw error;
      return kubeconfig;
    });
    return { ...other.endpoint, credentials: other.credentials };
  }

  const { endpoint } = await reread()
    .then(inKubeconfig)
    .catch(async (error: unknown) => {
      if (!bootstrapKubeconfig) throw error;
      await bootstrap().catch((cause: unknown) => {
        throw invalidKubeconfig(`${messageOf(error)}; and ${messageOf(cause)}`, cause);
      });
    })
    .then(() => kubeconfig);
  // A store that cannot be written is reported by the keeper, which looks again.
  const initial = await find().catch(() => undefined);
  const needsCertificate = rotate || bootstrapKubeconfig || initial;
  const keeper = createKeeper({
    ...common,
    use: "client",
    store,
    initial,
    find,
    subject: createWatched(needsCertificate ? nodeSubject(options.nodeName) : undefined),
    policy: ({ cert }) => (cert === handedOver ? "now" : rotate ? "early" : "once expired"),
    async request(subject, valid, signal) {
      const transport = connect(valid ? { ...endpoint, credentials } : await standIn());
      const client = createKubeClient({ transport, clock, random: common.random });
      return requestCertificate("client", subject, { ...common, client }, signal).finally(() => transport.close());
    },
  });
  return { ...keeper, settings: { ...endpoint, credentials, onNewCredentials: keeper.current.onChange } };
}
