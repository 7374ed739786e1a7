// Where the daemon of a home listens.

import { lstatSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { CallError } from "../protocol/errors.ts";
import { ensurePrivate, shortHash } from "../pty/home.ts";

/** macOS allows 103 bytes for a socket's path and Linux 107; Node cuts a longer one without a word. */
const LONGEST_SOCKET_BYTES = 103;

/** Creates the folders that the address needs, and refuses any that somebody else could write to. */
export function prepareAddress(given: string, platform = process.platform): string {
  ensurePrivate(given);
  // Every way of spelling a home must lead to the same daemon.
  const home = realpathSync.native(given);
  if (platform === "win32") return `\\\\.\\pipe\\terseterm-${shortHash(home.toLowerCase())}`;
  const usual = join(home, "daemon.sock");
  if (Buffer.byteLength(usual) <= LONGEST_SOCKET_BYTES) return usual;
  // Not TMPDIR: MCP clients strip it, and the CLI would look elsewhere.
  const short = `/tmp/terseterm-${process.getuid?.()}/${shortHash(home)}.sock`;
  if (lstatSync(dirname(short), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new CallError(`${dirname(short)} is a link; remove it, or set TERSETERM_HOME to a shorter path`);
  }
  ensurePrivate(dirname(short));
  return short;
}
