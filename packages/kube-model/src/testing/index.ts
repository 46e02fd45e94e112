export { makeContainer, makeObservedContainer, makeObservedSandbox, makePod } from "./builders.ts";
export { createRecordedEvents, type RecordedEvent, type RecordedEvents } from "./recorded-events.ts";
