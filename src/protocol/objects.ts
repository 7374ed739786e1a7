// Copying objects on the path of every call, and grouping values.

/**
 * `{ ...base, ...more }`. In Node 20 a literal that begins with a spread and then adds a key gives each object a shape
 * of its own, which misses the inline caches of all the code that reads it.
 */
export function extended<A extends object, B extends object>(base: A, more: B): A & B {
  return Object.assign({}, base, more);
}

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
