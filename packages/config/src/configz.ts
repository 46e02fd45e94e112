import { isRecord } from "@kubelet-ts/kube-model/documents";
import { fill, valueAt, type Setting } from "./setting.ts";
import { FILE_SETTINGS, type KubeletConfig } from "./settings.ts";

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

function shown(value: unknown, { type, fallback }: Setting): unknown {
  if (value === undefined) return undefined;
  const encoded = type.encode?.(value) ?? value;
  if (isEmpty(encoded) && !type.keepsZero && fallback !== true) return undefined;
  if (!type.isSecret || !isRecord(encoded)) return encoded;
  return Object.fromEntries(Object.keys(encoded).map((name) => [name, ["<masked>"]]));
}

/** What `/configz` shows: the fields of a KubeletConfiguration, in the Go kubelet's form. */
export function shownConfiguration(config: KubeletConfig): Record<string, unknown> {
  const fields = fill(FILE_SETTINGS, (key, setting) => shown(valueAt(config, key), setting));
  const { tlsCertFile, serverTLSBootstrap, certDir } = config;
  const selfSigned = { tlsCertFile: `${certDir}/kubelet.crt`, tlsPrivateKeyFile: `${certDir}/kubelet.key` };
  // Go shows the last two only once they are set, and the policy can have no value here but its default.
  const hasOwnIdCount = config.userNamespaces.idsPerPod !== FILE_SETTINGS.userNamespaces.idsPerPod.fallback;
  return {
    ...fields,
    ...(tlsCertFile === "" && !serverTLSBootstrap && selfSigned),
    userNamespaces: hasOwnIdCount ? fields["userNamespaces"] : undefined,
    imagePullCredentialsVerificationPolicy: undefined,
  };
}
