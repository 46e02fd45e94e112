import { facts } from "@kubelet-ts/dev/cluster";
import type { V1Container, V1LifecycleHandler, V1Pod, V1PodSpec, V1Probe } from "@kubernetes/client-node";
import { conditionOf, isFinished, statusOf, waitsFor } from "../harness/pods.ts";
import { confined, environment, inEveryRole, inspector, job, seccompProfile, seLinuxOptions } from "./containers.ts";
import { claimVolume, NODE_FOLDER, partMounts, volumes, wholeMounts } from "./volumes.ts";

export interface Specimen {
  /** Its ephemeral containers are added once the others run. */
  readonly spec: V1PodSpec;
  /** The state in which it is examined. By default it is Ready. */
  readonly settled?: (pod: V1Pod) => boolean;
  /** Probes that being Ready does not prove to have run. The pod stays until they have. */
  readonly awaitedProbes?: readonly string[];
  /** New resources for `main`, which are asked for once it has been examined. */
  readonly resize?: V1Container["resources"];
}

export const HTTP_PORT = 18080;
export const GRPC_PORT = 18081;
export const PRIVATE_IMAGE = `${facts.privateRegistry.host}/private/corpus:1`;
export const NAMED_USER_IMAGE = "corpus:nobody";
/** Of the cluster-wide objects: a RuntimeClass and a PersistentVolume. */
export const SHARED_NAME = "corpus";
export const overhead = { cpu: "10m", memory: "8Mi" };

const sized = (cpu: string, memory: string): Record<string, string> => ({ cpu, memory });
const burstable = { requests: sized("15m", "20Mi"), limits: { ...sized("1500m", "100M"), "ephemeral-storage": "1G" } };
const fixed = (size: Record<string, string>): V1Container["resources"] => ({ requests: size, limits: size });

/** A pod on the node's network, in which every probe and every hook is of one kind. */
function handled(
  kind: string,
  action: (use: string) => V1Probe,
  hook: (use: string) => V1LifecycleHandler | undefined,
): Specimen {
  const timing = { initialDelaySeconds: 1, periodSeconds: 5, timeoutSeconds: 50, successThreshold: 1 };
  const probe = (use: string): V1Probe => ({ ...action(use), ...timing, failureThreshold: 9 });
  const fields = (name: string): Partial<V1Container> => ({
    startupProbe: { ...probe(`${name}-startup`), terminationGracePeriodSeconds: 7 },
    livenessProbe: { ...probe(`${name}-liveness`), terminationGracePeriodSeconds: 7 },
    readinessProbe: probe(`${name}-readiness`),
    lifecycle: { postStart: hook(`${name}-post-start`), preStop: hook(`${name}-pre-stop`) },
  });
  const initContainers = [inspector("sidecar", { restartPolicy: "Always", ...fields(`${kind}-sidecar`) })];
  return {
    spec: { hostNetwork: true, initContainers, containers: [inspector("main", fields(`${kind}-main`))] },
    // A bare connection does not say whose it is.
    awaitedProbes: kind === "tcp" ? [] : [`${kind}-sidecar-liveness`, `${kind}-main-liveness`],
  };
}

const exec = (use: string): V1Probe => ({ exec: { command: ["true", use, "<&>"] } });
const tcp = (): V1Probe => ({ tcpSocket: { host: facts.nodeIp, port: HTTP_PORT } });
const httpGet = (use: string): V1Probe => ({
  httpGet: {
    scheme: "HTTP",
    host: facts.nodeIp,
    port: HTTP_PORT,
    path: `/${use}?a=b`,
    httpHeaders: [{ name: "X-Use", value: use }],
  },
});

const ports = (base: number): V1Container["ports"] => [
  { name: `web-${base}`, containerPort: base, hostPort: base, hostIP: facts.nodeIp, protocol: "TCP" },
  { containerPort: base, hostPort: base, protocol: "UDP" },
  { containerPort: base + 1 },
];

