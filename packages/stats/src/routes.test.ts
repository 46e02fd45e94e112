import { expect, test, vi } from "vitest";
import { statsRoutes } from "./routes.ts";

const { signal } = new AbortController();

function setUp() {
  const load = vi.fn(async () => ({
    summary: async ({ onlyCpuAndMemory }) => (onlyCpuAndMemory ? "brief" : "full"),
    resourceMetrics: async () => "resource",
    cadvisorMetrics: async () => "cadvisor",
  }));
  const routes = statsRoutes(load);
  const routeAt = (path) => routes.find((route) => route.path === path);
  const get = (path, query = "") => routeAt(path).handle({ query: new URLSearchParams(query), request: { signal } });
  return { load, routeAt, get };
}

test.each([
  ["/stats/summary", "stats", "application/json", "full"],
  ["/metrics/resource", "metrics", "text/plain; version=0.0.4; charset=utf-8", "resource"],
  ["/metrics/cadvisor", "metrics", "text/plain; version=0.0.4; charset=utf-8", "cadvisor"],
])("%s takes the right to nodes/%s and answers in its own format", async (path, subresource, type, body) => {
  const { routeAt, get } = setUp();
  expect(routeAt(path).subresource).toBe(subresource);
  expect(await get(path)).toMatchObject({ status: 200, headers: { "content-type": type }, body });
});

test.each([
  ["true", "brief"],
  ["false", "full"],
  ["", "full"],
])("only_cpu_and_memory=%s gives the %s summary", async (value, body) => {
  expect(await setUp().get("/stats/summary", `only_cpu_and_memory=${value}`)).toMatchObject({ status: 200, body });
});

test("any other only_cpu_and_memory gets a 400 that names it, and loads nothing", async () => {
  const { load, get } = setUp();
  const { status, body } = await get("/stats/summary", "only_cpu_and_memory=maybe");
  expect([status, body]).toEqual([400, expect.stringContaining("only_cpu_and_memory")]);
  expect(load).not.toHaveBeenCalled();
});
