// How to run this very program again, and how to quote for the shell that will do it.

import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CallError } from "../protocol/errors.ts";

export const BUNDLE_FILE = fileURLToPath(import.meta.url);

/** These load node-pty, but their terminals lose output or die. */
export const OTHER_RUNTIME = process.versions.bun ? "Bun" : process.versions.deno ? "Deno" : undefined;

/** Node and the bundle. */
export function selfCommand(): [string, string] {
  return [OTHER_RUNTIME ? nodeOnPath() : process.execPath, BUNDLE_FILE];
}

/** Bun and Deno put a link to themselves on PATH under Node's name. */
function nodeOnPath(): string {
  const self = realpathSync(process.execPath);
  const node = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, process.platform === "win32" ? "node.exe" : "node"))
    .filter((path) => isAbsolute(path) && !basename(join(path, "..")).startsWith("bun-node"))
    .find((path) => existsSync(path) && realpathSync(path) !== self);
  if (node) return node;
  throw new CallError(
    `terseterm does not run on ${OTHER_RUNTIME}, and there is no node on PATH; install Node 20 or later`,
  );
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
