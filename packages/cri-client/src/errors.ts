import { KubeletError } from "@kubelet-ts/base";

/** gRPC's failure codes with Go's spelling of each, in the order of their numbers from 1. */
const GO_NAMES = {
  CANCELLED: "Canceled",
  UNKNOWN: "Unknown",
  INVALID_ARGUMENT: "InvalidArgument",
  DEADLINE_EXCEEDED: "DeadlineExceeded",
  NOT_FOUND: "NotFound",
  ALREADY_EXISTS: "AlreadyExists",
  PERMISSION_DENIED: "PermissionDenied",
  RESOURCE_EXHAUSTED: "ResourceExhausted",
  FAILED_PRECONDITION: "FailedPrecondition",
  ABORTED: "Aborted",
  OUT_OF_RANGE: "OutOfRange",
  UNIMPLEMENTED: "Unimplemented",
  INTERNAL: "Internal",
  UNAVAILABLE: "Unavailable",
  DATA_LOSS: "DataLoss",
  UNAUTHENTICATED: "Unauthenticated",
} as const;

export type CriErrorCode = keyof typeof GO_NAMES;

/** A call that failed. The message has Go's form, because it ends up in events that tools match on. */
export class CriError extends KubeletError<CriErrorCode> {
  /** What the runtime said, without the code. */
  readonly detail: string;

  constructor(code: CriErrorCode, detail: string, options?: ErrorOptions) {
    super(code, `rpc error: code = ${GO_NAMES[code]} desc = ${detail}`, options);
    this.detail = detail;
  }
}

export function codeOfStatus(status: number): CriErrorCode {
  return (Object.keys(GO_NAMES) as CriErrorCode[])[status - 1] ?? "UNKNOWN";
}

export function deadlineExceeded(): CriError {
  return new CriError("DEADLINE_EXCEEDED", "context deadline exceeded");
}
