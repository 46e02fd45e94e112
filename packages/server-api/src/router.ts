import type { HttpRequest, HttpResponse } from "@kubelet-ts/host";
import { notFound, Refusal } from "./responses.ts";

/** A request that has found its route. */
export interface Call {
  readonly request: HttpRequest;
  /** The decoded segments of the path after the route's own. */
  readonly rest: readonly string[];
  readonly query: URLSearchParams;
  readonly body: Uint8Array;
}

/** What a route takes to be called. It belongs to the route, so what is authorized cannot differ from what is served. */
export interface Permission {
  /** Of `nodes`, tried in order. Any one is enough. */
  readonly subresources: readonly string[];
  /** In place of the one that follows from the method. */
  readonly verb?: "create";
  /** Takes credentials even where anonymous callers are let in. */
  readonly refusesAnonymous?: boolean;
}

export interface Route extends Permission {
  readonly path: string;
  /** How many segments may follow the path: none by default. */
  readonly rest?: readonly number[] | "any";
  /** Any by default. */
  readonly methods?: readonly string[];
  /** Its answer can stay open for long, and counts against the limit on streams. */
  readonly streams?: boolean;
  /** 1 KiB by default. */
  readonly maxBodyBytes?: number;
  handle(call: Call): HttpResponse | Promise<HttpResponse>;
}

function decodeSegment(encoded: string): string {
  let segment: string;
  try {
    segment = decodeURIComponent(encoded);
  } catch {
    throw new Refusal(400, "the path is not valid percent-encoded UTF-8");
  }
  if (segment === "" || segment === "." || segment === ".." || /[/\0]/.test(segment)) {
    throw new Refusal(400, `the path cannot have the segment ${JSON.stringify(segment)}`);
  }
  return segment;
}

/** A path has one spelling but for percent-encoding and a final slash. Any other is refused, never cleaned up. */
function segmentsOf(path: string): string[] {
  if (!path.startsWith("/")) throw new Refusal(400, "the path must start with a slash");
  return path.replace(/\/$/, "").split("/").slice(1).map(decodeSegment);
}

export function pathOf({ url }: HttpRequest): string {
  return url.split("?", 1)[0] ?? "";
}

/** The first route that fits wins. The result throws a `Refusal` if none does. */
export function createRouter(
  routes: readonly Route[],
): (request: HttpRequest) => { route: Route; call: Omit<Call, "body"> } {
  const table = routes.map((route) => ({ route, own: segmentsOf(route.path) }));
  return (request) => {
    const path = pathOf(request);
    const segments = segmentsOf(path);
    const found = table.find(
      ({ route: { rest = [0] }, own }) =>
        own.every((segment, index) => segment === segments[index]) &&
        (rest === "any" || rest.includes(segments.length - own.length)),
    );
    if (!found) throw notFound();
    const { route, own } = found;
    if (route.methods && !route.methods.includes(request.method)) {
      throw new Refusal(405, "405: Method Not Allowed", { allow: route.methods.join(", ") });
    }
    const query = new URLSearchParams(request.url.slice(path.length));
    return { route, call: { request, rest: segments.slice(own.length), query } };
  };
}
