// Runs in the new namespaces of one of a cluster's further machines: `node machine-boot.ts FOLDER POD_CIDR REGISTRY`.
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { isolateMachine } from "./isolate.ts";
import { currentCluster } from "./record.ts";
import { startContainerd } from "./runtime.ts";

const [folder = "", podCidr = "", registry = ""] = process.argv.slice(2);
const cluster = currentCluster();
await isolateMachine(cluster, folder);
writeFileSync("/proc/sys/kernel/hostname", basename(folder));
writeFileSync("/proc/sys/net/ipv4/ip_forward", "1");
await startContainerd(cluster, { podCidr, registry });
