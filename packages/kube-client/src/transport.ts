export interface ApiRequest {
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Already escaped, with its query. */
  readonly path: string;
  readonly body?: { readonly type: string; readonly text: string };
}

export interface ApiResponse {
  readonly status: number;
  /** The `Retry-After` header. */
  readonly retryAfter?: string;
  /** The server's time, from the `Date` header. */
  readonly dateMs?: number;
  /** Throws if the reply is cut short. Leaving it early ends the request. */
  readonly body: AsyncIterable<Uint8Array>;
}

/** The port for the API server. It carries credentials, and knows nothing of deadlines, limits or retries. */
export interface ApiTransport {
  /** Resolves with the headers, whatever the status. The signal ends the request, its body included. */
  send(request: ApiRequest, signal: AbortSignal): Promise<ApiResponse>;
}
