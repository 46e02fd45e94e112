import { KubeletError } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import {
  createImagePuller,
  loadCredentialProviders,
  type CredentialProvider,
  type ImagePuller,
  type PullLimits,
} from "@kubelet-ts/image-puller";
import { serviceAccounts } from "@kubelet-ts/kube-client";
import type { ApiParts } from "./wire-api.ts";
import type { Wiring } from "./wiring.ts";

async function credentialProvidersOf({ config, ports }: Wiring): Promise<readonly CredentialProvider[]> {
  const { imageCredentialProviderConfig: configPath, imageCredentialProviderBinDir: binDir } = config;
  if (!configPath) return [];
  const loaded = await loadCredentialProviders({ configPath, binDir, host: ports.host });
  if (loaded.kind === "loaded") return loaded.providers;
  throw new KubeletError("INVALID_CONFIG", `--image-credential-provider-config: ${loaded.problems.join("; ")}`);
}

function pullLimits(config: KubeletConfig): PullLimits {
  return {
    maxParallelPulls: config.serializeImagePulls ? 1 : (config.maxParallelImagePulls ?? Infinity),
    pullsPerSecond: config.registryPullQPS,
    pullBurst: config.registryBurst,
  };
}

export async function wireImages(wiring: Wiring, api: ApiParts | undefined): Promise<ImagePuller> {
  const { config, live, ports, observers, common } = wiring;
  const puller = createImagePuller({
    ...common("image-puller"),
    ...observers.imagePuller,
    images: ports.cri.images,
    limits: () => pullLimits(live.get()),
    dockerConfig: { rootDir: config.rootDir, ...ports.userDirs },
    credentialProviders: await credentialProvidersOf(wiring),
    secret: api?.objects.secret,
    serviceAccounts: api && {
      get: (namespace, name, signal) => api.client.get(serviceAccounts, { namespace, name }, { signal }),
      token: api.objects.token,
    },
  });
  live.onChange(puller.reconsider);
  return puller;
}
