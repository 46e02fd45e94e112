import { decodeText } from "@kubelet-ts/host";
import { parseInteger } from "./query.ts";
import { json, Refusal, text } from "./responses.ts";
import type { Route } from "./router.ts";

const MAX_VERBOSITY = 2 ** 31 - 1;

export function configzRoute(configuration: () => unknown): Route {
  return {
    path: "/configz",
    subresources: ["configz", "proxy"],
    handle: () => json({ kubeletconfig: configuration() }),
  };
}

export function verbosityRoute(setVerbosity: (level: number) => void): Route {
  return {
    path: "/debug/flags/v",
    subresources: ["proxy"],
    handle({ request, body }) {
      if (request.method !== "PUT") throw new Refusal(406, "unsupported http method\n");
      const level = parseInteger("v", decodeText(body).trim(), 0, MAX_VERBOSITY);
      setVerbosity(level);
      return text(200, `successfully set klog.logging.verbosity to ${level}\n`);
    },
  };
}
