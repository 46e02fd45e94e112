import { isIP } from "node:net";
import { isLabelValue, isQualifiedName, tryParseQuantity, type Taint } from "@kubelet-ts/kube-model";
import { isRecord } from "@kubelet-ts/kube-model/documents";
import {
  commaSeparated,
  int,
  listOf,
  mapOf,
  Mismatch,
  oneOf,
  splitOnce,
  text,
  textWhere,
  type ValueType,
} from "./value-type.ts";

const isAmount = (raw: string): boolean => (tryParseQuantity(raw)?.nanos ?? -1n) >= 0n;
const isPercentage = (raw: string): boolean => /^\d+(?:\.\d+)?%$/.test(raw) && Number.parseFloat(raw) <= 100;

export const port = int(0, 65_535);
export const ip = textWhere("ip", "an IPv4 or IPv6 address", (raw) => isIP(raw) !== 0);
export const quantity = textWhere("quantity", 'a quantity written as text, such as 100m, "2" or 512Mi', isAmount);

export const nodeIps = textWhere("ip[,ip]", "one IP address, or one of each family with a comma between", (raw) => {
  const families = commaSeparated(raw).map(isIP);
  return !families.includes(0) && new Set(families).size === families.length;
});

export const cidrs = textWhere("cidr[,cidr]", "address ranges such as 10.244.0.0/24", (raw) =>
  commaSeparated(raw).every((cidr) => {
    const [address, bits = ""] = splitOnce(cidr, "/");
    return isIP(address) !== 0 && /^\d+$/.test(bits) && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
  }),
);

export const endpoint = textWhere("endpoint", "a socket such as unix:///run/containerd/containerd.sock", (raw) =>
  /^(?:unix:\/\/)?\/[^\0]+$/.test(raw),
);

/** It may hold a password or a token. */
export const url: ValueType<string> = {
  ...textWhere("url", "an http or https URL", (raw) => /^https?:\/\//i.test(raw) && URL.canParse(raw)),
  isSecret: true,
};

export const headers: ValueType<Readonly<Record<string, readonly string[]>>> = {
  ...mapOf(
    textWhere("name", "a header name", (raw) => /^[\w!#$%&'*+.^`|~-]+$/.test(raw)),
    listOf(textWhere("value", "one line of text", (raw) => /^[\t -~\u0080-\u00ff]*$/.test(raw))),
    ":",
  ),
  name: "name:value,...",
  isSecret: true,
};

export const reservation = mapOf(oneOf("cpu", "memory", "ephemeral-storage", "pid"), quantity);

export const evictionSignal = oneOf(
  "memory.available",
  "allocatableMemory.available",
  "nodefs.available",
  "nodefs.inodesFree",
  "imagefs.available",
  "imagefs.inodesFree",
  "containerfs.available",
  "containerfs.inodesFree",
  "pid.available",
);

export const threshold = textWhere(
  "amount",
  'a quantity or a percentage written as text, such as 100Mi, "500" or 10%',
  (raw) => isAmount(raw) || isPercentage(raw),
);

const NODE_LABEL_NAMESPACE = /(?:^|\.)(?:kubelet|node)\.kubernetes\.io\//;
const RESERVED_LABEL_NAMESPACE = /(?:^|\.)(?:kubernetes|k8s)\.io\//;
const WELL_KNOWN_NODE_LABELS = [
  "kubernetes.io/hostname",
  "kubernetes.io/os",
  "kubernetes.io/arch",
  "beta.kubernetes.io/os",
  "beta.kubernetes.io/arch",
  "beta.kubernetes.io/instance-type",
  "topology.kubernetes.io/zone",
  "topology.kubernetes.io/region",
  "failure-domain.beta.kubernetes.io/zone",
  "failure-domain.beta.kubernetes.io/region",
];

/** The API server lets a node give itself only these, so any other would make its registration fail. */
function isOwnLabel(key: string): boolean {
  return !RESERVED_LABEL_NAMESPACE.test(key) || NODE_LABEL_NAMESPACE.test(key) || WELL_KNOWN_NODE_LABELS.includes(key);
}

export const nodeLabels = mapOf(
  textWhere(
    "key",
    "a label key; within kubernetes.io and k8s.io, only a well-known node label or one under node.kubernetes.io or kubelet.kubernetes.io",
    (key) => isQualifiedName(key) && isOwnLabel(key),
  ),
  textWhere("value", "up to 63 letters, digits, '-', '_' and '.'", isLabelValue),
);

const taintEffect = oneOf("NoSchedule", "PreferNoSchedule", "NoExecute");

export const taint: ValueType<Taint> = {
  name: "key[=value]:effect",
  decode(raw) {
    if (!isRecord(raw)) return new Mismatch(raw, "a taint with a key and an effect");
    const { key } = raw;
    const value = raw.value ?? "";
    if (typeof key !== "string" || !isQualifiedName(key)) return new Mismatch(key, "a key such as example.com/gpu");
    if (typeof value !== "string" || !isLabelValue(value)) return new Mismatch(value, "what a label's value may be");
    const effect = taintEffect.decode(raw.effect);
    if (effect instanceof Mismatch) return effect;
    return value === "" ? { key, effect } : { key, value, effect };
  },
  fromFlag(flag) {
    const [label, effect] = splitOnce(flag, ":");
    const [key, value] = splitOnce(label, "=");
    return effect === undefined ? flag : { key, value, effect };
  },
};

export const sysctlPattern = textWhere(
  "pattern",
  "a namespaced sysctl or a prefix of some, such as net.core.somaxconn or kernel.msg*",
  (raw) => /^(?:kernel[./](?:shm|msg|sem)|fs[./]mqueue[./]|net[./])[\w./-]*\*?$/.test(raw),
);

export const cipherSuite = textWhere("name", "a suite such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", (raw) =>
  /^TLS_(?:(?:ECDHE_ECDSA|ECDHE_RSA|RSA)_WITH_)?(?:AES_128_(?:GCM_SHA256|CBC_SHA|CBC_SHA256)|AES_256_(?:GCM_SHA384|CBC_SHA)|CHACHA20_POLY1305(?:_SHA256)?|RC4_128_SHA|3DES_EDE_CBC_SHA)$/.test(
    raw,
  ),
);

export const textMap = mapOf(text, text);

const collector = textWhere("endpoint", "a gRPC address such as localhost:4317 or unix:///run/otel.sock", (raw) =>
  /^(?:(?:dns|unix|unix-abstract):\S+|[^\s/]+)$/.test(raw),
);

export const tracing: ValueType<{ readonly endpoint?: string; readonly samplingRatePerMillion?: number }> = {
  name: "string",
  decode(raw) {
    const allowed = "a map with endpoint and samplingRatePerMillion";
    if (!isRecord(raw)) return new Mismatch(raw, allowed);
    const endpoint = raw.endpoint == null ? undefined : collector.decode(raw.endpoint);
    if (endpoint instanceof Mismatch) return endpoint;
    const rate = raw.samplingRatePerMillion == null ? undefined : int(0, 1_000_000).decode(raw.samplingRatePerMillion);
    return rate instanceof Mismatch ? rate : { endpoint, samplingRatePerMillion: rate };
  },
  fromFlag: (flag) => flag,
};
