import { messageOf } from "@kubelet-ts/base";
import { parseThresholds } from "@kubelet-ts/eviction";
import { loadCredentialProviders } from "@kubelet-ts/image-puller";
import { failure, orElseOk, warning, type Note } from "./finding.ts";
import type { Context } from "./options.ts";

function checkThresholds({ settings }: Context): Note[] {
  try {
    parseThresholds(settings);
    return [];
  } catch (error) {
    return [failure(messageOf(error), "Correct that setting.")];
  }
}

async function checkCredentialProviders({ settings, host }: Context): Promise<Note[]> {
  const { imageCredentialProviderConfig: configPath, imageCredentialProviderBinDir: binDir } = settings;
  const loaded = configPath ? await loadCredentialProviders({ configPath, binDir, host }) : undefined;
  if (!loaded || loaded.kind === "loaded") return [];
  return loaded.problems.map((problem) => failure(problem, `Correct ${configPath}, or put the plugin in ${binDir}.`));
}

async function checkResolvConf({ settings: { resolvConf }, host }: Context): Promise<Note[]> {
  if (!resolvConf || (await host.files.stat(resolvConf))) return [];
  const fix = "Set resolvConf (--resolv-conf) to the resolver file that pods should inherit.";
  return [failure(`${resolvConf} does not exist, so no pod could start`, fix)];
}

/** The settings have been read without a problem. This looks at what they name, and at what is checked only in use. */
export async function checkConfig(context: Context, warnings: readonly string[]): Promise<readonly Note[]> {
  const troubles = [
    ...checkThresholds(context),
    ...(await checkCredentialProviders(context)),
    ...(await checkResolvConf(context)),
    ...warnings.map((message) => warning(message, "Correct or remove it, unless the Go kubelet needs it.")),
  ];
  const { configFile } = context.settings;
  return orElseOk(troubles, configFile ? `The flags and ${configFile} are valid` : "The flags are valid");
}
