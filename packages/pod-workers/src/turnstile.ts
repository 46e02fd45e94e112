import type { Clock } from "@kubelet-ts/base";

/** Lets `perTurn` callers through in one turn of the event loop, in order. The rest wait for a later turn. */
export function createTurnstile(clock: Clock, perTurn: number): () => Promise<void> {
  const queue: (() => void)[] = [];
  let passed = 0;

  function letThrough(pass: () => void): void {
    if (passed === 0) clock.after(0, nextTurn);
    passed += 1;
    pass();
  }

  function nextTurn(): void {
    passed = 0;
    queue.splice(0, perTurn).forEach(letThrough);
  }

  return () => new Promise((resolve) => (passed < perTurn ? letThrough(resolve) : queue.push(resolve)));
}
