/** What the node's hardware adds to a container as it is created. The container's own spec wins where they clash. */
export interface ContainerGrant {
  /** In the kernel's list format, such as `0-3,8`. */
  readonly cpus?: string;
  readonly memoryNodes?: string;
  readonly environment?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly mounts?: readonly {
    readonly hostPath: string;
    readonly containerPath: string;
    readonly readOnly: boolean;
  }[];
  readonly devices?: readonly {
    readonly hostPath: string;
    readonly containerPath: string;
    /** Some of `rwm`. */
    readonly permissions: string;
  }[];
  /** Qualified names, such as `vendor.com/gpu=0`. */
  readonly cdiDevices?: readonly string[];
}
