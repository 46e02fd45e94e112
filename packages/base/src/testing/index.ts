export { clockContract, randomContract } from "./clock-contract.ts";
export type { ContractCase } from "./contract.ts";
export { createRecordingLogger, type RecordingLogger } from "./recording-logger.ts";
export { createSeededRandom } from "./seeded-random.ts";
export { start, type Started } from "./started.ts";
export { createVirtualClock, type VirtualClock } from "./virtual-clock.ts";
