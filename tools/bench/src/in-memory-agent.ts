// Our agent on a machine and a runtime in memory, with the real clock and API server. It takes the kubelet's flags.
import { silentLogger, systemClock as clock } from "@kubelet-ts/base";
import { loadConfig } from "@kubelet-ts/config";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { facts } from "@kubelet-ts/dev/cluster";
import { createFakeDBus, createFakeHost, createFakeNetwork } from "@kubelet-ts/host/testing";
import { createFakeGrpc } from "@kubelet-ts/plugins/testing";
import { createKubelet } from "../../../apps/kubelet/src/create-kubelet.ts";
import { systemPorts } from "../../../apps/kubelet/src/system/ports.ts";

const version = "0.0.0";
const loaded = await loadConfig(process.argv.slice(2), { version });
if (loaded.kind !== "run") throw new Error(JSON.stringify(loaded));

const host = createFakeHost({ clock, machine: { hostname: () => facts.nodeName } });
const runtime = createFakeRuntime({ clock, latencyMs: 5 });
runtime.loadImage(facts.image);
await createKubelet(loaded.config, {
  ...(await systemPorts(loaded.config, version, silentLogger)),
  host,
  cri: runtime.client(),
  network: createFakeNetwork({ clock }),
  grpc: createFakeGrpc({ host, clock }),
  dbus: createFakeDBus(),
}).run(new AbortController().signal);
