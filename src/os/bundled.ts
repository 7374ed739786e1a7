// What the bundle has besides our code: the files that it carries, and the way from a stack back to the source.

import { SourceMap } from "node:module";
import { brotliDecompressSync } from "node:zlib";

/** Given to each part by src/build/loader.mjs. Tests that import the sources have none. */
declare const BUNDLE: { asset(name: string): string | undefined; import(name: string): Promise<unknown> } | undefined;

const bundle = typeof BUNDLE === "undefined" ? undefined : BUNDLE;

export const IS_BUNDLED = bundle !== undefined;

export function carriedFile(name: string): Buffer | undefined {
  const packed = bundle?.asset(name);
  return packed === undefined ? undefined : brotliDecompressSync(Buffer.from(packed, "base64"));
}

/** Imports an ES module that is installed beside the bundle. */
export function importOutside(name: string): Promise<unknown> {
  return bundle ? bundle.import(name) : import(name);
}

/** The stack with each place in the bundle turned into one in the source, such as `src/wait/rules.ts:12`. */
export function sourceStack(stack: string): string {
  return stack.replace(/terseterm\/([\w-]+\.js):(\d+):(\d+)/g, (place, part, line, column) => {
    const map = carriedFile(`${part}.map`);
    const entry = map && new SourceMap(JSON.parse(map.toString())).findEntry(line - 1, column - 1);
    if (!entry || !("originalSource" in entry)) return place;
    return `${entry.originalSource}:${entry.originalLine + 1}`;
  });
}
