/** Does one piece of work, with a line that names it and then says how long it took. */
export async function step<T>(label: string, work: () => Promise<T>): Promise<T> {
  const startMs = performance.now();
  process.stderr.write(`${label} ... `);
  try {
    const result = await work();
    process.stderr.write(`${((performance.now() - startMs) / 1000).toFixed(1)} s\n`);
    return result;
  } catch (error) {
    process.stderr.write("failed\n");
    throw error;
  }
}

export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}
