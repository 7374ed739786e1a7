// Where a private socket of a home lives, and whether anybody listens there.

import { lstatSync, realpathSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { CallError, codeOf } from "../protocol/errors.ts";
import { ensurePrivate, shortHash } from "./home.ts";

/** macOS allows 103 bytes for a socket's path and Linux 107; Node cuts a longer one without a word. */
const LONGEST_SOCKET_BYTES = 103;

/** Creates the folders that the address needs, and refuses any that somebody else could write to. */
export function socketAddress(given: string, name: string, platform = process.platform): string {
  ensurePrivate(given);
  // Every way of spelling a home must lead to the same socket.
  const home = realpathSync.native(given);
  if (platform === "win32") return `\\\\.\\pipe\\terseterm-${shortHash(home.toLowerCase())}-${name}`;
  const usual = join(home, `${name}.sock`);
  if (Buffer.byteLength(usual) <= LONGEST_SOCKET_BYTES) return usual;
  // Not TMPDIR: MCP clients strip it, and the CLI would look elsewhere.
  const short = `/tmp/terseterm-${process.getuid?.()}/${shortHash(home)}-${name}.sock`;
  if (lstatSync(dirname(short), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new CallError(`${dirname(short)} is a link; remove it, or set TERSETERM_HOME to a shorter path`);
  }
  ensurePrivate(dirname(short));
  return short;
}

export function answers(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(address, () => {
      socket.destroy();
      resolve(true);
    });
    // A full backlog is a live listener too.
    socket.on("error", (error) => resolve(codeOf(error) === "EAGAIN"));
  });
}
