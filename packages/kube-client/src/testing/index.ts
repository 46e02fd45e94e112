export { apiContract, type ApiSubject } from "./api-contract.ts";
export {
  createFakeApiServer,
  type ApiFault,
  type FakeApiServer,
  type FakeApiServerOptions,
} from "./fake-api-server.ts";
export type { LoggedRequest } from "./handlers.ts";
export type { Revision } from "./store.ts";
