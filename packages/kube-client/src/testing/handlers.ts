import { formatTime, type Clock } from "@kubelet-ts/base";
import { qosClass, type Pod } from "@kubelet-ts/kube-model";
import type { ObjectName, SubjectAccessReview, TokenRequest, TokenReview } from "../resources.ts";
import type { Fields } from "../strategic-patch.ts";
import type { ApiRequest } from "../transport.ts";
import { applyPatch } from "./apply-patch.ts";
import type { Selection } from "./selectors.ts";
import { refusal, type Store, type Stored } from "./store.ts";

/** A request as the server understood it. */
export interface LoggedRequest {
  readonly verb: "get" | "list" | "watch" | "create" | "update" | "patch" | "delete";
  /** The plural, such as `pods`. */
  readonly resource: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly subresource?: string;
  readonly query: Selection & Readonly<Record<string, string | undefined>>;
  readonly body: Fields;
  readonly patchType: "strategic" | "merge";
  /** On the monotonic clock. */
  readonly atMs: number;
}

export interface Reviewers {
  /** The user behind a token. By default there is none. */
  authenticate?: (token: string) => NonNullable<TokenReview["status"]>["user"];
  /** By default nothing is allowed. */
  authorize?: (spec: SubjectAccessReview["spec"]) => boolean;
}

const PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?$/;
const WRITE_VERBS = { POST: "create", PUT: "update", PATCH: "patch", DELETE: "delete" } as const;

export function parseRequest({ method, path, body }: ApiRequest, atMs: number): LoggedRequest {
  const [pathname = "", search] = path.split("?");
  const [, namespace, resource = "", name, subresource] = (PATH.exec(pathname) ?? []).map(
    (part: string | undefined) => part && decodeURIComponent(part),
  );
  const query = Object.fromEntries(new URLSearchParams(search));
  const verb = method === "GET" ? (name ? "get" : query.watch ? "watch" : "list") : WRITE_VERBS[method];
  const patchType = body?.type.includes("strategic") ? "strategic" : "merge";
  return { verb, resource, namespace, name, subresource, query, body: JSON.parse(body?.text ?? "{}"), patchType, atMs };
}

export function patched(old: Stored, patch: object, type: LoggedRequest["patchType"]): Stored {
  const next: Stored = applyPatch(old, patch as Fields, type);
  if (next.metadata?.uid === old.metadata?.uid) return next;
  throw refusal(422, "Invalid", `metadata.uid: Invalid value: "${next.metadata?.uid}": field is immutable`);
}

/** Answers everything but watches. */
export function createHandler(store: Store, clock: Clock, reviewers: Reviewers): (request: LoggedRequest) => object {
  let tokensIssued = 0;

  function issueToken({ namespace, name }: ObjectName, request: TokenRequest): TokenRequest {
    const { expirationSeconds = 3600, boundObjectRef } = request.spec;
    if (expirationSeconds < 600) throw refusal(422, "Invalid", "spec.expirationSeconds: must be at least 10 minutes");
    if (boundObjectRef?.name) {
      const { metadata } = store.get("pods", { namespace, name: boundObjectRef.name });
      if (metadata?.uid !== boundObjectRef.uid) throw refusal(409, "Conflict", "the bound pod has another UID");
    }
    const expirationTimestamp = formatTime(clock.nowMs() + expirationSeconds * 1000);
    const status = { token: `token-${++tokensIssued}-for-${namespace}-${name}`, expirationTimestamp };
    return { ...request, spec: { ...request.spec, expirationSeconds }, status };
  }

  function create({ resource, body }: LoggedRequest): object {
    if (resource === "tokenreviews") {
      const user = reviewers.authenticate?.((body.spec as TokenReview["spec"]).token ?? "");
      return { ...body, status: user ? { authenticated: true, user } : { error: "invalid bearer token" } };
    }
    if (resource === "subjectaccessreviews") {
      return { ...body, status: { allowed: reviewers.authorize?.(body.spec as SubjectAccessReview["spec"]) ?? false } };
    }
    const object: Stored = body;
    const metadata = { ...object.metadata, uid: undefined, creationTimestamp: undefined };
    if (metadata.resourceVersion) throw refusal(500, "", "resourceVersion should not be set on objects to be created");
    const status = resource === "pods" ? { phase: "Pending", qosClass: qosClass(object as Pod) } : object.status;
    return store.create(resource, { ...object, metadata, status });
  }

  return (request) => {
    const { verb, resource, namespace, name = "", subresource, query, body } = request;
    const target = { namespace, name };
    if (verb === "create")
      return subresource === "token" ? issueToken(target, { spec: { audiences: [] }, ...body }) : create(request);
    if (verb === "delete") return store.delete(resource, target, body);
    if (verb === "list") {
      const items = store.list(resource, { ...query, namespace });
      return { metadata: { resourceVersion: String(store.version()) }, items };
    }
    const old = store.get(resource, target);
    if (verb === "get") return old;
    const next: Stored = verb === "patch" ? patched(old, body, request.patchType) : body;
    return store.update(
      resource,
      subresource === "status" ? { ...next, spec: old.spec } : { ...next, status: old.status },
    );
  };
}
