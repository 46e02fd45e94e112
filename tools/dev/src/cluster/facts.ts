/** Names, addresses and paths as seen from inside a cluster. Each has its own namespaces, so all use the same ones. */
export const facts = {
  nodeName: "dev",
  nodeIp: "10.200.0.1",
  podCidr: "10.201.0.0/22",
  dashboardPort: 4194,
  runtimeEndpoint: "unix:///run/containerd/containerd.sock",
  adminKubeconfig: "/etc/kubernetes/admin.conf",
  kubeletKubeconfig: "/etc/kubernetes/kubelet.conf",
  kubeletConfig: "/var/lib/kubelet/config.yaml",
  manifests: "/etc/kubernetes/manifests",
  pki: "/etc/kubernetes/pki",
  cniConfig: "/etc/cni/net.d/10-dev.conflist",
  /** The tags `2` and `latest` exist too. Each holds its tag in /etc/tag, and a page for httpd in /www. */
  image: "busybox:1",
  pauseImage: "registry.k8s.io/pause:dev",
  /** Stands in for docker.io and registry.k8s.io. */
  registry: "127.0.0.1:5000",
  privateRegistry: {
    host: "127.0.0.1:5001",
    username: "dev",
    password: "correct-horse",
    image: "127.0.0.1:5001/private/busybox:1",
  },
} as const;
