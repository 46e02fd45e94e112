import { expect } from "vitest";
import { accountThatMay } from "../harness/accounts.ts";
import { callKubelet, differs, facts, runtimeIds, statusAt, test, until } from "../harness/index.ts";

test(
  "a manifest that is put to the node runs, outlives a restart, and stops when it is deleted",
  differs("manifests-can-be-put-to-the-node"),
  async ({ ns, node }) => {
    const [path, pod] = [`/staticPods/${ns.name}/app`, `app-${facts.nodeName}`];
    const put = { method: "PUT", body: ns.manifest("app") };
    const writer = await accountThatMay(ns, "update staticpods");
    const proxyUser = await accountThatMay(ns, "update proxy");
    const restart = async (): Promise<void> => {
      await node.restartKubelet({ flags: ["--enable-static-pod-endpoint"] });
      await until("port 10250", () => statusAt("/healthz"));
    };
    expect(await statusAt(path, writer, put)).toBe(404);

    await restart();
    expect([await statusAt(path, {}, put), await statusAt(path, proxyUser, put)]).toEqual([401, 403]);
    expect(await statusAt(path, writer, put)).toBe(201);
    expect((await ns.wait(pod)).metadata?.annotations?.["kubernetes.io/config.source"]).toBe("endpoint");
    const ids = await runtimeIds(ns, pod);
    expect(await callKubelet(path, writer, { ...put, body: "kind: Pod\n\tspec: {}\n" })).toEqual({
      status: 422,
      body: expect.stringMatching(/^line \d: /),
    });

    await restart();
    expect(JSON.parse((await callKubelet("/staticPods")).body)).toEqual({
      items: [{ namespace: ns.name, name: "app" }],
    });
    expect(await until("an exec", () => ns.sh(pod, "echo alive"))).toBe("alive");
    expect(await runtimeIds(ns, pod)).toEqual(ids);

    expect(await statusAt(path, writer, { method: "DELETE" })).toBe(403);
    expect(await statusAt(path, undefined, { method: "DELETE" })).toBe(200);
    await ns.gone(pod);
  },
);
