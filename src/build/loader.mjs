// Runs the bundle's parts, each when it is first needed. The build copies this text into the bundle.

import { createRequire } from "node:module";

/** The folder of V8's bytecode for this very bundle, Node and flags. V8 itself would not notice an edited bundle. */
export function codeCacheFolder(bundleUrl, flags, statSync) {
  const name = [process.version, process.arch, statSync(new URL(bundleUrl)).mtimeMs, ...flags].join("-");
  return new URL(`cache/${name.replace(/[^\w.-]/g, "")}/`, bundleUrl);
}

/** `parts` are function expressions, and `assets` compressed files, by name. Returns the `require` of the parts. */
export function loader(parts, assets, url) {
  const requireOutside = createRequire(url);
  const { existsSync, readFileSync, statSync } = requireOutside("node:fs");
  const { Script } = requireOutside("node:vm");
  const cacheFolder = codeCacheFolder(url, process.execArgv, statSync);
  const cached = existsSync(cacheFolder);
  const bundle = { url, assets, import: (name) => import(name) };
  const loaded = new Map();

  function bytecodeOf(name) {
    try {
      return cached ? readFileSync(new URL(name, cacheFolder)) : undefined;
    } catch {
      // A new build has removed it.
      return undefined;
    }
  }

  return function load(name) {
    if (!Object.hasOwn(parts, name)) return requireOutside(name);
    if (!loaded.has(name)) {
      const module = { exports: {} };
      loaded.set(name, module);
      const options = { filename: `terseterm/${name.slice("./".length)}`, cachedData: bytecodeOf(name) };
      new Script(parts[name], options).runInThisContext()(module, load, bundle);
      // esbuild's exports are getters, two deep, and every call into another part would go through them.
      module.exports = { __esModule: true, ...module.exports };
    }
    return loaded.get(name).exports;
  };
}
