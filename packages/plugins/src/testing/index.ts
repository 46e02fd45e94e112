export { createFakeGrpc, type FakeGrpc } from "./fake-grpc.ts";
export { grpcContract, type GrpcSubject } from "./grpc-contract.ts";
export { servePlugin, type ServedPlugin, type ServePluginOptions } from "./served-plugin.ts";
