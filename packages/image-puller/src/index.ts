export { createImagePuller, type EnsuredImage, type ImagePuller } from "./image-puller.ts";
export type { DockerConfigDirs } from "./node-keyring.ts";
export type { ImagePullerOptions, PullLimits } from "./options.ts";
export {
  loadCredentialProviders,
  type CredentialProvider,
  type CredentialProviderFiles,
  type LoadedCredentialProviders,
} from "./provider-config.ts";
export type { ServiceAccounts } from "./provider-identity.ts";
