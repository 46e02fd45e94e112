import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { systemHost as host } from "@kubelet-ts/host";
import { hostContract, mountContract } from "@kubelet-ts/host/testing";
import { onTestFinished, test } from "vitest";

test.for([...hostContract, ...mountContract])("$name", async (rule) => {
  const folder = await realpath(await mkdtemp(`${tmpdir()}/host-contract-`));
  onTestFinished(async () => {
    const left = (await host.mounts.list()).filter(({ target }) => target.startsWith(`${folder}/`));
    for (const { target } of left.toReversed()) await host.mounts.unmount(target, { detach: true });
    await host.files.removeTree(folder);
  });
  await rule.run({ host, folder });
});
