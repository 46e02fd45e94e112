import { abortable, createNotifier, createScope, KubeletError, onAbort, untilAborted } from "@kubelet-ts/base";
import type { BusCall, BusConnection, BusTarget, DBus } from "../dbus.ts";
import { errnoError } from "../errno.ts";

export interface FakeBusObject {
  /** Each gives the values of its reply, or throws a `KubeletError` whose code is a D-Bus name. */
  readonly methods?: Readonly<Record<string, (args: never) => unknown[] | Promise<unknown[]>>>;
  readonly properties?: Readonly<Record<string, unknown>>;
}

/** A system bus in memory. A direct connection reaches the same objects. */
export interface FakeDBus extends DBus {
  serve(target: BusTarget, object: FakeBusObject): void;
  emit(target: BusTarget, member: string, values: unknown[]): void;
  /** Ends every connection, as a restart of the bus does. */
  hangUp(): void;
  /** While false, the system bus cannot be reached. */
  listening: boolean;
  /** The sockets of single services that can be reached. */
  readonly serviceSockets: Set<string>;
  openConnections(): number;
}

const keyOf = (target: BusTarget): string => `${target.service} ${target.path} ${target.interface}`;
const unknown = (error: string, name: string): Error =>
  new KubeletError(`org.freedesktop.DBus.Error.${error}`, `${name} is not known`);

export function createFakeDBus(): FakeDBus {
  const objects = new Map<string, FakeBusObject>();
  const signals = createNotifier<{ key: string; values: unknown[] }>();
  const hangUps = new Set<() => void>();

  function objectAt(target: BusTarget): FakeBusObject {
    const object = objects.get(keyOf(target));
    if (!object) throw unknown("ServiceUnknown", target.service);
    return object;
  }

  async function answer(call: BusCall): Promise<unknown[]> {
    const method = objectAt(call).methods?.[call.member];
    if (!method) throw unknown("UnknownMethod", call.member);
    return method((call.args ?? []) as never);
  }

  function open(signal: AbortSignal): BusConnection {
    const life = createScope(new AbortController().signal);
    const hangUp = (): void => {
      hangUps.delete(hangUp);
      detach();
      life.cancel(new KubeletError("ECONNRESET", "the D-Bus connection has ended"));
    };
    hangUps.add(hangUp);
    const detach = onAbort(signal, hangUp);
    async function whileOpen<T>(work: () => Promise<T>): Promise<T> {
      life.signal.throwIfAborted();
      return abortable(work(), life.signal);
    }
    return {
      call: (call) => whileOpen(() => answer(call)),
      property: (target, name) =>
        whileOpen(async () => objectAt(target).properties?.[name] ?? Promise.reject(unknown("UnknownProperty", name))),
      onSignal: (target, member, listener) =>
        whileOpen(async () => {
          const wanted = `${keyOf(target)} ${member}`;
          const unsubscribe = signals.subscribe(({ key, values }) => key === wanted && listener(values));
          onAbort(life.signal, unsubscribe);
        }),
      closed: untilAborted(life.signal),
    };
  }

  const dbus: FakeDBus = {
    async connect(signal, serviceSocket) {
      signal.throwIfAborted();
      if (serviceSocket ? dbus.serviceSockets.has(serviceSocket) : dbus.listening) return open(signal);
      throw errnoError("ENOENT", "connect", serviceSocket ?? "/run/dbus/system_bus_socket");
    },
    serve: (target, object) => void objects.set(keyOf(target), object),
    emit: (target, member, values) => signals.notify({ key: `${keyOf(target)} ${member}`, values }),
    hangUp: () => [...hangUps].forEach((hangUp) => hangUp()),
    listening: true,
    serviceSockets: new Set(),
    openConnections: () => hangUps.size,
  };
  return dbus;
}
