/** Whether two words differ only in a stretch of at most two letters: a slip, a swap or a gap. */
function isNear(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return Math.max(a.length, b.length) - head - tail <= Math.min(2, shorter - 2);
}

/** ` (did you mean X?)` for the message about an unknown name, or nothing if no known one is close. */
export function spellingHint(name: string, known: Iterable<string>): string {
  const lower = name.toLowerCase();
  const names = [...known];
  const meant =
    names.find((other) => other.toLowerCase() === lower) ?? names.find((other) => isNear(lower, other.toLowerCase()));
  return meant === undefined ? "" : ` (did you mean ${meant}?)`;
}
