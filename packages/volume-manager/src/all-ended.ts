/** `Promise.all` that fails only once everything has ended, so that no file call outlives its operation. */
export async function allEnded(work: readonly Promise<unknown>[]): Promise<void> {
  const failure = (await Promise.allSettled(work)).find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
}
