import type { ObjectReference } from "../api.ts";
import type { EventRecorder } from "../events.ts";

export interface RecordedEvent {
  readonly about: ObjectReference;
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

export interface RecordedEvents extends EventRecorder {
  readonly all: readonly RecordedEvent[];
  reasons(): string[];
}

export function createRecordedEvents(): RecordedEvents {
  const all: RecordedEvent[] = [];
  return {
    all,
    reasons: () => all.map(({ reason }) => reason),
    record: (about, type, reason, message) => void all.push({ about, type, reason, message }),
  };
}
