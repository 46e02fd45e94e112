import { join } from "node:path";
import type { Argv } from "../processes.ts";
import { shellPort, type GuestImage } from "./image.ts";

export type Accelerator = "kvm" | "tcg";

/** A folder of the host that the guest mounts. */
export interface Share {
  readonly source: string;
  readonly target: string;
  readonly writable: boolean;
}

export interface Machine {
  /** Holds its `disk`, its `console.log` and the socket of its `port`. */
  readonly folder: string;
  readonly image: GuestImage;
  readonly accelerator: Accelerator;
  readonly shares: readonly Share[];
}

// Emulated AVX is slower than the code that programs run without it.
const board =
  process.arch === "x64"
    ? {
        program: "qemu-system-x86_64",
        debian: "qemu-system-x86",
        type: "q35,sata=off",
        cpu: "Westmere",
        console: "ttyS0",
      }
    : { program: "qemu-system-aarch64", debian: "qemu-system-arm", type: "virt", cpu: "max", console: "ttyAMA0" };

/** An emulator translates code once for each address that it runs at, so random addresses slow every start. */
const quicker = ["norandmaps", "mitigations=off", "tsc=reliable"];

export const qemuPrograms: Readonly<Record<string, string>> = {
  [board.program]: board.debian,
  "qemu-img": "qemu-utils",
};

export const shareTag = (index: number): string => `share${index}`;

/** A comma would end the value. */
const escaped = (path: string): string => path.replaceAll(",", ",,");

/** A machine with two NUMA nodes, of two CPUs and 2 GiB each, and no network card. Rebooting it ends QEMU. */
export function qemuCommand({ folder, image, accelerator, shares }: Machine): Argv {
  const own = (file: string): string => escaped(join(folder, file));
  const kernelOptions = ["root=/dev/vda", "rw", `console=${board.console}`, "panic=-1", ...quicker];
  return [
    board.program,
    ...["-nodefaults", "-no-reboot", "-display", "none", "-machine", board.type],
    ...["-accel", accelerator, "-cpu", accelerator === "kvm" ? "host" : board.cpu],
    ...["-m", "4G", "-smp", "4,sockets=2,cores=2"],
    ...[0, 1].flatMap((node) => [
      ...["-object", `memory-backend-ram,id=ram${node},size=2G`],
      ...["-numa", `node,memdev=ram${node},cpus=${2 * node}-${2 * node + 1}`],
    ]),
    ...["-kernel", image.kernel, "-initrd", image.initrd, "-append", kernelOptions.join(" ")],
    ...["-drive", `file=${own("disk")},if=virtio,cache=unsafe`],
    ...["-serial", `file:${join(folder, "console.log")}`, "-device", "virtio-rng", "-device", "virtio-serial"],
    ...["-chardev", `socket,id=port,path=${own("port")},server=on,wait=off`],
    ...["-device", `virtserialport,chardev=port,name=${shellPort}`],
    ...shares.flatMap(({ source, writable }, index) => [
      "-virtfs",
      `local,path=${escaped(source)},mount_tag=${shareTag(index)},security_model=none,multidevs=remap` +
        (writable ? "" : ",readonly=on"),
    ]),
  ];
}
