export interface Figure {
  readonly label: string;
  readonly unit: string;
  /** The most that ours may take, as a share of what the Go kubelet takes. */
  readonly target?: number;
  /** The most that ours may take, in the figure's own unit. */
  readonly limit?: number;
}

const time = (label: string, target?: number): Figure => ({ label, unit: "ms", target });
const cpu = (label: string, target?: number): Figure => ({ label, unit: "millicores", target });
const memory = (label: string, target?: number): Figure => ({ label, unit: "MiB", target });

/** In the order of the table. */
export const figures = {
  start: time("Pod created to Ready", 0.33),
  threeInits: time("The same with three init containers", 0.2),
  job: time("One-shot pod, created to Succeeded", 0.25),
  restart: time("Crash to Ready again", 0.2),
  delete: time("Delete to gone", 0.5),
  burst: time("110 pods at once, to all Ready", 0.7),
  burstCpu: time("The agent's CPU for that burst", 0.75),
  drain: time("Draining 110 pods", 0.85),
  emptyCpu: cpu("Agent CPU, no pods", 0.25),
  idleCpu: cpu("Agent CPU, 110 idle pods", 0.1),
  idleRuntimeCpu: cpu("containerd's CPU meanwhile", 0.75),
  scrapedCpu: cpu("Agent CPU, scraped every 15 s", 0.2),
  probedCpu: cpu("Agent CPU, 110 HTTP probes a second", 0.5),
  emptyMemory: memory("Memory, no pods"),
  idleMemory: memory("Memory, 110 idle pods", 1),
  scrapedMemory: memory("Memory, scraped"),
  probedMemory: memory("Memory, probed", 1),

  nodeReady: time("Agent start to Node Ready"),
  resync: time("Agent restart to 110 pods reported Ready again"),
  summary: time("Answering `/stats/summary`"),
  cadvisor: time("Answering `/metrics/cadvisor`"),
  logs: { label: "Reading a log (more is better)", unit: "MiB/s" },
  exec: { label: "Output of an exec (more is better)", unit: "MiB/s" },

  podRequests: { label: "API requests in a pod's life", unit: "", target: 1 },
  podBytes: { label: "Their bytes, with the watch", unit: "KiB" },
  idleRequests: { label: "API requests in an idle minute", unit: "", target: 1 },
  idleBytes: { label: "Their bytes", unit: "KiB" },
  connections: { label: "Connections to the API server", unit: "" },
  servicesStart: time("Among 10,000 Services: agent start to a pod Ready"),
  servicesMemory: memory("Among 10,000 Services: memory"),

  typicalCpu: cpu("A node as most are run: CPU"),
  typicalMemory: memory("A node as most are run: memory"),

  startOn17: time("Pod created to Ready, containerd 1.7"),
  startOn16: time("Pod created to Ready, containerd 1.6"),
  startEvented: time("Pod created to Ready, `EventedPLEG` on"),

  firstHalfCost: time("250 pods: agent CPU to start one of the first 125"),
  secondHalfCost: time("250 pods: the same for the last 125"),
  crowdedCpu: cpu("250 pods: idle CPU"),
  crowdedMemory: memory("250 pods: memory"),
  crowdedDelay: { label: "250 pods: event loop delay, 99th percentile", unit: "ms", limit: 50 },
  inMemoryFirstCost: time("1,100 pods in memory: CPU to start one of the first 110"),
  inMemoryLastCost: time("1,100 pods in memory: the same for the last 110"),
  inMemoryDelay: { label: "1,100 pods in memory: event loop delay, 99th percentile", unit: "ms", limit: 50 },
} satisfies Record<string, Figure>;

export type FigureName = keyof typeof figures;

/** The floor is the runtime alone, given the calls that a kubelet would make. */
export type Subject = "go" | "ts" | "floor";

export interface Sample {
  readonly figure: FigureName;
  readonly subject: Subject;
  readonly value: number;
}

export type Recorder = (figure: FigureName, value: number) => void;
