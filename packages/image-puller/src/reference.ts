export type ParsedReference =
  | {
      readonly kind: "valid";
      /** In full and without tag or digest, such as `docker.io/library/busybox`. Credentials are matched against it. */
      readonly repository: string;
      readonly tag?: string;
      readonly digest?: string;
    }
  | { readonly kind: "invalid"; readonly message: string };

export const DEFAULT_REGISTRY = "docker.io";

const MAX_REFERENCE_LENGTH = 4096;
const MAX_PATH_LENGTH = 255;
const DIGEST_LENGTHS = new Map([
  ["sha256", 64],
  ["sha384", 96],
  ["sha512", 128],
]);

const LABEL = "[a-zA-Z0-9]+(?:-+[a-zA-Z0-9]+)*";
const REGISTRY = `(?:${LABEL}(?:\\.${LABEL})*|\\[[a-fA-F0-9:]+\\])(?::\\d+)?`;
const SEGMENT = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
const TAG = "\\w[\\w.-]{0,127}";
const DIGEST = "[A-Za-z][A-Za-z0-9]*(?:[-_+.][A-Za-z][A-Za-z0-9]*)*:[0-9a-fA-F]{32,}";
const REFERENCE = new RegExp(`^((?:${REGISTRY}/)?(${SEGMENT}(?:/${SEGMENT})*))(?::(${TAG}))?(?:@(${DIGEST}))?$`);

/** The first segment is a registry only if it could not be a name on Docker Hub. */
function splitRegistry(reference: string): [registry: string, rest: string] {
  const [, first = "", afterFirst = ""] = /^([^/]*)\/(.*)$/s.exec(reference) ?? [];
  const isRegistry = first === "localhost" || /[.:A-Z]/.test(first);
  const rest = isRegistry ? afterFirst : reference;
  if (isRegistry && first !== DEFAULT_REGISTRY && first !== `index.${DEFAULT_REGISTRY}`) return [first, rest];
  return [DEFAULT_REGISTRY, rest.includes("/") ? rest : `library/${rest}`];
}

function digestProblem(digest: string): string | undefined {
  const [algorithm = "", hex = ""] = digest.split(":");
  const length = DIGEST_LENGTHS.get(algorithm);
  if (length === undefined) return "unsupported digest algorithm";
  if (hex.length !== length) return "invalid checksum digest length";
  return hex === hex.toLowerCase() ? undefined : "invalid checksum digest format";
}

/** Accepts what the Go kubelet accepts. Its refusals show in a pod's status, so they are worded alike. */
export function parseImageReference(reference: string): ParsedReference {
  const invalid = (message: string): ParsedReference => ({ kind: "invalid", message });
  if (reference.length > MAX_REFERENCE_LENGTH) return invalid(`longer than ${MAX_REFERENCE_LENGTH} characters`);
  if (/^[a-f0-9]{64}$/.test(reference)) {
    return invalid(`invalid repository name (${reference}), cannot specify 64-byte hexadecimal strings`);
  }
  const [registry, rest] = splitRegistry(reference);
  const [name = ""] = rest.split(":");
  if (name !== name.toLowerCase())
    return invalid(`invalid reference format: repository name (${name}) must be lowercase`);
  const [, repository, path = "", tag, digest] = REFERENCE.exec(`${registry}/${rest}`) ?? [];
  if (repository === undefined) return invalid("invalid reference format");
  if (path.length > MAX_PATH_LENGTH)
    return invalid(`repository name must not be more than ${MAX_PATH_LENGTH} characters`);
  const problem = digest && digestProblem(digest);
  return problem ? invalid(problem) : { kind: "valid", repository, tag, digest };
}
