import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { addUnitFiles, needsSystemd } from "../harness/guest.ts";
import { run, test, until } from "../harness/index.ts";

async function property(name: string): Promise<string> {
  return (await run(["systemctl", "show", "--value", `--property=${name}`, "kubelet.service"])).trim();
}

test(
  "a unit of Type=notify becomes active, and its watchdog ends only a kubelet that is stuck",
  needsSystemd(),
  async ({ node }) => {
    const settings = [
      "Type=notify",
      `TimeoutStartSec=${60 * slowness}`,
      `WatchdogSec=${4 * slowness}`,
      "WatchdogSignal=KILL",
    ];
    await addUnitFiles({ "kubelet.service.d/notify.conf": `[Service]\n${settings.join("\n")}\n` });
    await node.restartKubelet();

    const signsOfLife = new Set<string>();
    await until(
      "signs of life for longer than the watchdog's period",
      async () => signsOfLife.add(await property("WatchdogTimestampMonotonic")).size > 3,
    );
    expect([await property("Type"), await property("ActiveState")]).toEqual(["notify", "active"]);

    node.kubelet.freeze();
    await until("the watchdog to end the kubelet", async () => (await property("Result")) === "watchdog");
  },
);
