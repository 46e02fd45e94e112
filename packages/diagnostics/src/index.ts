export { createMetrics, type Metrics, type MetricsOptions, type MetricSubjects } from "./metrics.ts";
export { joinObservers, type Observers, type PodView, type SyncObservers } from "./observers.ts";
