import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { capture, currentCluster, run, type Outcome } from "@kubelet-ts/dev/cluster";
import { archivePath, repositoryRoot } from "@kubelet-ts/dev/packaging";
import { nodeFolder } from "./host.ts";

/** Runs the commands under a heading of docs/install.md, in a folder that holds the two packages. */
export function followSection(heading: string): Promise<Outcome> {
  const sections = readFileSync(join(repositoryRoot, "docs/install.md"), "utf8").split(/^## /m);
  const commands = /```sh\n([^]*?)```/.exec(sections.find((text) => text.startsWith(`${heading}\n`)) ?? "")?.[1];
  if (!commands) throw new Error(`docs/install.md has no commands under "${heading}"`);
  const cwd = nodeFolder();
  for (const path of [archivePath("deb"), archivePath("tarball")]) symlinkSync(path, join(cwd, basename(path)));
  return capture(["sh", "-ec", `sudo() { "$@"; }\n${commands}`], { cwd });
}

const goPackage = {
  "DEBIAN/control": "Package: kubelet\nVersion: 1.34.3\nArchitecture: all\nMaintainer: none\nDescription: Go kubelet\n",
  "usr/lib/systemd/system/kubelet.service": "[Service]\nExecStart=/usr/bin/kubelet\nRestart=always\nRestartSec=10\n",
  "usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf": `[Service]
Environment="KUBELET_KUBECONFIG_ARGS=--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf"
Environment="KUBELET_CONFIG_ARGS=--config=/var/lib/kubelet/config.yaml"
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
`,
  "etc/default/kubelet": "KUBELET_EXTRA_ARGS=--max-pods=77\n",
};

/** Installs and starts the Go kubelet as a package that has the paths of Kubernetes' own kubelet and kubeadm packages. */
export async function installGoKubelet(): Promise<void> {
  const root = join(nodeFolder(), "kubelet");
  for (const [path, text] of Object.entries(goPackage)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  mkdirSync(join(root, "usr/bin"));
  symlinkSync(currentCluster().programs.goKubelet, join(root, "usr/bin/kubelet"));
  await run(["dpkg-deb", "--build", "-Znone", root]);
  await run(["dpkg", "--install", `${root}.deb`]);
  await run(["systemctl", "daemon-reload"]);
  await run(["systemctl", "start", "kubelet"]);
}
