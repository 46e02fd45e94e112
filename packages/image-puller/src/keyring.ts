import { DEFAULT_REGISTRY } from "./reference.ts";

export interface Login {
  readonly username: string;
  readonly password: string;
}

/** Logins by the pattern of the repositories that they are for, such as `*.example.com/team`. */
export type Keyring = readonly { readonly pattern: string; readonly login: Login }[];

/** Docker writes its keys as URLs, some with the registry API's version where a path would be. */
function normalized(pattern: string): string {
  return pattern
    .replace(/^https?:\/\//, "")
    .replace(/^([^/]*)\/v[12]\//, "$1/")
    .replace(/^([^/]*)\/$/, "$1");
}

function split(location: string): { labels: string[]; port: string; path: string } {
  const [authority = ""] = location.split("/", 1);
  const port = /:(\d+)$/.exec(authority)?.[0] ?? "";
  const host = authority.slice(0, authority.length - port.length);
  return { labels: host.split("."), port, path: location.slice(authority.length) };
}

/** Never backtracks, since any user who can write a Secret chooses the pattern. */
function matchesGlob(glob: string, label: string): boolean {
  const [head = "", ...pieces] = glob.split("*");
  const tail = pieces.pop();
  if (tail === undefined) return glob === label;
  let position = head.length;
  for (const piece of pieces) {
    const found = label.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return label.startsWith(head) && label.slice(position).endsWith(tail);
}

/** A `*` stays within one label of the host. The ports must be equal, and the pattern's path a prefix. */
export function matchesRepository(pattern: string, repository: string): boolean {
  const [wanted, actual] = [split(pattern), split(repository)];
  return (
    wanted.port === actual.port &&
    actual.path.startsWith(wanted.path) &&
    wanted.labels.length === actual.labels.length &&
    wanted.labels.every((glob, index) => matchesGlob(glob, actual.labels[index] ?? ""))
  );
}

/** The logins to try for a repository, the most specific first. */
export function loginsFor(keyring: Keyring, repository: string): Login[] {
  const entries = keyring.map(({ pattern, login }) => ({ pattern: normalized(pattern), login }));
  const matching = entries.filter(({ pattern }) => matchesRepository(pattern, repository));
  if (matching.length === 0 && repository.startsWith(`${DEFAULT_REGISTRY}/`)) {
    return entries.filter(({ pattern }) => pattern === `index.${DEFAULT_REGISTRY}`).map(({ login }) => login);
  }
  // In reverse order a longer path comes before its prefix, and a name before a wildcard.
  return matching
    .toSorted((a, b) => Number(a.pattern < b.pattern) - Number(a.pattern > b.pattern))
    .map(({ login }) => login);
}
