import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../failure.ts";
import { run } from "../processes.ts";

/** The C and C++ run-time libraries, which every machine has. */
const everywhere = /^(libc|libm|libdl|librt|libpthread|libstdc\+\+|libgcc_s)\.so|^\//;

/** From `ldd`'s output, the libraries that a program finds relative to itself, and so still finds if they move along. */
export function librariesToCarry(program: string, ldd: string): string[] {
  return [...ldd.matchAll(/^\s*(\S+) => (.+?)(?: \(0x\w+\))?$/gm)].flatMap(([, name = "", path = ""]) => {
    if (path.startsWith(`${dirname(program)}/../lib/`)) return path;
    if (everywhere.test(name)) return [];
    throw new Failure(`${program} needs this machine's ${name}, so it cannot be packed: take it off PATH`);
  });
}

/** Node's licence covers the libraries that it is built from. conda leaves it in its cache of packages. */
function licenceOf(prefix: string): string {
  const meta = join(prefix, "conda-meta");
  const records = existsSync(meta) ? readdirSync(meta).filter((name) => name.startsWith("nodejs-")) : [];
  const fromConda = records.map((name) => {
    const record = JSON.parse(readFileSync(join(meta, name), "utf8")) as { extracted_package_dir: string };
    return join(record.extracted_package_dir, "info/licenses/LICENSE");
  });
  const places = [...fromConda, join(prefix, "LICENSE"), join(prefix, "share/doc/nodejs/copyright")];
  const licence = places.find((path) => existsSync(path));
  if (!licence) throw new Failure(`Node's licence must go with it, and is at none of: ${places.join(", ")}`);
  return licence;
}

/** Copies the Node that runs this program, without npm and the headers. */
export async function copyOwnNode(folder: string): Promise<void> {
  const node = process.execPath;
  const prefix = dirname(dirname(node));
  for (const part of ["bin", "lib"]) mkdirSync(join(folder, part), { recursive: true });
  copyFileSync(node, join(folder, "bin/node"));
  copyFileSync(licenceOf(prefix), join(folder, "LICENSE"));
  const libraries = librariesToCarry(node, await run(["ldd", node], { env: { LD_LIBRARY_PATH: "" } }));
  for (const library of libraries) copyFileSync(library, join(folder, "lib", basename(library)));
  const licences = join(prefix, "share/licenses");
  if (libraries.length > 0 && existsSync(licences)) cpSync(licences, join(folder, "licenses"), { recursive: true });
}
