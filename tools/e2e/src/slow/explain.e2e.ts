import { expect } from "vitest";
import { explain, untilExplained, untilNodeSays } from "../harness/explain.ts";
import { container, differs, idle, test } from "../harness/index.ts";
import { startSlowRegistry } from "../harness/slow-registry.ts";

test(
  "a long pull says that it is still going, and so does the one behind it",
  differs("the-node-explains-itself"),
  async ({ ns }) => {
    const registry = await startSlowRegistry();
    for (const tag of ["1", "2"]) {
      await ns.create(`p${tag}`, {
        containers: [container(idle, { image: registry.image(tag), imagePullPolicy: "Always" })],
      });
      await ns.event(`p${tag}`, "Pulling");
    }
    await ns.event("p1", "StillPulling", /^Still pulling image ".*:1" after 30s$/);
    await ns.event("p2", "StillPulling", /^Still waiting for other pulls/);
    const pulling = await untilExplained(ns, "p1", /^Pulling$/);
    expect(pulling).toMatchObject({ summary: `Still pulling the image ${registry.image("1")}`, failing: false });
    expect(Date.now() - (pulling.sinceMs ?? Infinity)).toBeGreaterThan(29_000);
    expect((await untilExplained(ns, "p2", /^PullQueued$/)).fix).toContain("serializeImagePulls");

    registry.open();
    await Promise.all([ns.wait("p1"), ns.wait("p2")]);
  },
);

test(
  "explain answers with no API server and no runtime, also from a kubelet that started so",
  differs("the-node-explains-itself"),
  async ({ ns, node }) => {
    await ns.start("p");
    await node.apiServer.stop();
    await untilNodeSays(/Cannot reach the API server at .*ECONNREFUSED/s);
    expect(await explain(`${ns.name}/p`)).toMatch(/is ready.*Timeline.*The node has troubles too/s);

    await node.containerd.stop();
    await node.kubelet.stop();
    await expect(explain()).rejects.toThrow("no kubelet answers");
    await node.kubelet.start();
    expect(await untilNodeSays(/runtime does not answer at unix:.*Cannot reach the API server/s)).toMatch(
      /^The node dev has 2 troubles/,
    );
  },
);
