import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeConfig } from "../cluster/files.ts";
import { folderOf } from "../cluster/record.ts";
import { Failure } from "../failure.ts";
import { cachePath, repositoryRoot } from "../paths.ts";
import {
  capture,
  isAlive,
  onInterrupt,
  run,
  runAttached,
  sendSignal,
  shellWords,
  startDetached,
  tail,
} from "../processes.ts";
import type { ProcessId } from "../processes.ts";
import { step } from "../progress.ts";
import { ensureSystemPrograms } from "../toolchain/debian.ts";
import { slownessVariable, until } from "../until.ts";
import { ensureGuestImage, type GuestImage } from "./image.ts";
import { qemuCommand, qemuPrograms, shareTag, type Accelerator, type Share } from "./qemu.ts";
import { connectionCommand, shellCommand, shellPrograms } from "./shell.ts";

const guestsFolder = "/var/opt/kubelet-ts-guests";

/** How many times longer than on the host an emulated guest may take over anything. */
const emulatedSlowness = 8;

/** A guest has a disk from its first start until it is removed, and may be powered off in between. */
interface Guest {
  readonly name: string;
  readonly image: GuestImage;
  readonly accelerator: Accelerator;
  readonly qemu?: ProcessId;
  /** Set once it takes commands. */
  readonly connection?: ProcessId;
}

export const guestFolder = (name: string): string => join(guestsFolder, basename(folderOf(name)));

function loadGuest(name: string): Guest | undefined {
  const path = join(guestFolder(name), "guest.json");
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Guest) : undefined;
}

function saveGuest(guest: Guest): Guest {
  writeConfig(join(guestFolder(guest.name), "guest.json"), guest);
  return guest;
}

export function guestNames(): string[] {
  return existsSync(guestsFolder) ? readdirSync(guestsFolder) : [];
}

/** The checkout and the cache keep their paths, so that whatever names a file in them holds on both sides. */
function shares(): Share[] {
  return [
    { source: repositoryRoot, target: repositoryRoot, writable: true },
    { source: cachePath(), target: cachePath(), writable: false },
    { source: dirname(dirname(realpathSync(process.execPath))), target: "/opt/node", writable: false },
  ];
}

const setUpScript = (): string =>
  [
    ...shares().map(({ target }, index) =>
      shellWords(["mount", "--mkdir", "-t", "9p", "-o", "cache=loose,msize=512000", shareTag(index), target]),
    ),
    "mkdir -p /opt/dev",
    "ln -sf /opt/node/bin/node /opt/node/bin/npm /opt/dev",
  ].join("\n");

