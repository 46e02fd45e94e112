import { expect } from "vitest";
import { container, hasRestarted, idle, isReady, isRunning, serve, statusOf, test, until } from "../harness/index.ts";

// A long time-out keeps a busy machine from failing a probe that should pass.
const often = { periodSeconds: 1, timeoutSeconds: 30 };

const handlers = [
  {
    kind: "exec",
    handler: { exec: { command: ["test", "-e", "/www/index.html"] } },
    fail: "rm /www/index.html",
    mend: "touch /www/index.html",
  },
  {
    kind: "HTTP",
    handler: { httpGet: { port: 80, path: "/index.html" } },
    fail: "rm /www/index.html",
    mend: "touch /www/index.html",
  },
  { kind: "TCP", handler: { tcpSocket: { port: 80 } }, fail: "killall httpd", mend: "httpd -h /www" },
];

for (const { kind, handler, fail, mend } of handlers) {
  test(`readiness by ${kind} follows the container both ways, and restarts nothing`, async ({ ns }) => {
    await ns.start("p", { containers: [container(serve, { readinessProbe: { ...handler, ...often } })] });
    await ns.sh("p", fail);
    await ns.wait("p", (pod) => !isReady(pod));
    expect(await ns.event("p", "Unhealthy", /^Readiness probe failed/)).toMatchObject({ type: "Warning" });
    await ns.sh("p", mend);
    expect(statusOf(await ns.wait("p"))?.restartCount).toBe(0);
  });

  test(`failed liveness by ${kind} restarts the container`, async ({ ns }) => {
    const probe = { ...handler, ...often };
    await ns.start("p", {
      containers: [container(serve, { livenessProbe: probe, startupProbe: { ...probe, failureThreshold: 60 } })],
    });
    await ns.sh("p", fail);
    const pod = await ns.wait("p", (version) => hasRestarted()(version) && isReady(version));
    expect(statusOf(pod)?.restartCount).toBe(1);
    await ns.event("p", "Unhealthy", /^Liveness probe failed/);
    await ns.event("p", "Killing", /^Container main failed liveness probe, will be restarted$/);
  });
}

test("a startup probe holds off liveness and readiness until it passes", async ({ ns }) => {
  const startupProbe = { tcpSocket: { port: 80 }, ...often, failureThreshold: 600 };
  const livenessProbe = { tcpSocket: { port: 80 }, ...often, failureThreshold: 1 };
  await ns.create("p", { containers: [container(idle, { startupProbe, livenessProbe })] });
  await ns.wait("p", isRunning);
  await until("three failures, counted in one event", () =>
    ns.events("p").some(({ message = "", count = 1 }) => message.startsWith("Startup probe failed") && count >= 3),
  );
  expect(statusOf(ns.get("p"))).toMatchObject({ started: false, ready: false, restartCount: 0 });

  await ns.sh("p", "httpd -h /www");
  expect(statusOf(await ns.wait("p"))).toMatchObject({ started: true, restartCount: 0 });
});

test("a startup probe that never passes restarts the container", async ({ ns }) => {
  const startupProbe = { exec: { command: ["false"] }, ...often, failureThreshold: 2 };
  await ns.create("p", { containers: [container(idle, { startupProbe })] });
  await ns.wait("p", hasRestarted());
  await ns.event("p", "Killing", /^Container main failed startup probe, will be restarted$/);
  expect(ns.history("p").filter(isReady)).toEqual([]);
});

test("an exec probe that outlasts its time-out fails", async ({ ns }) => {
  const readinessProbe = { exec: { command: ["sleep", "60"] }, periodSeconds: 2, timeoutSeconds: 1 };
  await ns.create("p", { containers: [container(idle, { readinessProbe })] });
  await ns.event("p", "Unhealthy", /timed out/);
  expect(ns.history("p").filter(isReady)).toEqual([]);
});
