import { KubeletError } from "@kubelet-ts/base";

/** The `reason` of the server's Status. `Unreachable` and `BadReply` are ours, and so is a `Timeout` with no status. */
export type ApiErrorCode =
  | "NotFound"
  | "AlreadyExists"
  | "Conflict"
  | "Invalid"
  | "BadRequest"
  | "Unauthorized"
  | "Forbidden"
  | "Expired"
  | "TooManyRequests"
  | "Timeout"
  | "Unreachable"
  | "BadReply"
  | (string & {});

export interface ApiErrorOptions extends ErrorOptions {
  status?: number;
  retryAfterMs?: number;
}

export class ApiError extends KubeletError<ApiErrorCode> {
  /** The HTTP status, or 0 if no usable answer came. Then the call may have taken effect. */
  readonly status: number;
  /** How long the server asked us to stay away. */
  readonly retryAfterMs: number | undefined;

  constructor(code: ApiErrorCode, message: string, options: ApiErrorOptions = {}) {
    super(code, message, options);
    this.status = options.status ?? 0;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** The body with which the API server refuses a call or ends a watch. */
export interface Refusal {
  code?: number;
  reason?: string;
  message?: string;
  details?: { retryAfterSeconds?: number };
}

const CODE_OF_STATUS: Readonly<Record<number, ApiErrorCode>> = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  409: "Conflict",
  410: "Expired",
  422: "Invalid",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
  504: "Timeout",
};

export function errorOfRefusal({ code: status = 0, reason, message, details }: Refusal): ApiError {
  const seconds = details?.retryAfterSeconds;
  return new ApiError(reason || (CODE_OF_STATUS[status] ?? "Unknown"), message || `the API server answered ${status}`, {
    status,
    retryAfterMs: seconds === undefined ? undefined : seconds * 1000,
  });
}

/** Whether the same call may well succeed later. */
export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

/** How long the server has asked us to stay away, or zero. A loop that tries again waits at least this long. */
export function retryAfterMs(error: unknown): number {
  return error instanceof ApiError ? (error.retryAfterMs ?? 0) : 0;
}
