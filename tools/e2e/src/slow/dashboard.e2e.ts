import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { openBrowser } from "../harness/browser.ts";
import { explain } from "../harness/explain.ts";
import { container, core, differs, facts, idle, isFinished, isReady, run, test, until } from "../harness/index.ts";

const ours = differs("the-node-explains-itself");
const HOME = `http://127.0.0.1:${facts.dashboardPort}`;
const withDashboard = { flags: [`--cadvisor-port=${facts.dashboardPort}`] };

const busy = `httpd -h /www; trap exit TERM; while :; do dd if=/dev/urandom of=/tmp/f bs=256k count=$((RANDOM % 8 + 1)) conv=fsync; ping -c1 -s9000 ${facts.nodeIp}; sleep 1; done >/dev/null 2>&1`;

const rowsOf = (page: Page): Promise<string[]> => page.locator(".pods tbody th").allInnerTexts();
const focusOf = (page: Page): Promise<string> => page.locator(":focus").innerText();
const api = async (path: string): Promise<string> => (await fetch(`${HOME}/api/${path}`)).text();

async function tabTo(page: Page, text: RegExp): Promise<void> {
  await until(`the focus to reach ${text}`, () =>
    page.keyboard.press("Tab").then(async () => text.test(await focusOf(page))),
  );
}

test("the dashboard is off by default, and otherwise on loopback for loopback's names", ours, async ({ node }) => {
  const listening = async (): Promise<string> => run(["ss", "-Hltn", `sport = :${facts.dashboardPort}`]);
  await node.restartKubelet();
  expect(await listening()).toBe("");
  await node.restartKubelet(withDashboard);
  expect((await until("the dashboard", listening)).match(/\S+:4194/g)).toEqual(["127.0.0.1:4194"]);
  const statusOf = (...args: string[]): Promise<string> =>
    run(["curl", "-so/dev/null", "-w%{http_code}", ...args, HOME]);
  expect([await statusOf(), await statusOf("-HHost: example.test"), await statusOf("-XDELETE")]).toEqual([
    "200",
    "403",
    "405",
  ]);
});

test(
  "the dashboard follows a node from no pods to three, by keyboard, and through the kubelet's restart",
  { ...ours, timeout: 900_000 },
  async ({ ns, node }) => {
    await node.emptied();
    await node.restartKubelet(withDashboard);
    const { page, errors, photograph } = await openBrowser();
    const requested = new Set<string>();
    page.on("request", (request) => requested.add(new URL(request.url()).origin));
    await page.goto(HOME);
    await page.getByText("No pods on this node").waitFor();
    await page.locator("#plot-cpu").waitFor();
    expect(await page.locator(".gauge").allInnerTexts()).toContainEqual(
      expect.stringMatching(/^Memory\s.*to spare\s+Evicts below 100 MiB free$/s),
    );
    await photograph("empty");

    await ns.create("web", {
      initContainers: [container("sleep 1", { name: "migrate" })],
      containers: [container(busy, { readinessProbe: { tcpSocket: { port: 80 } } }), container(idle, { name: "logs" })],
    });
    await ns.create("cache");
    await ns.create("worker", {
      containers: [container(idle, { volumeMounts: [{ name: "login", mountPath: "/login" }] })],
      volumes: [{ name: "login", secret: { secretName: "db-login" } }],
    });
    await page.getByText("1 failing · 2 ready").waitFor();
    expect(await rowsOf(page)).toEqual(["worker", "cache", "web"].map((name) => `${ns.name}/${name}`));
    await until(
      "the pod's figures",
      async () => {
        const { history } = JSON.parse(await api(`pods/${ns.name}/web`)) as { history: Record<string, number[]> };
        return (
          history["atMs"]?.[20] &&
          ["cpuCores", "memoryBytes", "sentBytesPerSecond"].every((name) => history[name]?.some((value) => value > 0))
        );
      },
      { intervalMs: 2000, timeoutMs: 180_000 },
    );
    await photograph("three");

    await tabTo(page, /^CPU$/);
    await page.keyboard.press("Enter");
    await until("the busiest pod to come first", async () => (await rowsOf(page))[0]?.endsWith("/web"));
    expect(await focusOf(page)).toBe("CPU");
    await page.keyboard.type("/zebra");
    await page.getByText("No pod matches “zebra”").waitFor();
    await page.keyboard.press("Control+a");
    await page.keyboard.type("web");
    await until("the filter", async () => (await rowsOf(page)).join() === `${ns.name}/web`);
    await tabTo(page, /\/web$/);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "web" }).waitFor();
    expect(await page.locator(".timeline .step").allTextContents()).toEqual(
      expect.arrayContaining(["admission", "volumes", "sandbox", "run", "readiness probe"]),
    );
    await photograph("pod");
    await tabTo(page, /^main$/);
    await page.keyboard.press("Enter");
    await page.getByText("Shared with the pod").waitFor();
    await page.locator("#plot-memory").focus();
    await page.keyboard.press("ArrowLeft");
    expect(await page.locator("#cursor output").innerText()).toMatch(/iB · .* ago$/);
    await photograph("container");

    await page.goto(`${HOME}/pods/${ns.name}/worker`);
    expect(await page.locator(".finding").innerText()).toMatch(
      /db-login, which does not exist.*Next try.*Create the Secret/s,
    );
    await photograph("failing");
    const backgroundIn = async (colorScheme: "light" | "dark"): Promise<unknown> => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate("getComputedStyle(document.body).backgroundColor");
    };
    expect(await backgroundIn("dark")).not.toBe(await backgroundIn("light"));
    await ns.delete("worker");
    await page.locator(".empty").getByText("No such pod").waitFor();

    await page.goto(HOME);
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    await photograph("narrow");
    await page.setViewportSize({ width: 1280, height: 800 });
    await node.kubelet.stop();
    await page.getByRole("alert").waitFor();
    await photograph("offline");
    node.removeCniConfig();
    await node.restartKubelet(withDashboard);
    await page.getByRole("heading", { name: "The pod network is not ready" }).waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
    await photograph("trouble");

    await page.goto("about:blank");
    await sleep(1000);
    const leftAtMs = Date.now();
    await sleep(8000);
    const { atMs } = (JSON.parse(await api("node")) as { history: { atMs: number[] } }).history;
    expect(atMs.filter((time) => time > leftAtMs + 4000)).toHaveLength(1);
    expect(errors).toEqual([]);
    expect([...requested].filter((origin) => origin !== "null")).toEqual([HOME]);
  },
);

