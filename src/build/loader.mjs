// Runs the bundle's parts, each when it is first needed. The build copies this text into the bundle.

import { createRequire } from "node:module";

/** The folder of V8's bytecode for this very bundle, Node and flags. V8 itself would not notice an edited bundle. */
export function codeCacheFolder(bundleUrl, flags, statSync) {
  const name = [process.version, process.arch, statSync(new URL(bundleUrl)).mtimeMs, ...flags].join("-");
  return new URL(`cache/${name.replace(/[^\w.-]/g, "")}/`, bundleUrl);
}

/** The comments that one-file.mjs has written into `source`, by name, and still escaped. */
function sectionsOf(source) {
  const sections = new Map();
  for (let at = source.indexOf("\n/*: "); at >= 0; at = source.indexOf("\n/*: ", at)) {
    const nameEnd = source.indexOf("\n", at + 1);
    const name = source.slice(at + "\n/*: ".length, nameEnd);
    at = source.indexOf("*/", nameEnd);
    sections.set(name, source.slice(nameEnd + 1, at - 1));
  }
  return sections;
}

function unescaped(section) {
  return section?.replace(/@u(....)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/**
 * The sections are comments in the function `program`. Parts are function expressions, named like `./bundle.js`, and the
 * others are compressed files. Returns the `require` of the parts.
 */
export function loader(program, url) {
  const requireOutside = createRequire(url);
  const { existsSync, readFileSync, statSync } = requireOutside("node:fs");
  const { Script } = requireOutside("node:vm");
  const cacheFolder = codeCacheFolder(url, process.execArgv, statSync);
  const cached = existsSync(cacheFolder);
  let sections = sectionsOf(String(program));
  // Bun and some test runners strip the comments from what they load.
  if (sections.size === 0) sections = sectionsOf(readFileSync(new URL(url), "latin1"));
  const bundle = { url, asset: (name) => unescaped(sections.get(name)), import: (name) => import(name) };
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
    if (!sections.has(name)) return requireOutside(name);
    if (!loaded.has(name)) {
      const module = { exports: {} };
      loaded.set(name, module);
      const options = { filename: `terseterm/${name.slice("./".length)}`, cachedData: bytecodeOf(name) };
      new Script(unescaped(sections.get(name)), options).runInThisContext()(module, load, bundle);
      // esbuild's exports are getters, two deep, and every call into another part would go through them.
      module.exports = { __esModule: true, ...module.exports };
    }
    return loaded.get(name).exports;
  };
}
