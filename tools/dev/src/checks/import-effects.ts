// A program that imports each module named on its command line, and prints what that did to the process.
// It is run from a user's project, under `--permission`: touching a file outside it or starting a process throws.
import { createHook } from "node:async_hooks";
// Node makes its resolver on first use, which is not the doing of the module that gets there first.
import "node:dns/promises";

/** What the module loader itself starts. */
const loading = /^(PROMISE|FSREQ|FILEHANDLE|TickObject|Microtask)/;
const started = new Set<string>();

function facts(): string[] {
  const builtIns = { globalThis, process, Object, Array, String, Promise, Error, Reflect, Symbol, BigInt, Math, JSON };
  const properties = Object.entries(builtIns).flatMap(([name, owner]) =>
    [owner, "prototype" in owner ? owner.prototype : {}].flatMap((object: object) =>
      Object.getOwnPropertyNames(object).map((key) => `defines ${name}.${key}`),
    ),
  );
  return [
    ...properties,
    ...process.eventNames().map((name) => `listens for ${String(name)} (${process.listenerCount(name)})`),
    ...Object.entries(process.env).map(([name, value]) => `sets ${name}=${value}`),
    ...[...started].map((type) => `starts a ${type}`),
  ];
}

// The same goes for its standard streams.
for (const stream of [process.stdout, process.stderr]) stream.write("");
createHook({ init: (_id, type) => loading.test(type) || started.add(type) }).enable();

for (const specifier of process.argv.slice(2)) {
  started.clear();
  const before = new Set(facts());
  await import(specifier);
  for (const fact of facts()) if (!before.has(fact)) console.log(`Importing ${specifier} ${fact}`);
}
process.exit();
