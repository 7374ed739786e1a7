// Joins esbuild's chunks into one ES module in which each is a comment, compiled when it is first imported.
// Node parses all the code in a file before it runs any, and most of ours is not needed to answer an MCP client.
// It passes over comments several times as fast as over strings.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { decode, encode } from "@jridgewell/sourcemap-codec";
import { transform } from "esbuild";

/**
 * `files` are the outputs of a build with `splitting` and inline source maps.
 * Resolves with the parts, and with the assets that lead from a place in each back to the source.
 */
export async function toParts(files) {
  const parts = {};
  const maps = {};
  const options = {
    format: "cjs",
    minify: true,
    lineLimit: 200,
    sourcemap: "external",
    sourcesContent: false,
    banner: '(function (module, require, terseterm) {"use strict";',
    footer: "})",
    // A part has no `import()` of its own. This makes it a `require`, which finds the other parts.
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "terseterm.url", BUNDLE: "terseterm" },
  };
  const results = await Promise.all(files.map(({ text }) => transform(text, options)));
  for (const [index, { code, map }] of results.entries()) {
    const name = basename(files[index].path);
    const { sources, mappings } = JSON.parse(map);
    const fromRoot = sources.map((source) => source.replace(/^.*?(node_modules\/)|^\.\.\//, "$1"));
    parts[`./${name}`] = code;
    maps[`${name}.map`] = JSON.stringify({ version: 3, sources: fromRoot, names: [], mappings: linesOnly(mappings) });
  }
  return { parts, maps };
}

/** Without the columns a map is a fifth of the size, and every start of the bundle scans it. */
function linesOnly(mappings) {
  const startsLine = ([, file, line], index, all) => file !== all[index - 1]?.[1] || line !== all[index - 1]?.[2];
  const withoutColumn = (segment) => (segment.length > 1 ? [...segment.slice(0, 3), 0] : segment);
  return encode(decode(mappings).map((segments) => segments.filter(startsLine).map(withoutColumn)));
}

/** `entry` is the name of the part whose `exports` the module has. */
export function oneFile(parts, assets, entry, exports) {
  const sections = [
    ...Object.entries(parts),
    ...Object.entries(assets).map(([name, content]) => [name, packed(content)]),
  ];
  return `#!/usr/bin/env node
${readFileSync(new URL("loader.mjs", import.meta.url), "utf8").replace(/^export |^\/\/.*\s+/gm, "")}
export const { ${exports.join(", ")} } = loader(program, import.meta.url)("./${entry}");

// \`loader\` reads these comments, so they must not be stripped.
function program() {
${sections.map(([name, text]) => section(name, text)).join("")}}
`;
}

/** The highest quality saves a tenth of the size, and takes twenty times as long. */
export function packed(content) {
  return brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }).toString("base64");
}

/**
 * What the loader's `sectionsOf` reads. It is ASCII, which Node decodes fastest: any other character, and one that would
 * end the comment, is `@u` and its code.
 */
function section(name, text) {
  const escaped = (char) => `@u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `/*: ${name}\n${text.replace(/[^ -~\n]|@(?=u)|\*(?=\/)/g, escaped)}\n*/\n`;
}
