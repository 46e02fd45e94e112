import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, onTestFinished, test } from "vitest";
import { createUtilChains } from "./index.ts";

/** A node with iptables and without ip6tables. */
function setUp() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const logger = createRecordingLogger();
  const node = { entries: [] as string[], calls: 0, isLocked: false };
  host.commands.set("iptables", ([, , ...args]) => {
    node.calls++;
    if (node.isLocked) return { exitCode: 4, stderr: "Another app is currently holding the xtables lock\n" };
    const [, table, verb, ...rest] = args[0] === "-t" ? args : ["-t", "filter", ...args];
    const entry = `${table} ${rest.join(" ")}`;
    const isThere = node.entries.includes(entry);
    if (verb === "-C" || verb === "-S") return { exitCode: Number(!isThere) };
    if (verb === "-N" && isThere) return { exitCode: 1 };
    node.entries.push(entry);
    return {};
  });
  const boot = () => onTestFinished(start(createUtilChains({ host, clock, logger })).stop);
  return { clock, logger, node, boot };
}

test("the chains are made once however often the agent starts, and again after a flush", async () => {
  const { clock, node, boot } = setUp();
  boot();
  await clock.advance(0);
  const made = [...node.entries];
  expect(made).toEqual(expect.arrayContaining(["mangle KUBE-IPTABLES-HINT", "filter INPUT -j KUBE-FIREWALL"]));
  boot();
  await clock.advance(1000);
  expect(node.entries).toEqual(made);
  node.entries = [];
  await clock.advance(59_000);
  expect(new Set(node.entries)).toEqual(new Set(made));
});

test("an intact node costs one call a minute, and a missing program one warning", async () => {
  const { clock, logger, node, boot } = setUp();
  boot();
  await clock.advance(0);
  node.calls = 0;
  await clock.advance(600_000);
  expect([node.calls, logger.lines]).toEqual([10, [expect.stringContaining("ip6tables")]]);
});

test("a failure is told once, and tried again", async () => {
  const { clock, logger, node, boot } = setUp();
  node.isLocked = true;
  boot();
  await clock.advance(600_000);
  expect(logger.lines.filter((line) => line.includes("xtables lock"))).toHaveLength(1);
  node.isLocked = false;
  await clock.advance(60_000);
  expect(node.entries).toContain("filter OUTPUT -j KUBE-FIREWALL");
});
