// Watches a URL by the rules of a readiness probe, and prints each change.
import { makeContainer, makeObservedContainer, makeObservedSandbox, makePod } from "@kubelet-ts/kube-model/testing";
import { createProber } from "@kubelet-ts/prober";

const url = new URL(process.argv[2] ?? "http://127.0.0.1:10248/healthz");
const isSecure = url.protocol === "https:";
const httpGet = {
  scheme: isSecure ? "HTTPS" : "HTTP",
  port: Number(url.port || (isSecure ? 443 : 80)),
  path: url.pathname + url.search,
};

// The prober thinks in pods, so the server is described as a pod with one running container.
const readinessProbe = { httpGet, periodSeconds: 1, failureThreshold: 3 };
const pod = makePod("target", { containers: [makeContainer("main", { readinessProbe })] });
const container = makeObservedContainer("main", { startedAtMs: Date.now() });
const address = url.hostname.replace(/^\[|\]$/g, "");
const observed = { sandboxes: [makeObservedSandbox({ ips: [address] })], containers: [container] };

const prober = createProber({ events: { record: (_about, _type, _reason, message) => console.error(message) } });
function report(): void {
  console.log(url.href, prober.track(pod, observed).get(container.id)?.ready ? "is ready" : "is not ready");
}
prober.onResult(report);
report();
await prober.run(new AbortController().signal);
