import { posix } from "node:path";
import { codeOf, messageOf } from "@kubelet-ts/base";
import { decodeText, systemHost, type Host } from "@kubelet-ts/host";
import { DOCUMENT_LIMITS } from "@kubelet-ts/kube-model/documents";
import { parseCommandLine } from "./command-line.ts";
import { KUBELET_CONFIGURATION, OWN_CONFIGURATION, parseConfigFile, type FileFormat } from "./config-file.ts";
import { helpText } from "./help.ts";
import { OWN_FLAG_SETTINGS } from "./own-settings.ts";
import { mergeLayers, type Layers } from "./precedence.ts";
import { resolveConfig } from "./resolve.ts";
import { SETTINGS, type Findings, type KubeletConfig, type Layer } from "./settings.ts";

export interface LoadConfigOptions {
  /** The version of kubelet-ts, such as `0.1.0`. */
  version: string;
  host?: Pick<Host, "files">;
}

export type LoadedConfig =
  | { readonly kind: "run"; readonly config: KubeletConfig; readonly warnings: readonly string[] }
  /** `--help` or `--version`: print the text and exit with 0. */
  | { readonly kind: "print"; readonly text: string }
  | { readonly kind: "invalid"; readonly problems: readonly string[] };

type Files = Host["files"];

/** The version that the Node reports: the Kubernetes release that we match, with ours as build metadata. */
export function kubeletVersion(ownVersion: string): string {
  return `v1.34.3+ts.${ownVersion}`;
}

async function withAbsolutePaths(flags: Layer, files: Files): Promise<Layer> {
  const layer = new Map(flags);
  for (const [key, { raw, origin }] of flags) {
    if (!SETTINGS.get(key)?.type.isPath || typeof raw !== "string" || raw === "") continue;
    layer.set(key, { raw: posix.resolve(raw.startsWith("/") ? "/" : await files.realPath("."), raw), origin });
  }
  return layer;
}

async function findDropIns(dir: string, files: Files, findings: Findings): Promise<string[]> {
  const found: string[] = [];
  for (const { name, kind } of await files.list(dir)) {
    const path = `${dir}/${name}`;
    if (kind === "directory") found.push(...(await findDropIns(path, files, findings)));
    else if (name.endsWith(".conf")) found.push(path);
    else findings.warnings.push(`${path} is not read, because its name does not end in .conf`);
  }
  return found;
}

async function readLayers(flags: Layer, files: Files, findings: Findings): Promise<Layers> {
  const pathOf = (key: string): string | undefined => {
    const raw = flags.get(key)?.raw;
    return typeof raw === "string" && raw !== "" ? raw : undefined;
  };

  async function read(path: string, format: FileFormat, mayBeAbsent = false): Promise<Layer> {
    try {
      const bytes = await files.read(path, { maxBytes: DOCUMENT_LIMITS.bytes });
      return parseConfigFile(path, decodeText(bytes), format, findings);
    } catch (error) {
      if (!mayBeAbsent || codeOf(error) !== "ENOENT")
        findings.problems.push(`cannot read ${path}: ${messageOf(error)}`);
      return new Map();
    }
  }

  const [main, dir, own] = ["configFile", "configDir", "ownConfigFile"].map(pathOf);
  const file: Layer = main ? await read(main, KUBELET_CONFIGURATION) : new Map();
  const patches: Layer[] = [];
  try {
    const dropIns = dir ? await findDropIns(dir, files, findings) : [];
    for (const path of dropIns) patches.push(await read(path, KUBELET_CONFIGURATION));
  } catch (error) {
    findings.problems.push(`--config-dir: cannot list ${dir}: ${messageOf(error)}`);
  }
  patches.push(await read(own ?? OWN_FLAG_SETTINGS.ownConfigFile.fallback, OWN_CONFIGURATION, own === undefined));
  return { file, patches, flags };
}

/** Works out the configuration from the arguments after the program's name. It only reads. */
export async function loadConfig(
  argv: readonly string[],
  { version, host = systemHost }: LoadConfigOptions,
): Promise<LoadedConfig> {
  const commandLine = parseCommandLine(argv);
  if (commandLine.kind !== "flags") {
    return {
      kind: "print",
      text: commandLine.kind === "help" ? helpText() : `Kubernetes ${kubeletVersion(version)}\n`,
    };
  }
  const findings: Findings = { problems: [...commandLine.problems], warnings: [] };
  const flags = await withAbsolutePaths(commandLine.layer, host.files);
  const config = resolveConfig(mergeLayers(await readLayers(flags, host.files, findings)), findings);
  const problems = [...new Set(findings.problems)];
  return problems.length > 0 ? { kind: "invalid", problems } : { kind: "run", config, warnings: findings.warnings };
}
