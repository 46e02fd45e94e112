import {
  apiReference,
  dnsLabel,
  fieldRef,
  gated,
  imageName,
  innerPath,
  ip,
  pullPolicy,
  resourceFieldRef,
  resources,
  seconds,
  SECURITY_FIELDS,
  texts,
} from "./common-shapes.ts";
import {
  bool,
  countOr,
  forbidden,
  int,
  listOf,
  object,
  oneOf,
  orElse,
  required,
  text,
  textWhere,
  union,
  type Fields,
  type Shape,
} from "./shape.ts";

const portNumber = int(1, 65_535);
const portName = textWhere("a port's name: up to 15 lower-case letters, digits and inner dashes", (name) =>
  /^(?=.{1,15}$)(?=.*[a-z])[a-z\d]+(?:-[a-z\d]+)*$/.test(name),
);
const port: Shape = required({
  read: (value, at, report) => (typeof value === "string" ? portName : portNumber).read(value, at, report),
});
const variableName = textWhere("printable ASCII without '='", (name) => /^[ -<>-~]+$/.test(name));
const headerName = textWhere("letters, digits and dashes", (name) => /^[-A-Za-z\d]+$/.test(name));
const containerPath = textWhere("a path", () => true);

const ACTIONS: Fields = {
  exec: object({ command: required(texts) }),
  httpGet: object({
    path: orElse(text, "/"),
    port,
    host: text,
    scheme: orElse(oneOf("HTTP", "HTTPS"), "HTTP"),
    httpHeaders: listOf(object({ name: required(headerName), value: orElse(text, "") })),
  }),
  tcpSocket: object({ port, host: text }),
};

const hook = union({ ...ACTIONS, sleep: object({ seconds: orElse(seconds, 0) }) });

const probe = union(
  { ...ACTIONS, grpc: object({ port: required(portNumber), service: orElse(text, "") }) },
  {
    initialDelaySeconds: int(),
    timeoutSeconds: countOr(1),
    periodSeconds: countOr(10),
    successThreshold: countOr(1),
    failureThreshold: countOr(3),
    terminationGracePeriodSeconds: int(1),
  },
);

const valueFrom = union({
  fieldRef: fieldRef(
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
  ),
  resourceFieldRef: resourceFieldRef(dnsLabel),
  configMapKeyRef: apiReference,
  secretKeyRef: apiReference,
  fileKeyRef: forbidden("needs the feature gate EnvFiles, which is off"),
});

const CONTAINER_FIELDS: Fields = {
  name: required(dnsLabel),
  image: required(imageName),
  imagePullPolicy: pullPolicy,
  command: texts,
  args: texts,
  workingDir: containerPath,
  ports: listOf(
    object({
      name: portName,
      hostPort: int(0, 65_535),
      containerPort: required(portNumber),
      protocol: orElse(oneOf("TCP", "UDP", "SCTP"), "TCP"),
      hostIP: ip,
    }),
  ),
  envFrom: apiReference,
  env: listOf(union({ value: text, valueFrom }, { name: required(variableName) }, {})),
  resources: orElse(resources, {}),
  resizePolicy: listOf(
    object({
      resourceName: required(oneOf("cpu", "memory")),
      restartPolicy: required(oneOf("NotRequired", "RestartContainer")),
    }),
  ),
  restartPolicy: forbidden("is only for init containers"),
  restartPolicyRules: gated("ContainerRestartRules"),
  volumeMounts: listOf(
    union(
      { subPath: innerPath, subPathExpr: innerPath },
      {
        name: required(dnsLabel),
        mountPath: required(containerPath),
        readOnly: bool,
        recursiveReadOnly: oneOf("Disabled", "IfPossible", "Enabled"),
        mountPropagation: oneOf("None", "HostToContainer", "Bidirectional"),
      },
      {},
    ),
  ),
  volumeDevices: apiReference,
  livenessProbe: probe,
  readinessProbe: probe,
  startupProbe: probe,
  lifecycle: object({ postStart: hook, preStop: hook, stopSignal: gated("ContainerStopSignals") }),
  terminationMessagePath: orElse(containerPath, "/dev/termination-log"),
  terminationMessagePolicy: orElse(oneOf("File", "FallbackToLogsOnError"), "File"),
  securityContext: object({
    ...SECURITY_FIELDS,
    capabilities: object({ add: texts, drop: texts }),
    privileged: bool,
    readOnlyRootFilesystem: bool,
    allowPrivilegeEscalation: bool,
    procMount: oneOf("Default", "Unmasked"),
  }),
  stdin: bool,
  stdinOnce: bool,
  tty: bool,
};

export const container = object(CONTAINER_FIELDS);
export const initContainer = object({ ...CONTAINER_FIELDS, restartPolicy: oneOf("Always") });
