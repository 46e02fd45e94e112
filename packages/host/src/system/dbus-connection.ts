import type { EventEmitter } from "node:events";
import { DBusError, Message, MessageType, sessionBus, Variant } from "@jellybrick/dbus-next";
import { abortable, createScope, KubeletError, onAbort, untilAborted } from "@kubelet-ts/base";
import type { BusCall, BusConnection, BusTarget, BusValue } from "../dbus.ts";

const BROKER: BusTarget = {
  service: "org.freedesktop.DBus",
  path: "/org/freedesktop/DBus",
  interface: "org.freedesktop.DBus",
};
const NUDGE_MS = 20;

function wrapped(value: BusValue): unknown {
  if (typeof value !== "object") return value;
  return "signature" in value ? new Variant(value.signature, wrapped(value.value)) : value.map(wrapped);
}

function unwrapped(value: unknown): unknown {
  if (value instanceof Variant) return unwrapped(value.value);
  return Array.isArray(value) ? value.map(unwrapped) : value;
}

/** A direct connection has no broker: nobody is greeted, and every signal comes unasked. */
export async function connectBus(
  { address, isDirect }: { address: string; isDirect: boolean },
  signal: AbortSignal,
): Promise<BusConnection> {
  signal.throwIfAborted();
  const life = createScope(signal);
  const lost = (): Error => new KubeletError("ECONNRESET", `the D-Bus connection to ${address} has ended`);
  // Only this one of the library's factories takes an address.
  const bus = sessionBus({ busAddress: address, authMethods: ["EXTERNAL"] });
  // The library neither types its errors nor passes on that the other side hung up.
  const [events, socket] = [bus as EventEmitter, Reflect.get(bus, "_connection") as EventEmitter];
  socket.on("end", () => life.cancel(lost()));
  const greeted = new Promise<void>((resolve) => {
    events.on("connect", resolve);
    events.on("error", (error) => (isDirect && error instanceof DBusError ? resolve() : life.cancel(error)));
  });

  async function call({ service, args = [], ...rest }: BusCall): Promise<unknown[]> {
    try {
      life.signal.throwIfAborted();
      const message = new Message({ ...rest, destination: service, body: args.map(wrapped) });
      return (await abortable(bus.call(message), life.signal))?.body.map(unwrapped) ?? [];
    } catch (cause) {
      if (cause instanceof DBusError) throw new KubeletError(cause.type, cause.text, { cause });
      throw life.signal.aborted ? lost() : cause;
    }
  }

  // systemd overlooks a message that arrives along with the end of the handshake, until another follows.
  const ping = { ...BROKER, interface: "org.freedesktop.DBus.Peer", member: "Ping" };
  const nudging = isDirect ? setInterval(() => void call(ping).catch(() => {}), NUDGE_MS) : undefined;
  try {
    await abortable(greeted, life.signal);
  } finally {
    clearInterval(nudging);
    onAbort(life.signal, () => bus.disconnect());
  }

  return {
    call,
    async property(target, name) {
      const getter = { interface: "org.freedesktop.DBus.Properties", member: "Get", signature: "ss" };
      return (await call({ ...target, ...getter, args: [target.interface, name] }))[0];
    },
    async onSignal(target, member, listener) {
      bus.on("message", (message) => {
        // Any user may send a signal straight to us, past the broker's check of its sender.
        if (message.type !== MessageType.SIGNAL || (message.destination && !isDirect)) return;
        const matches = message.path === target.path && message.interface === target.interface;
        if (matches && message.member === member) listener(message.body.map(unwrapped));
      });
      if (isDirect) return;
      const rule = `type='signal',sender='${target.service}',path='${target.path}',interface='${target.interface}',member='${member}'`;
      await call({ ...BROKER, member: "AddMatch", signature: "s", args: [rule] });
    },
    closed: untilAborted(life.signal),
  };
}
