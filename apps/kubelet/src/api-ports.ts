import type { ApiTransport } from "@kubelet-ts/kube-client";
import type { KeptCertificate } from "@kubelet-ts/kube-client/certificates";

export interface ApiPorts {
  readonly main: ApiTransport;
  /** The heartbeat has a connection of its own, which pods' traffic cannot clog. */
  readonly heartbeat: ApiTransport;
  readonly host?: string;
  /** What both transports present. */
  readonly certificate?: KeptCertificate;
}
