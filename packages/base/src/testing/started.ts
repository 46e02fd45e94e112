import { createScope, type Service } from "../scope.ts";

export interface Started {
  /** Cancels the service and waits for it. Rejects with its fault, if it had one. */
  stop(): Promise<void>;
}

/** Runs a service in the background of a test. */
export function start(service: Service): Started {
  const scope = createScope(new AbortController().signal);
  const ended = service.run(scope.signal);
  return {
    stop() {
      scope.cancel();
      return ended;
    },
  };
}
