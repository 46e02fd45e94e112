import { abortable, parseDuration, withTimeout, type Clock, type Logger, type Tasks } from "@kubelet-ts/base";
import type { Processes } from "@kubelet-ts/host";
import type { Pod } from "@kubelet-ts/kube-model";
import { keyringOf, parseSecretJson } from "./docker-config.ts";
import { matchesRepository, type Keyring } from "./keyring.ts";
import type { CredentialProvider } from "./provider-config.ts";
import { identityFor, type Identity, type ServiceAccounts } from "./provider-identity.ts";

export interface PluginContext {
  processes: Processes;
  serviceAccounts: ServiceAccounts | undefined;
  tasks: Tasks;
  clock: Clock;
  logger: Logger;
}

/** A plugin that fails is logged and gives no logins, so that the pull can still try the others. */
export type Plugin = (pod: Pod, repository: string, signal: AbortSignal) => Promise<Keyring>;

const TIMEOUT_MS = 60_000;
const CACHE_KEY_TYPES = ["Image", "Registry", "Global"] as const;

type CacheKeyType = (typeof CACHE_KEY_TYPES)[number];

interface Answer {
  readonly keyring: Keyring;
  readonly keyType: CacheKeyType;
  readonly keepMs: number;
}

function cacheKey(type: CacheKeyType, repository: string, { scope }: Identity): string {
  return [type, scope, { Image: repository, Registry: repository.split("/")[0], Global: "" }[type]].join(" ");
}

/** Nothing that a plugin prints goes into an error, since any of it may be a secret. */
function readAnswer(stdout: string, { apiVersion, defaultCacheDuration }: CredentialProvider): Answer {
  const reply = parseSecretJson(stdout);
  if (reply?.kind !== "CredentialProviderResponse" || reply.apiVersion !== apiVersion) {
    throw new Error(`its output is not a CredentialProviderResponse of ${apiVersion} in JSON`);
  }
  const keyType = CACHE_KEY_TYPES.find((type) => type === reply.cacheKeyType);
  if (!keyType) throw new Error(`its cacheKeyType is none of ${CACHE_KEY_TYPES.join(", ")}`);
  const duration = reply.cacheDuration ?? defaultCacheDuration;
  const keepMs = typeof duration === "string" ? parseDuration(duration) : undefined;
  if (keepMs === undefined) throw new Error("its cacheDuration is not a duration");
  const parsed = keyringOf(reply.auth ?? {});
  if (parsed.kind === "invalid") throw new Error(parsed.message);
  return { keyring: parsed.keyring, keyType, keepMs };
}

export function createPlugin(provider: CredentialProvider, context: PluginContext): Plugin {
  const { name, program, apiVersion, matchImages, tokenAttributes } = provider;
  const { processes, serviceAccounts, tasks, clock, logger } = context;
  const env = Object.fromEntries((provider.env ?? []).map((entry) => [entry.name, entry.value ?? ""]));
  const cache = new Map<string, { keyring: Keyring; expiresAtMs: number }>();
  const inFlight = new Map<string, Promise<Keyring>>();

  async function execute(repository: string, identity: Identity, signal: AbortSignal): Promise<Keyring> {
    const stdin = `${JSON.stringify({ kind: "CredentialProviderRequest", apiVersion, image: repository, ...identity.request })}\n`;
    const { exitCode, stdout } = await withTimeout(clock, TIMEOUT_MS, signal, (limited) =>
      processes.run(program, provider.args ?? [], { stdin, env }, limited),
    );
    if (exitCode !== 0) throw new Error(`${program} exited with code ${exitCode}`);
    const { keyring, keyType, keepMs } = readAnswer(stdout, provider);
    const passesTokenOn = keyring.some(({ login }) => login.password === identity.request.serviceAccountToken);
    if (passesTokenOn && tokenAttributes?.cacheType !== "Token") {
      throw new Error("it gave a pod's own token as the password, which needs the cacheType Token");
    }
    cache.set(cacheKey(keyType, repository, identity), { keyring, expiresAtMs: clock.monotonicMs() + keepMs });
    return keyring;
  }

  function cached(repository: string, identity: Identity): Keyring | undefined {
    for (const [key, { expiresAtMs }] of cache) if (expiresAtMs <= clock.monotonicMs()) cache.delete(key);
    return CACHE_KEY_TYPES.map((type) => cache.get(cacheKey(type, repository, identity))).find(Boolean)?.keyring;
  }

  /** One run serves all who ask meanwhile, so it belongs to none of them. */
  function shared(repository: string, identity: Identity): Promise<Keyring> {
    const key = cacheKey("Image", repository, identity);
    const answer =
      inFlight.get(key) ??
      new Promise<Keyring>((resolve, reject) =>
        tasks.spawn((signal) =>
          execute(repository, identity, signal)
            .finally(() => inFlight.delete(key))
            .then(resolve, reject),
        ),
      );
    inFlight.set(key, answer);
    return answer;
  }

  return async (pod, repository, signal) => {
    if (!matchImages.some((pattern) => matchesRepository(pattern, repository))) return [];
    try {
      const identity = await identityFor(pod, tokenAttributes, serviceAccounts, signal);
      if (!identity) return [];
      return cached(repository, identity) ?? (await abortable(shared(repository, identity), signal));
    } catch (error) {
      signal.throwIfAborted();
      logger.error("A credential provider failed", error, { provider: name, repository });
      return [];
    }
  };
}
