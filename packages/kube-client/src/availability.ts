import { formatDuration, type Clock, type Logger } from "@kubelet-ts/base";

/** Logs changes in how the API server treats us, once each, however many calls run into them. */
export interface AvailabilityLog {
  answered(status: number): void;
  unreachable(error: unknown): void;
}

export function createAvailabilityLog(clock: Clock, logger: Logger): AvailabilityLog {
  let awaySinceMs: number | undefined;
  let isRejected = false;

  return {
    answered(status) {
      if (awaySinceMs !== undefined) {
        logger.info("The API server is back", { away: formatDuration(Math.round(clock.monotonicMs() - awaySinceMs)) });
        awaySinceMs = undefined;
      }
      if (status === 401 && !isRejected) {
        isRejected = true;
        logger.warn(
          "The API server rejects our credentials; check that the kubeconfig's certificate or token is valid",
        );
      } else if (status < 300 && isRejected) {
        isRejected = false;
        logger.info("The API server accepts our credentials again");
      }
    },
    unreachable(error) {
      if (awaySinceMs !== undefined) return;
      awaySinceMs = clock.monotonicMs();
      logger.error("Cannot reach the API server; will keep trying", error);
    },
  };
}
