export type { ContainerBehaviour, ExecOutcome } from "./behaviour.ts";
export { criContract } from "./contract.ts";
export type { CriContractSubject } from "./contract-fixture.ts";
export {
  createFakeRuntime,
  type FakeConditions,
  type FakeMethod,
  type FakeRuntime,
  type FakeRuntimeOptions,
} from "./fake-runtime.ts";
export type { FakeImage } from "./image-store.ts";
export type { FakeContainer, FakeSandbox } from "./workloads.ts";
