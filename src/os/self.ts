// How to run this very program again, and how to quote for the shell that will do it.

import { fileURLToPath } from "node:url";

/** Node and the bundle. */
export function selfCommand(): [string, string] {
  return [process.execPath, fileURLToPath(import.meta.url)];
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
