import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { cachePath } from "../paths.ts";
import { findProgram, run } from "../processes.ts";
import { step } from "../progress.ts";

export interface Debian {
  /** The suite that this machine runs. */
  readonly suite: string;
}

export function parseOsRelease(text: string): Debian | undefined {
  const field = (name: string): string | undefined => new RegExp(`^${name}=["']?([^"'\\s]*)`, "m").exec(text)?.[1];
  return field("ID") === "debian" ? { suite: field("VERSION_CODENAME") ?? "sid" } : undefined;
}

export function detectDebian(): Debian | undefined {
  return existsSync("/etc/os-release") ? parseOsRelease(readFileSync("/etc/os-release", "utf8")) : undefined;
}

const targetFormat = "$(REPO_URI) $(RELEASE) $(COMPONENT) $(LABEL)";

/** Picks Debian's own archive among apt's sources. Labels are known only once apt has fetched its lists. */
export function chooseMirror(targets: string, { suite }: Debian): string {
  const suites = [suite, "oldstable", "stable", "testing", "unstable", "sid"];
  const sources = targets
    .split("\n")
    .map((line) => line.split(" "))
    .map(([uri = "", release = "", component, ...label]) => ({ uri, release, component, label: label.join(" ") }))
    .filter(({ release, component }) => component === "main" && suites.includes(release));
  const mirror =
    sources.find(({ label }) => label === "Debian") ??
    sources.find(({ uri }) => /\/debian\/?$/.test(uri)) ??
    sources[0];
  if (!mirror) throw new Failure(`none of apt's sources offers Debian ${suite} main`);
  return mirror.uri;
}

export async function findMirror(debian: Debian): Promise<string> {
  const fetched = await run(["apt-get", "indextargets", "--format", targetFormat]);
  const configured = await run(["apt-get", "indextargets", "--no-release-info", "--format", targetFormat]);
  return chooseMirror(fetched + configured, debian);
}

const freshSuites = new Set<string>();

/** Options that give apt one suite and lists of its own. The machine's proxy and signature settings still hold. */
async function privateApt(debian: Debian, suite: string): Promise<string[]> {
  const folder = cachePath("apt", suite);
  const options = Object.entries({
    "APT::Sandbox::User": "root",
    "APT::Default-Release": "",
    "APT::Update::Error-Mode": "any",
    "Acquire::Languages": "none",
    "Dir::Cache": folder,
    "Dir::Etc::SourceList": join(folder, "sources.list"),
    "Dir::Etc::SourceParts": "/dev/null",
    "Dir::Etc::Preferences": "/dev/null",
    "Dir::Etc::PreferencesParts": "/dev/null",
    "Dir::State::Lists": join(folder, "lists"),
    "Dir::State::Status": "/dev/null",
  }).flatMap(([key, value]) => ["-o", `${key}=${value}`]);
  if (!freshSuites.has(suite)) {
    await mkdir(join(folder, "lists/partial"), { recursive: true });
    const keyring = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg";
    await writeFile(join(folder, "sources.list"), `deb [${keyring}] ${await findMirror(debian)} ${suite} main\n`);
    await run(["apt-get", "-qq", ...options, "update"]);
    freshSuites.add(suite);
  }
  return options;
}

/** Unpacks a package of any suite into a folder, so that the system gains no program and no service. */
export async function unpackPackage(debian: Debian, suite: string, name: string, folder: string): Promise<void> {
  const options = await privateApt(debian, suite);
  await mkdir(folder);
  await run(["apt-get", "-qq", ...options, "download", name], { cwd: folder });
  for (const archive of await readdir(folder)) {
    await run(["dpkg-deb", "--extract", archive, "."], { cwd: folder });
    await rm(join(folder, archive));
  }
}

/** Installs those of the programs that are missing, each given with its Debian package. */
export async function ensureSystemPrograms(programs: Readonly<Record<string, string>>): Promise<void> {
  const missing = Object.entries(programs).filter(([program]) => !findProgram(program));
  if (missing.length === 0) return;
  if (!detectDebian()) {
    throw new Failure(`install these programs first: ${missing.map(([program]) => program).join(", ")}`);
  }
  const packages = [...new Set(missing.map(([, name]) => name))];
  await step(`Installing ${packages.join(", ")} on this system`, async () => {
    await run(["apt-get", "-qq", "update"]);
    await run(["apt-get", "-qq", "install", "--no-install-recommends", ...packages], {
      env: { DEBIAN_FRONTEND: "noninteractive" },
    });
  });
}
