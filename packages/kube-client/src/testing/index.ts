export { apiContract, type ApiSubject } from "./api-contract.ts";
export {
  createFakeApiServer,
  type ApiFault,
  type FakeApiServer,
  type FakeApiServerOptions,
} from "./fake-api-server.ts";
export { fakeX509, signFakeRequest } from "./fake-x509.ts";
export type { LoggedRequest } from "./handlers.ts";
export type { Revision } from "./store.ts";
export { x509Contract, type X509Subject } from "./x509-contract.ts";
