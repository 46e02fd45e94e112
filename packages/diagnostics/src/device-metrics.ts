import { USUAL_BOUNDS, type Registry, type Sample } from "./registry.ts";

/** The parts whose state is read at each scrape. */
export interface PluginSubjects {
  sockets(): readonly { socketPath: string; isRegistered: boolean }[];
  /** For each prepared claim, its drivers. */
  claimsInUse(): readonly (readonly string[])[];
}

export interface DeviceObservers {
  readonly devicePlugins: {
    onRegistration(registration: { resource: string }): void;
    onAllocation(allocation: { resource: string; durationMs: number }): void;
  };
  readonly dynamicResources: {
    onOperation(operation: { kind: "prepare" | "unprepare"; failed: boolean; durationMs: number }): void;
    onCall(call: { driver: string; method: string; outcome: string; durationMs: number }): void;
  };
  attach(subjects: PluginSubjects): void;
}

/** Fifteen even steps on a logarithmic scale from 0.1 s to 40 s. */
const DRA_BOUNDS = Array.from({ length: 15 }, (_, step) => 0.1 * (400 ** (1 / 14)) ** step);
const OPERATION_NAMES = { prepare: "PrepareResources", unprepare: "UnprepareResources" };

function addGauges(registry: Registry, { sockets, claimsInUse }: PluginSubjects): void {
  registry.gauge(
    "plugin_manager_total_plugins",
    "Plugins' sockets, found and registered.",
    ["socket_path", "state"],
    () =>
      sockets().flatMap(({ socketPath, isRegistered }): Sample[] => [
        [[socketPath, "desired_state_of_world"], 1],
        ...(isRegistered ? [[[socketPath, "actual_state_of_world"], 1] as const] : []),
      ]),
  );
  registry.gauge("dra_resource_claims_in_use", "Prepared claims, by driver and in all.", ["driver_name"], () => {
    const claims = claimsInUse();
    return [[["<any>"], claims.length], ...claims.flat().map((driver): Sample => [[driver], 1])];
  });
}

export function recordDevices(registry: Registry): DeviceObservers {
  const registrations = registry.counter(
    "kubelet_device_plugin_registration_total",
    "Requests of device plugins to register.",
    ["resource_name"],
  );
  const allocations = registry.histogram(
    "kubelet_device_plugin_alloc_duration_seconds",
    "How long a device plugin took to answer Allocate.",
    ["resource_name"],
    USUAL_BOUNDS,
  );
  const operations = registry.histogram(
    "dra_operations_duration_seconds",
    "How long it took to prepare or unprepare all the claims of a pod.",
    ["is_error", "operation_name"],
    DRA_BOUNDS,
  );
  const calls = registry.histogram(
    "dra_grpc_operations_duration_seconds",
    "How long a DRA driver took to answer.",
    ["driver_name", "grpc_status_code", "method_name"],
    DRA_BOUNDS,
  );
  return {
    devicePlugins: {
      onRegistration: ({ resource }) => registrations.add([resource]),
      onAllocation: ({ resource, durationMs }) => allocations.observe([resource], durationMs / 1000),
    },
    dynamicResources: {
      onOperation: ({ kind, failed, durationMs }) =>
        operations.observe([String(failed), OPERATION_NAMES[kind]], durationMs / 1000),
      onCall: ({ driver, method, outcome, durationMs }) => calls.observe([driver, outcome, method], durationMs / 1000),
    },
    attach: (subjects) => addGauges(registry, subjects),
  };
}
