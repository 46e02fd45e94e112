// Every message, enum and service of the CRI, generated from the repository's proto folder.
export * from "./gen/runtime/v1/container_pb.ts";
export * from "./gen/runtime/v1/image_pb.ts";
export * from "./gen/runtime/v1/image_service_pb.ts";
export * from "./gen/runtime/v1/node_pb.ts";
export * from "./gen/runtime/v1/resources_pb.ts";
export * from "./gen/runtime/v1/runtime_service_pb.ts";
export * from "./gen/runtime/v1/sandbox_pb.ts";
export * from "./gen/runtime/v1/security_pb.ts";
export * from "./gen/runtime/v1/stats_pb.ts";
export * from "./gen/runtime/v1/values_pb.ts";
export * from "./gen/runtime/v1/windows_pb.ts";