function readLog(name: string, file: string): string {
  const path = join(guestFolder(name), file);
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

async function cutPower(qemu: ProcessId | undefined): Promise<void> {
  if (isAlive(qemu)) sendSignal(qemu.pid, "SIGKILL");
  await until("QEMU to end", () => !isAlive(qemu), { intervalMs: 20 });
}

async function powerOn({ name, image }: Guest, accelerator: Accelerator): Promise<Guest> {
  const folder = guestFolder(name);
  for (const file of ["console.log", "port", "shell"]) rmSync(join(folder, file), { force: true });
  const command = qemuCommand({ folder, image, accelerator, shares: shares() });
  return saveGuest({ name, image, accelerator, qemu: await startDetached(command, join(folder, "qemu.log")) });
}

/** Inside another virtual machine /dev/kvm may open and yet run nothing, so the test is whether the kernel gets going. */
async function powerOnFastest(guest: Guest): Promise<Guest> {
  if (guest.accelerator === "tcg") return powerOn(guest, "tcg");
  const tried = await powerOn(guest, "kvm");
  const hasRoot = (): boolean => readLog(guest.name, "console.log").includes("EXT4-fs");
  await until("the kernel", () => hasRoot() || !isAlive(tried.qemu), { timeoutMs: 20_000 }).catch(() => {});
  if (hasRoot()) return tried;
  await cutPower(tried.qemu);
  return powerOn(guest, "tcg");
}

async function boot(stopped: Guest): Promise<Guest> {
  const guest = await powerOnFastest(stopped);
  const { name, qemu } = guest;
  const folder = guestFolder(name);
  const connection = await startDetached(connectionCommand(folder), join(folder, "qemu.log"));
  const answers = (): boolean => existsSync(join(folder, "shell"));
  const settled = (): boolean => answers() || !isAlive(qemu) || !isAlive(connection);
  await until("the guest", settled, { timeoutMs: 900_000 }).catch(() => {});
  if (!answers()) {
    await cutPower(qemu);
    const logs = ["console.log", "qemu.log"].map((file) => tail(readLog(name, file), 15));
    throw new Failure(`the guest "${name}" did not start:\n${logs.join("\n")}`);
  }
  await run(shellCommand(folder, ["sh", "-ec", setUpScript()]));
  return saveGuest({ ...guest, connection });
}

async function createGuest(name: string): Promise<Guest> {
  await ensureSystemPrograms({ ...qemuPrograms, ...shellPrograms });
  const image = await ensureGuestImage();
  const folder = guestFolder(name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await run(["qemu-img", "create", "-f", "qcow2", "-F", "raw", "-b", image.disk, join(folder, "disk")]);
  return saveGuest({ name, image, accelerator: "kvm" });
}

export async function runningGuest(name: string): Promise<Guest> {
  const guest = loadGuest(name) ?? (await createGuest(name));
  if (isAlive(guest.qemu) && isAlive(guest.connection)) return guest;
  // One that has hung up is on its way down. One that never answered is what an interrupted start left.
  if (guest.connection) await untilPoweredOff(guest);
  else await cutPower(guest.qemu);
  return step(`Starting the guest "${name}"`, () => boot(guest));
}

async function untilPoweredOff({ name, qemu }: Guest): Promise<void> {
  await until(`the guest "${name}" to power off`, () => !isAlive(qemu), { timeoutMs: 900_000 });
}

/** Runs a command in the guest's view of the checkout, and returns its exit code. Starts the guest if it is off. */
export async function runInGuest(name: string, command: readonly string[]): Promise<number> {
  const { accelerator } = await runningGuest(name);
  const environment = [
    "PATH=/opt/dev:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin",
    `KUBELET_TS_CACHE=${cachePath()}`,
    `KUBELET_TS_CLUSTER=${name}`,
    "NODE_COMPILE_CACHE=/var/cache/node",
    `${slownessVariable}=${accelerator === "kvm" ? 1 : emulatedSlowness}`,
  ];
  // The guest keeps what it has read of the shared folders, so it must forget that to see the host's changes.
  const afresh = ["sh", "-c", 'echo 2 >/proc/sys/vm/drop_caches; exec "$@"', "dev"];
  const whole = [...afresh, "env", `--chdir=${repositoryRoot}`, ...environment, ...command];
  return runAttached(shellCommand(guestFolder(name), whole, process.stdin.isTTY && process.stdout.isTTY));
}

/** Shuts the guest down as its administrator would, and returns once it is off. Its disk stays. */
export async function powerOffGuest(name: string): Promise<void> {
  const guest = loadGuest(name);
  if (!guest || !isAlive(guest.qemu)) return;
  await step(`Powering off the guest "${name}"`, async () => {
    // The connection may end before the command's exit code has come back.
    await capture(shellCommand(guestFolder(name), ["systemctl", "poweroff"]));
    await untilPoweredOff(guest);
  });
}

/** The connection ends with QEMU. */
export function removeGuest(name: string): void {
  const qemu = loadGuest(name)?.qemu;
  if (isAlive(qemu)) sendSignal(qemu.pid, "SIGKILL");
  rmSync(guestFolder(name), { recursive: true, force: true });
}

/** If `work` has to create the guest, that guest is removed at the end, or when the user interrupts. */
export async function withPassingGuest<T>(name: string, work: () => Promise<T>): Promise<T> {
  if (loadGuest(name)) return work();
  const stopListening = onInterrupt(() => removeGuest(name));
  try {
    return await work();
  } finally {
    stopListening();
    removeGuest(name);
  }
}
