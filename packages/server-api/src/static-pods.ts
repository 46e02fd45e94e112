import { decodeText, type HttpResponse } from "@kubelet-ts/host";
import { json, Refusal, text } from "./responses.ts";
import type { Call, Route } from "./router.ts";

interface ManifestName {
  readonly namespace: string;
  readonly name: string;
}

/** Where the manifests that callers put are kept. */
export interface StaticPodManifests {
  list(): Promise<readonly ManifestName[]>;
  get(which: ManifestName): Promise<string | undefined>;
  put(
    which: ManifestName,
    text: string,
    signal: AbortSignal,
  ): Promise<
    | { readonly kind: "created" | "replaced"; readonly warnings: readonly string[] }
    | { readonly kind: "invalid" | "conflict"; readonly message: string }
  >;
  /** False if there was none. */
  delete(which: ManifestName, signal: AbortSignal): Promise<boolean>;
}

const MAX_MANIFEST_BYTES = 1024 * 1024;
const STATUS = { created: 201, replaced: 200, invalid: 422, conflict: 409 };

async function answer(manifests: StaticPodManifests, { request, rest, body }: Call): Promise<HttpResponse> {
  const [namespace, name] = rest;
  if (namespace === undefined || name === undefined) {
    if (request.method !== "GET") throw new Refusal(405, "405: Method Not Allowed", { allow: "GET" });
    return json({ items: await manifests.list() });
  }
  const which = { namespace, name };
  const absent = text(404, `there is no manifest for ${namespace}/${name}\n`);
  switch (request.method) {
    case "PUT": {
      const outcome = await manifests.put(which, decodeText(body), request.signal);
      const lines = "message" in outcome ? [outcome.message] : [outcome.kind, ...outcome.warnings];
      return text(STATUS[outcome.kind], `${lines.join("\n")}\n`);
    }
    case "DELETE":
      return (await manifests.delete(which, request.signal)) ? text(200, "deleted\n") : absent;
    default: {
      const manifest = await manifests.get(which);
      return manifest === undefined ? absent : text(200, manifest);
    }
  }
}

/** A static pod can be root on the node and passes no admission webhook, so `nodes/proxy` is not enough. */
export function staticPodsRoute(manifests: StaticPodManifests): Route {
  return {
    path: "/staticPods",
    rest: [0, 2],
    methods: ["GET", "PUT", "DELETE"],
    subresources: ["staticpods"],
    refusesAnonymous: true,
    maxBodyBytes: MAX_MANIFEST_BYTES,
    handle: (call) => answer(manifests, call),
  };
}
