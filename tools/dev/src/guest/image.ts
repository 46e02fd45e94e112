import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeConfig } from "../cluster/files.ts";
import { run } from "../processes.ts";
import { cached } from "../toolchain/cache.ts";
import { detectDebian, ensureSystemPrograms, findMirror } from "../toolchain/debian.ts";

export interface GuestImage {
  readonly kernel: string;
  readonly initrd: string;
  /** Never written to: each guest lays a disk of its own over it. */
  readonly disk: string;
}

/** A file that only a guest has. */
const guestMarker = "/etc/kubelet-ts-guest";

export function isGuest(): boolean {
  return existsSync(guestMarker);
}

/** The serial port on which the guest's SSH server listens. */
export const shellPort = "shell";

const suite = "trixie";

const packages = [
  // The cloud kernel lacks 9p, through which the guest sees the checkout.
  `linux-image-${process.arch === "x64" ? "amd64" : process.arch}`,
  ...["systemd-sysv", "udev", "dbus", "apparmor", "openssh-server", "nfs-kernel-server"],
  ...["iproute2", "iptables", "procps", "curl", "ca-certificates", "libatomic1", "e2fsprogs"],
];

const portDevice = `dev-virtio\\x2dports-${shellPort}.device`;

/** In place before any package is installed. */
const files = {
  [guestMarker]: "",
  "/etc/initramfs-tools/conf.d/guest": "MODULES=list\nRESUME=none\n",
  "/etc/modules-load.d/guest.conf": "overlay\nbr_netfilter\n",
  "/etc/udev/rules.d/99-shell.rules": `SUBSYSTEM=="virtio-ports", TAG+="systemd"\n`,
  // The only way in is a socket on the host that only root can open, so there is no password.
  "/etc/ssh/guest.conf":
    "PermitRootLogin yes\nPermitEmptyPasswords yes\nLoginGraceTime 0\nMaxSessions 100\nGatewayPorts yes\n",
  "/etc/systemd/system/shell.service": `[Unit]
Description=SSH server on a serial port
Requires=${portDevice}
After=${portDevice} systemd-logind.service

[Service]
ExecStart=/usr/sbin/sshd -i -f /etc/ssh/guest.conf
RuntimeDirectory=sshd
StandardInput=file:/dev/virtio-ports/${shellPort}
StandardOutput=file:/dev/virtio-ports/${shellPort}
StandardError=journal

[Install]
WantedBy=multi-user.target
`,
};

const finishingTouches = [
  "passwd --delete root",
  "echo guest >/etc/hostname",
  "systemctl enable shell.service",
  "systemctl disable ssh.service nfs-server.service nfs-blkmap.service nfs-client.target rpcbind.service",
  // Loading the profiles of programs that the guest lacks would take most of its start. AppArmor itself stays on.
  "systemctl mask apparmor.service apt-daily.timer apt-daily-upgrade.timer e2scrub_all.timer e2scrub_reap.service",
  "systemctl mask getty.target",
  "printf '%s\\n' virtio_pci virtio_blk ext4 >>/etc/initramfs-tools/modules",
  "update-initramfs -u",
];

async function buildImage(folder: string): Promise<void> {
  await ensureSystemPrograms({ mmdebstrap: "mmdebstrap", "mkfs.ext4": "e2fsprogs" });
  const [root, seed] = [join(folder, "root"), join(folder, "seed")];
  for (const [path, text] of Object.entries(files)) writeConfig(join(seed, path), text);
  const debian = detectDebian();
  const mmdebstrap = [
    "--variant=apt",
    `--include=${packages.join(",")}`,
    `--setup-hook=sync-in seed /`,
    ...finishingTouches.map((command) => `--customize-hook=chroot "$1" sh -ec "${command}"`),
    ...[suite, root, ...(debian ? [await findMirror(debian)] : [])],
  ];
  // Its mounts end with the namespace, so that clearing away an interrupted build cannot reach the host's /dev.
  await run(["unshare", "--mount", "mmdebstrap", ...mmdebstrap], { cwd: folder });
  await copyFile(join(root, "vmlinuz"), join(folder, "kernel"));
  await copyFile(join(root, "initrd.img"), join(folder, "initrd"));
  await run(["mkfs.ext4", "-q", "-d", root, join(folder, "disk"), "16G"]);
  for (const path of [root, seed]) await rm(path, { recursive: true });
}

/** Builds a Debian system with systemd, once for each version of the recipe above. */
export async function ensureGuestImage(): Promise<GuestImage> {
  const recipe = createHash("sha256").update(JSON.stringify([packages, files, finishingTouches]));
  const folder = await cached(`guest-${suite}-${recipe.digest("hex").slice(0, 8)}`, "Debian", buildImage);
  return { kernel: join(folder, "kernel"), initrd: join(folder, "initrd"), disk: join(folder, "disk") };
}
