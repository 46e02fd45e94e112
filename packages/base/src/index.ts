export { createBackOff, type BackOff, type BackOffOptions } from "./back-off.ts";
export { sleep, type Cancel, type Clock } from "./clock.ts";
export { formatDuration, parseDuration } from "./duration.ts";
export { codeOf, KubeletError, messageOf } from "./errors.ts";
export { lazy } from "./lazy.ts";
export { createLimiter, type Limiter, type LimiterOptions } from "./limiter.ts";
export { createLogger, silentLogger, type LogFields, type Logger, type LoggerOptions } from "./logger.ts";
export { jittered, type Random } from "./random.ts";
export { abortable, createScope, onAbort, untilAborted, withTimeout, type Scope, type Service } from "./scope.ts";
export { formatMicroTime, formatTime, parseTime } from "./system/calendar.ts";
export { systemClock } from "./system/clock.ts";
export { systemRandom } from "./system/random.ts";
export { createTasks, runTogether, type Tasks } from "./tasks.ts";
export { createTokenBucket, type TokenBucket, type TokenBucketOptions } from "./token-bucket.ts";
export { createWakeup, type Wakeup } from "./wakeup.ts";
export {
  createNotifier,
  createWatched,
  untilWatched,
  type Notifier,
  type Subscribe,
  type Watched,
  type WritableWatched,
} from "./watched.ts";
