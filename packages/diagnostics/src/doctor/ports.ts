import { isIPv4 } from "node:net";
import type { Host } from "@kubelet-ts/host";
import { failure, orElseOk, type Note } from "./finding.ts";
import type { Context, DoctorSettings } from "./options.ts";
import { isKubelet, listProcesses, type Process } from "./processes.ts";

interface Endpoint {
  readonly address: string;
  readonly port: number;
}

interface Wanted extends Endpoint {
  readonly portSetting: string;
  readonly addressSetting: string;
}

const LISTENING = /^\s*\d+: ([\dA-F]+):([\dA-F]{4}) \S+ 0A (?:\s*\S+){5}\s+(\d+)/gm;

const canonical = (address: string): string =>
  isIPv4(address) ? address : new URL(`http://[${address}]`).hostname.slice(1, -1);
const isWildcard = (address: string): boolean => address === "0.0.0.0" || address === "::";

/** The kernel prints each 32 bits of an address as a number, so on amd64 and arm64 their bytes are reversed. */
function addressOf(hex: string): string {
  const bytes = Buffer.from(hex, "hex").swap32();
  return bytes.length === 4 ? bytes.join(".") : canonical(bytes.toString("hex").replaceAll(/.{4}(?!$)/g, "$&:"));
}

/** Trying to listen would tell less, and could take a port from a kubelet that is just starting. */
async function listListeners({ files }: Host): Promise<(Endpoint & { inode: string })[]> {
  const tables = await files.readKernelFiles(["/proc/net/tcp", "/proc/net/tcp6"]);
  return [...tables.join("\n").matchAll(LISTENING)].map(([, address = "", port = "", inode = ""]) => ({
    address: addressOf(address),
    port: Number.parseInt(port, 16),
    inode,
  }));
}

async function holderOf(host: Host, inode: string): Promise<Process | undefined> {
  for (const candidate of await listProcesses(host)) {
    if ((await host.files.readKernelLinks([`/proc/${candidate.pid}/fd`])).includes(`socket:[${inode}]`))
      return candidate;
  }
  return undefined;
}

function wantedBy(settings: DoctorSettings): Wanted[] {
  const pairs = [
    ...(settings.enableServer ? ([["port", "address"]] as const) : []),
    ["readOnlyPort", "address"],
    ["healthzPort", "healthzBindAddress"],
  ] as const;
  const dashboard = { portSetting: "--cadvisor-port", addressSetting: "", address: "127.0.0.1" };
  const wanted = pairs.map(([portSetting, addressSetting]) => ({
    portSetting,
    addressSetting,
    port: settings[portSetting],
    address: canonical(settings[addressSetting]),
  }));
  return [...wanted, { ...dashboard, port: settings.dashboardPort ?? 0 }].filter(({ port }) => port > 0);
}

function clash(a: Endpoint, b: Endpoint): boolean {
  return a.port === b.port && (a.address === b.address || isWildcard(a.address) || isWildcard(b.address));
}

function canBind({ machine }: Host, address: string): boolean {
  const own = machine.interfaceAddresses().map((each) => each.address);
  return isWildcard(address) || address.startsWith("127.") || own.includes(address);
}

export async function checkPorts({ settings, host }: Context): Promise<readonly Note[]> {
  const [wanted, listeners] = [wantedBy(settings), await listListeners(host)];
  const troubles: Note[] = [];
  const states: string[] = [];
  for (const [index, endpoint] of wanted.entries()) {
    const { address, port, portSetting, addressSetting } = endpoint;
    const twin = wanted.slice(0, index).find((other) => clash(other, endpoint));
    if (twin) troubles.push(failure(`${twin.portSetting} and ${portSetting} are both ${port}`, "Change one of them."));
    if (!canBind(host, address)) {
      troubles.push(
        failure(`No interface has the address ${address}`, `Set ${addressSetting} to one of this machine's.`),
      );
    }
    const listener = listeners.find((other) => clash(other, endpoint));
    const holder = listener && (await holderOf(host, listener.inode));
    if (listener && !(holder && isKubelet(holder))) {
      const who = holder ? `${holder.name} (pid ${holder.pid})` : "a process that cannot be seen from here";
      troubles.push(
        failure(`Port ${port} is taken by ${who}`, `Stop that process, or set ${portSetting} to another port.`),
      );
    }
    states.push(`${port} is ${listener ? "the running kubelet's" : "free"}`);
  }
  return orElseOk(troubles, states.join(", ") || "None is wanted");
}
