import { createTasks, messageOf, sleep, type Cancel, type Service } from "@kubelet-ts/base";
import type { GrpcClient, GrpcConnection } from "@kubelet-ts/plugins";
import { DevicePlugin, type Device as Listed, type DevicePluginOptions } from "@kubelet-ts/plugins/device-plugin";
import { firstOfEach, type Device } from "./allotment.ts";
import type { DeviceContext } from "./options.ts";

/** What is known of one resource. */
export interface Stock {
  healthy: readonly Device[];
  unhealthy: readonly Device[];
  /** Absent while no plugin is connected. */
  plugin?: GrpcClient<typeof DevicePlugin>;
  /** Of the last plugin that was. */
  options?: DevicePluginOptions;
  /** Pods wait until then, on the monotonic clock, for a plugin to come with a healthy device. */
  awaitedUntilMs?: number;
}

/** Follows the plugins. A resource stays in it, without devices, after its plugin has gone for good. */
export interface Inventory extends Service {
  readonly stocks: ReadonlyMap<string, Readonly<Stock>>;
  /** For a resource that was here before the agent started. */
  expect(resource: string): void;
  /** The newest plugin of a resource replaces the one before it. */
  attach(resource: string, connection: GrpcConnection, options: DevicePluginOptions): Cancel;
}

export const PLUGIN_GRACE_MS = 300_000;

export const isRetired = ({ plugin, awaitedUntilMs }: Stock): boolean => !plugin && awaitedUntilMs === undefined;

function sortedByHealth(listed: readonly Listed[]): Pick<Stock, "healthy" | "unhealthy"> {
  const named = firstOfEach(listed, ({ ID }) => ID).filter(({ ID }) => ID !== "");
  const deviceOf = ({ ID: id, topology }: Listed): Device => {
    const nodes = new Set(topology?.nodes.map(({ ID }) => Number(ID)));
    return { id, nodes: [...nodes].filter((node) => node >= 0 && node < 2 ** 31).toSorted((a, b) => a - b) };
  };
  return {
    healthy: named.filter(({ health }) => health === "Healthy").map(deviceOf),
    unhealthy: named.filter(({ health }) => health !== "Healthy").map(deviceOf),
  };
}

export function createInventory({ clock, logger }: DeviceContext, onChange: () => void): Inventory {
  const stocks = new Map<string, Stock>();
  const connections = new Map<string, GrpcConnection>();
  const tasks = createTasks();

  function expect(resource: string): Stock {
    const stock = stocks.get(resource) ?? { healthy: [], unhealthy: [] };
    stocks.set(resource, stock);
    if (stock.awaitedUntilMs !== undefined) return stock;
    const untilMs = (stock.awaitedUntilMs = clock.monotonicMs() + PLUGIN_GRACE_MS);
    tasks.spawn(async (signal) => {
      await sleep(clock, PLUGIN_GRACE_MS, signal);
      if (stock.awaitedUntilMs !== untilMs) return;
      stock.awaitedUntilMs = undefined;
      if (!stock.plugin) {
        stock.unhealthy = [];
        logger.warn("A device plugin has not come back", { resource });
      }
      onChange();
    });
    return stock;
  }

  async function readLists(resource: string, stock: Stock, signal: AbortSignal): Promise<void> {
    const { plugin } = stock;
    for await (const { devices } of plugin?.listAndWatch({}, { signal }) ?? []) {
      if (stock.plugin !== plugin) return;
      const { healthy, unhealthy } = Object.assign(stock, sortedByHealth(devices));
      const skipped = devices.length - healthy.length - unhealthy.length;
      if (skipped > 0) logger.warn("A device plugin lists devices twice or with no ID", { resource, skipped });
      logger.debug(2, "A device plugin has listed its devices", { resource, healthy: healthy.length });
      if (healthy.length > 0) stock.awaitedUntilMs = undefined;
      onChange();
    }
  }

  return {
    stocks,
    expect,
    run: tasks.run,
    attach(resource, connection, options) {
      const stock = stocks.get(resource) ?? expect(resource);
      connections.get(resource)?.close();
      connections.set(resource, connection);
      Object.assign(stock, { plugin: connection.client(DevicePlugin), options });
      logger.info("Registered a device plugin", { resource });
      tasks.spawn(async (signal) => {
        const reason = await readLists(resource, stock, signal).then(() => "it ended its list", messageOf);
        connection.close();
        if (signal.aborted || connections.get(resource) !== connection) return;
        logger.warn("A device plugin has gone", { resource, reason });
        connections.delete(resource);
        Object.assign(stock, { plugin: undefined, healthy: [], unhealthy: [...stock.healthy, ...stock.unhealthy] });
        expect(resource);
        onChange();
      });
      return connection.close;
    },
  };
}
