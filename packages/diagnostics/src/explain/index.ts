export { runExplain, type CommandResult, type ExplainCommandOptions } from "./command.ts";
export { createExplainer, type Explainer } from "./explainer.ts";
export type { ExplainerOptions } from "./options.ts";
export type { ContainerSummary, Explanation, Finding, Health, PodExplanation, TimelineStep } from "./report.ts";
