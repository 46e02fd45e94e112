/** A map that forgets the entry which has gone unused for longest. */
export interface Recent<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): Value;
}

export function createRecent<Value>(capacity: number): Recent<Value> {
  const entries = new Map<string, Value>();

  function set(key: string, value: Value): Value {
    entries.delete(key);
    entries.set(key, value);
    const [oldest = key] = entries.keys();
    if (entries.size > capacity) entries.delete(oldest);
    return value;
  }

  return {
    get(key) {
      const value = entries.get(key);
      return value === undefined ? undefined : set(key, value);
    },
    set,
  };
}
