/** What was found at one path or URL. */
export type Content =
  | { readonly kind: "text"; readonly text: string; readonly modifiedAtMs?: number }
  /** `mayHidePods` is for faults such as an I/O error, as opposed to a file that can never be a manifest. */
  | { readonly kind: "unreadable"; readonly message: string; readonly mayHidePods: boolean };

/** One look at a source. A source that cannot be reached is unknown, which is not empty. */
export type Reading =
  | { readonly kind: "read"; readonly contents: ReadonlyMap<string, Content> }
  | { readonly kind: "unknown"; readonly message: string };

/** Looks at a source again and again, until the signal aborts. `known` holds the last good texts by their origin. */
export type Feed = (known: ReadonlyMap<string, string>, signal: AbortSignal) => AsyncIterable<Reading>;
