import { goQuote } from "@kubelet-ts/kube-model";
import { notFound, text } from "./responses.ts";
import type { Route } from "./router.ts";

/** Gives what is wrong, or undefined. It must not depend on the API server, the runtime or the pod network. */
export type HealthCheck = () => string | undefined;

/** Passes whenever it is asked, which shows that the event loop turns. */
export const responsive: HealthCheck = () => undefined;

function summarize(checks: ReadonlyMap<string, HealthCheck>, excluded: string[]): { healthy: boolean; lines: string } {
  let healthy = true;
  let lines = "";
  for (const [name, check] of checks) {
    if (excluded.includes(name)) lines += `[+]${name} excluded: ok\n`;
    else if (check() === undefined) lines += `[+]${name} ok\n`;
    else {
      healthy = false;
      lines += `[-]${name} failed: reason withheld\n`;
    }
  }
  const unknown = [...new Set(excluded)].filter((name) => !checks.has(name)).map(goQuote);
  if (unknown.length > 0) lines += `warn: some health checks cannot be excluded: no matches for ${unknown.join(",")}\n`;
  return { healthy, lines };
}

export type HealthObserver = (check: { name: string; passed: boolean }) => void;

export function healthRoute(named: Readonly<Record<string, HealthCheck>>, onCheck?: HealthObserver): Route {
  const observed =
    (name: string, check: HealthCheck): HealthCheck =>
    () => {
      const problem = check();
      onCheck?.({ name, passed: problem === undefined });
      return problem;
    };
  const checks = new Map(Object.entries(named).map(([name, check]) => [name, observed(name, check)]));
  return {
    path: "/healthz",
    rest: [0, 1],
    subresources: ["healthz", "proxy"],
    handle({ rest: [name], query }) {
      if (name === undefined) {
        const { healthy, lines } = summarize(checks, query.getAll("exclude"));
        if (!healthy) return text(500, `${lines}healthz check failed\n`);
        return text(200, query.has("verbose") ? `${lines}healthz check passed\n` : "ok");
      }
      const check = checks.get(name);
      if (!check) throw notFound();
      const problem = check();
      return problem === undefined ? text(200, "ok") : text(500, `internal server error: ${problem}\n`);
    },
  };
}
