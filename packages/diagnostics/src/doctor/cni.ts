import { failure, orElseOk, type Note } from "./finding.ts";
import type { Context } from "./options.ts";
import { fieldOf, infoOf, NEEDS_RUNTIME, objectionTo, type RuntimeSurvey } from "./runtime.ts";

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const isText = (value: unknown): value is string => typeof value === "string" && value !== "";

/** containerd calls the network ready once it has a configuration, even if a program that it names is missing. */
async function missingPrograms({ host }: Context, cniConfig: unknown): Promise<Note[]> {
  const folders = itemsOf(fieldOf(cniConfig, "PluginDirs")).filter(isText);
  if (folders.length === 0) return [];
  const programs = itemsOf(fieldOf(cniConfig, "Networks"))
    .flatMap((network) => itemsOf(fieldOf(network, "Config", "Plugins")))
    .flatMap((plugin) => [fieldOf(plugin, "Network", "type"), fieldOf(plugin, "Network", "ipam", "type")])
    .filter(isText);
  const troubles: Note[] = [];
  for (const program of new Set(programs)) {
    const found = await Promise.all(folders.map((folder) => host.files.stat(`${folder}/${program}`)));
    if (found.some((info) => info?.kind === "file" && (info.mode & 0o111) !== 0)) continue;
    const message = `The CNI plugin ${program} is not in ${folders.join(" or ")}, or is not executable`;
    troubles.push(failure(message, "Install it there, or point the runtime at the folder that has it."));
  }
  return troubles;
}

export async function checkCni(context: Context, runtime: RuntimeSurvey): Promise<readonly Note[]> {
  if (runtime.kind === "silent") return NEEDS_RUNTIME;
  const cniConfig = infoOf(runtime, "cniconfig");
  const objection = objectionTo(runtime, "NetworkReady");
  if (!objection) return orElseOk(await missingPrograms(context, cniConfig), "The pod network is ready");
  const [cause = objection] = [runtime.info["lastCNILoadStatus"]].filter(isText).filter((text) => text !== "OK");
  const [folder = "the runtime's CNI folder"] = [fieldOf(cniConfig, "PluginConfDir")].filter(isText);
  const fix = `Install a network add-on, or put a valid CNI configuration in ${folder}.`;
  return [failure(`The pod network is not ready, so only host-network pods can start: ${cause}`, fix)];
}
