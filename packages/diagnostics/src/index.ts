export { createJournal, type Journal } from "./journal.ts";
export { createDashboardPort, createExplainSocket, type ListenerOptions } from "./listeners.ts";
export { createMetrics, type Metrics, type MetricsOptions, type MetricSubjects } from "./metrics.ts";
export { joinObservers, type Observers, type PodView, type SomeObservers, type SyncObservers } from "./observers.ts";
export { shieldObservers } from "./shield.ts";
