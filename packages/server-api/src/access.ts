import type { Logger } from "@kubelet-ts/base";
import type { HttpRequest } from "@kubelet-ts/host";
import { bearerToken } from "./credentials.ts";
import { Refusal } from "./responses.ts";
import type { Permission } from "./router.ts";

export interface User {
  readonly username: string;
  readonly uid?: string;
  readonly groups: readonly string[];
  readonly extra?: Readonly<Record<string, readonly string[]>>;
}

/** The question of a SubjectAccessReview. */
export interface AccessAttributes {
  readonly user: User;
  readonly verb: string;
  readonly version: string;
  readonly resource: string;
  readonly subresource: string;
  readonly name: string;
}

/** Both throw if they cannot tell. */
export interface Reviews {
  authenticate(token: string, signal: AbortSignal): Promise<User | undefined>;
  authorize(attributes: AccessAttributes, signal: AbortSignal): Promise<boolean>;
}

export interface AccessOptions {
  nodeName: string;
  /** Lets a request with no credentials go on to authorization, as `system:anonymous`. Off by default. */
  anonymous?: boolean;
  /** Accepts bearer tokens that `reviews` vouches for. On by default. */
  tokens?: boolean;
  /** `Webhook` by default. */
  authorizationMode?: "Webhook" | "AlwaysAllow";
  /** Asks for `nodes/pods`, `nodes/healthz` or `nodes/configz` before `nodes/proxy`. On by default. */
  fineGrainedAuthorization?: boolean;
  /** Without it, no token is accepted and `Webhook` allows nothing. */
  reviews?: Reviews;
}

const ANONYMOUS: User = { username: "system:anonymous", groups: ["system:unauthenticated"] };
const VERBS: ReadonlyMap<string, string> = new Map([
  ["GET", "get"],
  ["HEAD", "get"],
  ["POST", "create"],
  ["PUT", "update"],
  ["PATCH", "patch"],
  ["DELETE", "delete"],
]);

function authenticated(user: User): User {
  const marked = user.groups.some((group) => group === "system:authenticated" || group === "system:unauthenticated");
  return marked ? user : { ...user, groups: [...user.groups, "system:authenticated"] };
}

/** The result returns if the request is allowed, and throws a `Refusal` in every other case. */
export function createGuard(
  options: AccessOptions,
  logger: Logger,
): (request: HttpRequest, permission: Permission) => Promise<void> {
  const { nodeName, reviews, anonymous = false, tokens = true, fineGrainedAuthorization = true } = options;

  async function identify({ clientCertificate, headers, signal }: HttpRequest): Promise<User | undefined> {
    if (clientCertificate?.commonName) {
      return authenticated({ username: clientCertificate.commonName, groups: clientCertificate.organizations });
    }
    const token = tokens ? bearerToken(headers) : undefined;
    if (token === undefined) return anonymous ? ANONYMOUS : undefined;
    try {
      const user = await reviews?.authenticate(token, signal);
      return user && authenticated(user);
    } catch (error) {
      if (!signal.aborted) logger.error("Unable to authenticate a request", error);
      return undefined;
    }
  }

  async function authorize(
    user: User,
    verb: string,
    subresources: readonly string[],
    signal: AbortSignal,
  ): Promise<void> {
    const question = `user=${user.username}, verb=${verb}, resource=nodes`;
    for (const subresource of subresources) {
      const attributes = { user, verb, version: "v1", resource: "nodes", subresource, name: nodeName };
      try {
        if (await reviews?.authorize(attributes, signal)) return;
      } catch (error) {
        if (!signal.aborted) logger.error("Unable to authorize a request", error, { user: user.username });
        throw new Refusal(500, `Authorization error (${question}, subresource=${subresource})`);
      }
    }
    logger.debug(2, "Forbidden", { user: user.username, verb, subresources: subresources.join(" ") });
    throw new Refusal(403, `Forbidden (${question}, subresource(s)=[${subresources.join(" ")}])\n`);
  }

  return async (request, { subresources, refusesAnonymous, verb = VERBS.get(request.method) ?? "" }) => {
    const user = await identify(request);
    if (!user || (refusesAnonymous && user === ANONYMOUS)) throw new Refusal(401, "Unauthorized");
    if (options.authorizationMode === "AlwaysAllow") return;
    await authorize(user, verb, fineGrainedAuthorization ? subresources : subresources.slice(-1), request.signal);
  };
}
