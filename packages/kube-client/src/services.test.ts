import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { createServices, services } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

test("only services with a cluster IP are listed, cut down to what an environment needs", async () => {
  const clock = createVirtualClock();
  const api = createFakeApiServer({ clock });
  const port = { name: "http", port: 80, protocol: "TCP" };
  for (const [name, clusterIP] of Object.entries({ web: "10.96.0.2", headless: "None", external: undefined })) {
    const spec = { clusterIP, selector: { app: name }, ports: [{ ...port, targetPort: 8080 }] };
    api.create(services, { metadata: { namespace: "default", name }, spec });
  }
  const followed = createServices({ client: api.client(), clock });
  const running = start(followed);
  await clock.advanceUntil(() => followed.synced.get());
  await running.stop();
  expect(followed.list().map(({ spec }) => spec)).toEqual([{ clusterIP: "10.96.0.2", ports: [port] }]);
});
