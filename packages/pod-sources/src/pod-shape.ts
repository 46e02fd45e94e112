import { isDnsSubdomain, isQualifiedName } from "@kubelet-ts/kube-model";
import {
  apiReference,
  dnsLabel,
  dnsSubdomain,
  gated,
  ip,
  isSafeUid,
  labels,
  qualifiedName,
  resourceList,
  resources,
  seconds,
  SECURITY_FIELDS,
  texts,
} from "./common-shapes.ts";
import { container, initContainer } from "./container-shape.ts";
import {
  bool,
  dropped,
  forbidden,
  ignored,
  int,
  listOf,
  mapOf,
  object,
  oneOf,
  opaque,
  orElse,
  required,
  text,
  textWhere,
} from "./shape.ts";
import { volume } from "./volume-shape.ts";

const setByServer = ignored("only an API server acts on it");

const metadata = object({
  name: required(dnsSubdomain),
  namespace: orElse(dnsLabel, "default"),
  uid: textWhere("up to 63 letters, digits and inner dashes", isSafeUid),
  labels,
  annotations: mapOf(
    textWhere("a name such as note or example.com/note", (key) => isQualifiedName(key.toLowerCase())),
    text,
  ),
  creationTimestamp: dropped,
  generation: dropped,
  managedFields: dropped,
  resourceVersion: dropped,
  selfLink: dropped,
  deletionGracePeriodSeconds: setByServer,
  deletionTimestamp: setByServer,
  finalizers: setByServer,
  generateName: setByServer,
  ownerReferences: setByServer,
});

const requirements = listOf(
  object({
    key: required(qualifiedName),
    operator: required(oneOf("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")),
    values: texts,
  }),
);
const selectorTerm = object({ matchExpressions: requirements, matchFields: requirements });

const affinity = object({
  nodeAffinity: object({
    requiredDuringSchedulingIgnoredDuringExecution: object({ nodeSelectorTerms: required(listOf(selectorTerm)) }),
    preferredDuringSchedulingIgnoredDuringExecution: listOf(opaque),
  }),
  podAffinity: opaque,
  podAntiAffinity: opaque,
});

const toleration = object({
  key: qualifiedName,
  operator: oneOf("Equal", "Exists"),
  value: text,
  effect: oneOf("NoSchedule", "PreferNoSchedule", "NoExecute"),
  tolerationSeconds: int(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER),
});

const sysctlName = textWhere("a name such as net.core.somaxconn", (name) =>
  /^[a-z\d][\w-]*(?:[./][a-z\d][\w-]*)*$/.test(name),
);

const securityContext = object({
  ...SECURITY_FIELDS,
  fsGroup: int(),
  fsGroupChangePolicy: oneOf("Always", "OnRootMismatch"),
  supplementalGroups: listOf(int()),
  supplementalGroupsPolicy: oneOf("Merge", "Strict"),
  seLinuxChangePolicy: oneOf("Recursive", "MountOption"),
  sysctls: listOf(object({ name: required(sysctlName), value: orElse(text, "") })),
});

// These end up as words in resolv.conf.
const word = textWhere("one word", (value) => !/\s/.test(value));
const searchDomain = textWhere(
  "a domain",
  (name) => name === "." || isDnsSubdomain(name.replace(/\.$/, "").replaceAll("_", "a")),
);

export const specShape = object({
  containers: required(listOf(container)),
  initContainers: listOf(initContainer),
  ephemeralContainers: forbidden("cannot be part of a manifest"),
  volumes: listOf(volume),
  restartPolicy: orElse(oneOf("Always", "OnFailure", "Never"), "Always"),
  terminationGracePeriodSeconds: orElse(seconds, 30),
  activeDeadlineSeconds: int(1),
  readinessGates: listOf(object({ conditionType: required(qualifiedName) })),
  resources,
  overhead: resourceList,
  runtimeClassName: dnsSubdomain,
  os: object({ name: required(oneOf("linux", "windows")) }),

  hostNetwork: bool,
  hostPID: bool,
  hostIPC: bool,
  hostUsers: bool,
  shareProcessNamespace: bool,
  securityContext: orElse(securityContext, {}),

  hostname: dnsLabel,
  subdomain: dnsLabel,
  setHostnameAsFQDN: bool,
  hostnameOverride: gated("HostnameOverride"),
  hostAliases: listOf(object({ ip: required(ip), hostnames: listOf(dnsSubdomain) })),
  dnsPolicy: orElse(oneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"), "ClusterFirst"),
  dnsConfig: object({
    nameservers: listOf(ip),
    searches: listOf(searchDomain),
    options: listOf(object({ name: required(word), value: word })),
  }),
  enableServiceLinks: orElse(bool, true),

  nodeName: text,
  nodeSelector: labels,
  affinity,
  tolerations: listOf(toleration),
  priority: int(-(2 ** 31)),
  priorityClassName: dnsSubdomain,
  preemptionPolicy: oneOf("PreemptLowerPriority", "Never"),
  schedulerName: orElse(text, "default-scheduler"),
  schedulingGates: forbidden("is not allowed: a static pod is never scheduled"),
  topologySpreadConstraints: listOf(opaque),

  automountServiceAccountToken: bool,
  serviceAccount: apiReference,
  serviceAccountName: apiReference,
  imagePullSecrets: apiReference,
  resourceClaims: apiReference,
});

/** Every field of a Pod, with the checks and defaults that need no other field. */
export const podShape = object({
  apiVersion: required(oneOf("v1")),
  kind: required(oneOf("Pod")),
  metadata: required(metadata),
  spec: required(specShape),
  status: dropped,
});
