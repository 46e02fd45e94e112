import { messageOf } from "@kubelet-ts/base";
import { systemHost, type Files, type Host } from "@kubelet-ts/host";
import { DOCUMENT_LIMITS, formatFieldPath, parseDocuments } from "@kubelet-ts/kube-model/documents";
import { checkProviderConfig, type ProviderSettings } from "./provider-schema.ts";

/** A plugin whose settings were checked and whose program was found. */
export interface CredentialProvider extends ProviderSettings {
  readonly program: string;
}

export interface CredentialProviderFiles {
  /** A `CredentialProviderConfig`, or a folder of them. */
  configPath: string;
  binDir: string;
  host?: Host;
}

export type LoadedCredentialProviders =
  | { readonly kind: "loaded"; readonly providers: readonly CredentialProvider[] }
  | { readonly kind: "invalid"; readonly problems: readonly string[] };

async function configFiles(files: Files, path: string): Promise<string[]> {
  if ((await files.stat(path))?.kind !== "directory") return [path];
  const entries = (await files.list(path)).filter(
    ({ name, kind }) => kind !== "directory" && /\.(json|ya?ml)$/.test(name),
  );
  return entries.map(({ name }) => `${path}/${name}`);
}

function parseConfig(path: string, text: string): { settings: readonly ProviderSettings[]; problems: string[] } {
  const parsed = parseDocuments(text);
  if (parsed.kind === "invalid") return { settings: [], problems: [`${path}:${parsed.line}: ${parsed.message}`] };
  const [document, ...others] = parsed.documents;
  if (!document || others.length > 0) return { settings: [], problems: [`${path}: must hold exactly one document`] };
  const problems = [
    ...checkProviderConfig(document.value, []),
    ...document.duplicates.map((duplicate) => ({ path: duplicate.path, message: "is given twice" })),
  ].map((at) => `${path}:${document.lineOf(at.path)}: ${formatFieldPath(at.path) || "the document"} ${at.message}`);
  return {
    settings: problems.length > 0 ? [] : (document.value as { providers: ProviderSettings[] }).providers,
    problems,
  };
}

/** Reads what `--image-credential-provider-config` names. Call it at start-up, so that a mistake stops the agent. */
export async function loadCredentialProviders(options: CredentialProviderFiles): Promise<LoadedCredentialProviders> {
  const { configPath, binDir, host: { files } = systemHost } = options;
  const providers: CredentialProvider[] = [];
  const problems: string[] = [];

  async function add(path: string, settings: ProviderSettings): Promise<void> {
    const program = `${binDir}/${settings.name}`;
    const file = await files.stat(program);
    if (file?.kind !== "file" || (file.mode & 0o111) === 0)
      problems.push(`${path}: ${program} is not an executable file`);
    if (providers.some(({ name }) => name === settings.name))
      problems.push(`${path}: a second provider is named ${settings.name}`);
    providers.push({ ...settings, program });
  }

  try {
    const paths = await configFiles(files, configPath);
    if (paths.length === 0) problems.push(`${configPath}: holds no .json, .yaml or .yml file`);
    for (const path of paths) {
      const config = parseConfig(path, await files.readText(path, { maxBytes: DOCUMENT_LIMITS.bytes }));
      problems.push(...config.problems);
      for (const settings of config.settings) await add(path, settings);
    }
  } catch (error) {
    problems.push(`cannot load the credential providers of ${configPath}: ${messageOf(error)}`);
  }
  return problems.length > 0 ? { kind: "invalid", problems } : { kind: "loaded", providers };
}
