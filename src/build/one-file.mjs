// Joins esbuild's chunks into one ES module in which each is a string, compiled when it is first imported.
// Node parses all the code in a file before it runs any, and most of ours is not needed to answer an MCP client.

import { basename } from "node:path";
import { transform } from "esbuild";

const LOADER = `
const loaded = new Map();
const requireOutside = createRequire(import.meta.url);
function load(name) {
  if (!Object.hasOwn(CHUNKS, name)) return requireOutside(name);
  if (!loaded.has(name)) {
    const module = { exports: {} };
    loaded.set(name, module);
    new Function("module", "require", "bundleUrl", CHUNKS[name])(module, load, import.meta.url);
  }
  return loaded.get(name).exports;
}`;

/** `files` are the outputs of a build with `splitting`; `entry` is the name of the one whose `exports` the module has. */
export async function oneFile(files, entry, exports) {
  const chunks = files.map(async ({ path, text }) => {
    const linked = text.replace(/\bimport\(("\.\/[\w.-]+\.js")\)/g, "(async () => require($1))()");
    const options = { format: "cjs", minify: true, lineLimit: 200, define: { "import.meta.url": "bundleUrl" } };
    const { code } = await transform(linked, options);
    return `"./${basename(path)}": ${literal(`"use strict";${code}//# sourceURL=terseterm/${basename(path)}`)}`;
  });
  return `#!/usr/bin/env node
import { createRequire } from "node:module";
const CHUNKS = {
${(await Promise.all(chunks)).join(",\n")}
};${LOADER}
export const { ${exports.join(", ")} } = load("./${entry}");
`;
}

/** In ASCII, which Node reads without decoding it, and in quotes, which it scans six times as fast as a template. */
function literal(code) {
  const ascii = (char) => (char === "\n" ? "\\n\\\n" : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `'${code.replace(/[\\']/g, "\\$&").replace(/[^ -~]/g, ascii)}'`;
}
