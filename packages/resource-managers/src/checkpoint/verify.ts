/** The content of a CPU or memory checkpoint. A sum that matches vouches for its shape too. */
export function verify<Content extends { readonly policyName: string }>(
  json: unknown,
  policyName: string,
  checksumOf: (content: Content) => number,
): Content {
  const content = (json ?? {}) as Content & { readonly checksum: unknown };
  if (content.policyName !== policyName) {
    throw new Error(
      `it is for the policy ${JSON.stringify(content.policyName ?? "")}, and the policy is now "${policyName}"`,
    );
  }
  if (content.checksum !== checksumOf(content)) throw new Error("its checksum is wrong");
  return content;
}
