import type { Clock } from "@kubelet-ts/base";
import type { KeptCertificate } from "@kubelet-ts/kube-client/certificates";
import type { Registry } from "./registry.ts";

/** A certificate's families are served only once it is known to be rotated. */
export interface CertificateObservers {
  rotatesClient(certificate: KeptCertificate): void;
  rotatesServer(certificate: KeptCertificate): void;
}

const ROTATION_BOUNDS = [60, 3600, 14_400, 86_400, 604_800, 2_592_000, 7_776_000, 15_552_000, 31_104_000, 124_416_000];

export function recordCertificates(registry: Registry, clock: Clock): CertificateObservers {
  function follow(use: string, errorsName: string, { current, onRenewal }: KeptCertificate): void {
    registry.gauge(
      `kubelet_certificate_manager_${use}_ttl_seconds`,
      `Time until the ${use} certificate expires: negative once it has, and infinite while there is none.`,
      [],
      () => [[[], Math.trunc(((current.get()?.notAfterMs ?? Infinity) - clock.nowMs()) / 1000)]],
    );
    const errors = registry.counter(errorsName, `Failures to get a new ${use} certificate.`);
    onRenewal(({ kind }) => {
      if (kind === "failed") errors.add();
    });
  }

  return {
    rotatesClient: (certificate) =>
      follow("client", "kubelet_certificate_manager_client_expiration_renew_errors", certificate),
    rotatesServer(certificate) {
      follow("server", "kubelet_server_expiration_renew_errors", certificate);
      const ages = registry.histogram(
        "kubelet_certificate_manager_server_rotation_seconds",
        "Age of a server certificate when it was replaced.",
        [],
        ROTATION_BOUNDS,
      );
      certificate.onRenewal((renewal) => {
        if (renewal.kind !== "renewed" || !renewal.previous) return;
        ages.observe([], (clock.nowMs() - renewal.previous.notBeforeMs) / 1000);
      });
    },
  };
}