const resizePolicy = [{ resourceName: "cpu", restartPolicy: "NotRequired" }];
const missingProfile = { appArmorProfile: { type: "Localhost", localhostProfile: "corpus-absent" } };

/** Between them, these set every field that the kubelet honours. The walk over the Pod schema checks that. */
export const corpus: Readonly<Record<string, Specimen>> = {
  environment: {
    spec: {
      ...inEveryRole(environment, { resources: burstable }),
      enableServiceLinks: true,
      serviceAccountName: "corpus",
      automountServiceAccountToken: true,
    },
  },
  volumes: {
    spec: {
      ...inEveryRole(
        { env: [{ name: "PART", value: "part" }], volumeMounts: wholeMounts },
        { volumeMounts: [...wholeMounts, ...partMounts] },
      ),
      volumes,
    },
  },
  "owned-volumes": {
    spec: {
      securityContext: { runAsUser: 1000, fsGroup: 2000, fsGroupChangePolicy: "OnRootMismatch" },
      containers: [
        inspector("main", {
          env: [{ name: "PART", value: "part" }],
          resources: burstable,
          volumeMounts: [...wholeMounts, ...partMounts, { name: "claim", mountPath: "/v/claim" }],
        }),
      ],
      volumes: [...volumes, claimVolume],
    },
  },
  confined: {
    spec: {
      ...inEveryRole({ securityContext: confined }),
      securityContext: { runAsUser: 1, supplementalGroups: [7, 8], supplementalGroupsPolicy: "Merge" },
    },
  },
  "pod-security": {
    spec: {
      containers: [
        inspector("main"),
        inspector("second", { securityContext: { seccompProfile: { type: "RuntimeDefault" } } }),
      ],
      ephemeralContainers: [
        { ...inspector("no-profile", { securityContext: missingProfile }), targetContainerName: "main" },
      ],
      shareProcessNamespace: true,
      securityContext: {
        runAsUser: 1000,
        runAsGroup: 3000,
        runAsNonRoot: true,
        appArmorProfile: { type: "Unconfined" },
        seLinuxOptions,
        seccompProfile,
        sysctls: [
          { name: "kernel.shm_rmid_forced", value: "1" },
          { name: "net/ipv4/ip_local_port_range", value: "20000 30000" },
        ],
      },
    },
  },
  host: {
    spec: {
      hostNetwork: true,
      hostPID: true,
      hostIPC: true,
      dnsPolicy: "ClusterFirstWithHostNet",
      hostAliases: [{ ip: "192.0.2.1", hostnames: ["one"] }],
      priorityClassName: "system-node-critical",
      priority: 2_000_001_000,
      containers: [
        inspector("main", {
          securityContext: { privileged: true },
          ports: [{ containerPort: 18090 }],
          volumeMounts: [{ name: "shared", mountPath: "/v/shared", mountPropagation: "Bidirectional" }],
        }),
      ],
      volumes: [{ name: "shared", hostPath: { path: `${NODE_FOLDER}/shared`, type: "Directory" } }],
    },
  },
  "user-namespace": {
    spec: {
      hostUsers: false,
      dnsPolicy: "Default",
      containers: [inspector("main", { securityContext: { procMount: "Unmasked" } })],
    },
  },
  network: {
    spec: {
      hostname: "name",
      subdomain: "sub",
      setHostnameAsFQDN: true,
      hostAliases: [
        { ip: "192.0.2.1", hostnames: ["one", "two.example"] },
        { ip: "2001:db8::1", hostnames: ["six"] },
      ],
      dnsPolicy: "ClusterFirst",
      dnsConfig: {
        nameservers: ["192.0.2.53"],
        searches: ["example"],
        options: [{ name: "ndots", value: "2" }, { name: "edns0" }],
      },
      enableServiceLinks: false,
      automountServiceAccountToken: false,
      initContainers: [inspector("sidecar", { restartPolicy: "Always", ports: ports(18100) })],
      containers: [inspector("main", { ports: ports(18110) })],
    },
  },
  resized: {
    spec: {
      runtimeClassName: SHARED_NAME,
      overhead,
      initContainers: [
        inspector("sidecar", { restartPolicy: "Always", resizePolicy, resources: fixed(sized("200m", "32Mi")) }),
      ],
      containers: [inspector("main", { resizePolicy, resources: fixed(sized("200m", "32Mi")) })],
    },
    resize: fixed(sized("250m", "48Mi")),
  },
  "pod-resources": {
    spec: {
      resources: { requests: sized("50m", "400Mi"), limits: sized("1", "500Mi") },
      containers: [
        inspector("main", { env: environment.env?.filter(({ valueFrom }) => valueFrom?.resourceFieldRef) }),
        inspector("second", { resources: { requests: sized("15m", "20Mi") } }),
      ],
    },
  },
  placed: {
    spec: {
      nodeName: facts.nodeName,
      os: { name: "linux" },
      nodeSelector: { "kubernetes.io/os": "linux" },
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: {
            nodeSelectorTerms: [
              {
                matchExpressions: [{ key: "kubernetes.io/os", operator: "NotIn", values: ["windows"] }],
                matchFields: [{ key: "metadata.name", operator: "In", values: [facts.nodeName] }],
              },
            ],
          },
        },
      },
      tolerations: [{ key: "corpus", operator: "Equal", value: "yes", effect: "NoExecute" }],
      activeDeadlineSeconds: 3600,
      terminationGracePeriodSeconds: 1200,
      readinessGates: [{ conditionType: "example.com/never" }],
      imagePullSecrets: [{ name: "registry" }],
      containers: [inspector("main", { image: PRIVATE_IMAGE, imagePullPolicy: "Always" })],
    },
    settled: (pod) => conditionOf(pod, "ContainersReady")?.status === "True",
  },
  "exec-handlers": handled("exec", exec, exec),
  "http-handlers": handled("http", httpGet, httpGet),
  "tcp-handlers": handled("tcp", tcp, () => ({ sleep: { seconds: 1 } })),
  "grpc-handlers": handled(
    "grpc",
    (service) => ({ grpc: { port: GRPC_PORT, service } }),
    () => undefined,
  ),
  succeeded: {
    spec: {
      restartPolicy: "Never",
      dnsPolicy: "None",
      dnsConfig: { nameservers: ["192.0.2.53"] },
      initContainers: [job("init", "echo prepared >/dev/termination-log")],
      containers: [job("main", "echo done >/dev/termination-log", { image: NAMED_USER_IMAGE })],
    },
    settled: isFinished,
  },
  failed: {
    spec: {
      restartPolicy: "Never",
      containers: [
        inspector("main", {
          command: ["sh", "-c", "echo why; exit 3"],
          terminationMessagePolicy: "FallbackToLogsOnError",
        }),
        inspector("unstartable", { command: ["/absent"] }),
      ],
    },
    settled: isFinished,
  },
  "failed-init": {
    spec: { restartPolicy: "Never", initContainers: [job("init", "exit 4")], containers: [inspector("main")] },
    settled: isFinished,
  },
  stuck: {
    spec: {
      containers: [
        inspector("main", { envFrom: [{ secretRef: { name: "absent" } }] }),
        inspector("root", { securityContext: { runAsNonRoot: true } }),
        inspector("no-image", { image: "corpus:absent", imagePullPolicy: "Never" }),
        inspector("bad-name", { image: "UPPER:1" }),
      ],
    },
    settled: (pod) =>
      ["main", "root", "no-image", "bad-name"].every((name) => statusOf(pod, name)?.state?.waiting?.message),
  },
  // It is rejected where the kernel has no AppArmor, and elsewhere the runtime misses the profile.
  apparmor: {
    spec: {
      securityContext: missingProfile,
      initContainers: [inspector("init", { securityContext: missingProfile })],
      containers: [inspector("main", { securityContext: missingProfile })],
    },
    settled: (pod) => isFinished(pod) || waitsFor("CreateContainerError", "init")(pod),
  },
};
