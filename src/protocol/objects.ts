// Copying objects on the path of every call.

/**
 * `{ ...base, ...more }`. In Node 20 a literal that begins with a spread and then adds a key gives each object a shape
 * of its own, which misses the inline caches of all the code that reads it.
 */
export function extended<A extends object, B extends object>(base: A, more: B): A & B {
  return Object.assign({}, base, more);
}
