import type { HttpHeaders, HttpResponse } from "@kubelet-ts/host";

/** Ends a request with an answer that says what was wrong with it. */
export class Refusal extends Error {
  readonly status: number;
  readonly headers: HttpHeaders;

  constructor(status: number, message: string, headers: HttpHeaders = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

/** Messages and logs hold users' text, which a browser must not take for a page. */
export const PLAIN_TEXT: HttpHeaders = {
  "content-type": "text/plain; charset=utf-8",
  "x-content-type-options": "nosniff",
};

export function text(status: number, body: string, headers: HttpHeaders = {}): HttpResponse {
  return { status, headers: { ...PLAIN_TEXT, ...headers }, body };
}

export function json(value: unknown): HttpResponse {
  return { status: 200, headers: { "content-type": "application/json" }, body: `${JSON.stringify(value)}\n` };
}

export function notFound(): Refusal {
  return new Refusal(404, "404 page not found\n");
}
