import { writeFileSync } from "node:fs";
import { isGuest } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { container, isFinished, nodeEvents, test, until } from "../harness/index.ts";

const victims = async (): Promise<string[]> =>
  (await nodeEvents()).flatMap(({ reason, message = "" }) => (reason === "SystemOOM" ? [message] : []));

test(
  "the machine's OOM kill is an event on the Node, and a container's is not",
  { skip: !isGuest() },
  async ({ ns, node }) => {
    await node.emptied();
    const before = await victims();
    const resources = { limits: { memory: "32Mi" } };
    await ns.create("limited", {
      restartPolicy: "Never",
      containers: [container("exec tail /dev/zero", { resources })],
    });
    await ns.wait("limited", isFinished);

    // The kernel picks a pod without requests first. This asks it for one kill, as if the guest had no memory left.
    await ns.start("expendable", { containers: [{ ...container(), command: ["sleep", "9999"] }] });
    writeFileSync("/proc/sysrq-trigger", "f");
    await until("a SystemOOM event", async () => (await victims()).length > before.length);
    expect((await victims()).filter((message) => !before.includes(message))).toEqual([
      expect.stringMatching(/^System OOM encountered, victim process: sleep, pid: \d+$/),
    ]);
  },
);