test("the dashboard shows no secret or variable, and a pod's words stay text", ours, async ({ ns, node }) => {
  await node.restartKubelet(withDashboard);
  await core.createNamespacedSecret({
    namespace: ns.name,
    body: { metadata: { name: "s" }, stringData: { word: "hunter2" } },
  });
  const env = [
    { name: "WORD", valueFrom: { secretKeyRef: { name: "s", key: "word" } } },
    { name: "PLAIN", value: "hunter3" },
  ];
  const readinessProbe = {
    exec: { command: ["sh", "-c", "echo $WORD $PLAIN; false"] },
    periodSeconds: 2,
    timeoutSeconds: 20,
  };
  const markup = `<img src=x onerror="document.title='changed'">`;
  const specs = {
    probe: { containers: [container(idle, { env, readinessProbe })] },
    command: { containers: [container(idle, { env, command: ["$(WORD)"] })] },
    dying: { containers: [container("echo $WORD >/dev/termination-log; exit 1", { env })], restartPolicy: "Never" },
    markup: { containers: [container(idle, { image: markup })] },
  };
  await Promise.all(Object.entries(specs).map(([name, spec]) => ns.create(name, spec)));
  await Promise.all([
    ns.event("probe", "Unhealthy", /hunter2/),
    ns.event("command", "Failed"),
    ns.wait("dying", isFinished),
    ns.event("markup", "InspectFailed"),
  ]);

  const { page, errors } = await openBrowser();
  for (const name of ["probe", "command", "dying"]) {
    await until("root to be told", async () => (await explain(`${ns.name}/${name}`)).includes("hunter2"));
    await page.goto(`${HOME}/pods/${ns.name}/${name}`);
    await page.getByText("Left out, since it could hold a secret").waitFor();
    expect((await page.content()) + (await api(`pods/${ns.name}/${name}`)) + (await api("pods"))).not.toMatch(/hunter/);
  }
  for (const path of [`/pods/${ns.name}/markup`, "/"]) {
    await page.goto(HOME + path);
    await page.waitForResponse(HOME + path);
    expect(await page.locator("main").innerText()).toContain(markup);
    expect(await page.locator("main img").count()).toBe(0);
  }
  expect(errors).toEqual([]);
});

test("the dashboard lists a full node", { ...ours, timeout: 1_500_000 }, async ({ ns, node }) => {
  await node.emptied();
  await node.restartKubelet(withDashboard);
  const names = Array.from(
    { length: 110 },
    (_, index) => `${["api", "cache", "queue", "search", "web"][index % 5]}-${index}`,
  );
  const imageOf = (index: number): string => (index === 7 ? "busybox:no-such-tag" : facts.image);
  for (const [index, name] of names.entries()) {
    await ns.create(name, {
      containers: [container(index === 4 ? busy : idle, { image: imageOf(index) })],
      automountServiceAccountToken: false,
    });
  }
  const ready = (): number => names.map((name) => ns.get(name)).filter((pod) => pod && isReady(pod)).length;
  await until("109 pods to be Ready", () => ready() === 109, { intervalMs: 1000, timeoutMs: 1_200_000 });

  const { page, errors, photograph } = await openBrowser();
  await page.goto(HOME);
  await page.getByText("1 failing · 109 ready").waitFor();
  for (let looks = 0; looks < 15; looks++) await page.waitForResponse(`${HOME}/`);
  expect(await rowsOf(page)).toHaveLength(110);
  expect((await rowsOf(page))[0]).toBe(`${ns.name}/queue-7`);
  expect(await page.locator(".pods tbody tr", { hasText: /\d [KM]iB/ }).count()).toBe(110);
  await photograph("full");
  expect(errors).toEqual([]);
});
