import { join } from "node:path";
import { daemon } from "./daemon.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { pushImage } from "./images.ts";
import { folderOf, type Cluster } from "./record.ts";

/** The password in `facts`, hashed with bcrypt as the registry requires. */
const passwordHash = "$2y$05$kubelettsdevclustersautnGErlJbEDQ.f9/FTDu4Nklin7Q8SCu";

async function startRegistry(cluster: Cluster, name: string, host: string, auth?: object): Promise<void> {
  const config = writeConfig(`/run/${name}.yaml`, {
    version: "0.1",
    log: { level: "warn" },
    storage: { filesystem: { rootdirectory: join(folderOf(cluster.name), name) } },
    http: { addr: host },
    auth,
  });
  await daemon(name).start([cluster.programs.registry, "serve", config]);
  await daemon(name).waitFor(`${name} to answer`, () => fetch(`http://${host}/`));
}

/** Starts an open registry and one that asks for a password, and fills them. */
export async function startRegistries(cluster: Cluster): Promise<void> {
  const { host, username, image } = facts.privateRegistry;
  const path = writeConfig("/run/htpasswd", `${username}:${passwordHash}\n`);
  await Promise.all([
    startRegistry(cluster, "registry", facts.registry),
    startRegistry(cluster, "private-registry", host, { htpasswd: { realm: "dev", path } }),
  ]);
  await pushImage(facts.pauseImage, { config: { Cmd: ["sleep", "2147483647"] } });
  await pushImage(image, { files: { "/etc/tag": "private\n" } });
  for (const tag of ["1", "2", "latest"]) await pushImage(`busybox:${tag}`, { files: { "/etc/tag": `${tag}\n` } });
}
