import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo, type Server } from "node:net";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { identify, isAlive, type ProcessId } from "../processes.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { inside } from "./namespaces.ts";
import { folderOf, type Cluster } from "./record.ts";

interface Relay {
  readonly port: number;
  readonly id?: ProcessId;
}

async function listen(port: number): Promise<Server> {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

async function startRelay(cluster: Cluster): Promise<Relay> {
  // Another cluster may have the usual port.
  const server = await listen(facts.dashboardPort).catch(() => listen(0));
  const { port } = server.address() as AddressInfo;
  const [program, ...args] = inside(cluster, [process.execPath, join(import.meta.dirname, "dashboard-relay.ts")], "/");
  const child = spawn(program, args, { detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  // The relay says when it has the socket, which must stay open here until then.
  child.send("listen", server);
  const [answer] = await Promise.race([once(child, "message"), once(child, "exit")]);
  server.close();
  if (answer !== "listening") throw new Failure("the relay to the dashboard did not start");
  child.disconnect();
  child.unref();
  return { port, id: identify(child.pid ?? 0) };
}

/** Makes the cluster's dashboard reachable on the host's loopback, unless it is already, and returns its address. */
export async function exposeDashboard(cluster: Cluster): Promise<string> {
  const path = join(folderOf(cluster.name), "dashboard.json");
  const last = existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Relay) : undefined;
  const relay = last && isAlive(last.id) ? last : await startRelay(cluster);
  writeConfig(path, relay);
  return `http://127.0.0.1:${relay.port}/`;
}
