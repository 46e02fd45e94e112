import type { DBus } from "../dbus.ts";

const SYSTEM_BUS = "unix:path=/run/dbus/system_bus_socket";

export const systemDBus: DBus = {
  async connect(signal, serviceSocket) {
    const { connectBus } = await import("./dbus-connection.ts");
    if (serviceSocket) return connectBus({ address: `unix:path=${serviceSocket}`, isDirect: true }, signal);
    return connectBus({ address: process.env["DBUS_SYSTEM_BUS_ADDRESS"] || SYSTEM_BUS, isDirect: false }, signal);
  },
};
