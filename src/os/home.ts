// The private folder that holds our state, and the small helper files that sessions need from it.

import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { CallError, codeOf, quote } from "../protocol/errors.ts";

/** The mark of a folder for everybody, such as /tmp. */
const STICKY = 0o1000;

/** Creates `folder` for this user alone. Whoever can write there can run commands as the user. */
export function ensurePrivate(folder: string): void {
  const refuse = (why: string) => new CallError(`${quote(folder, 200)} ${why}; set TERSETERM_HOME to your own folder`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw refuse(`cannot be created (${codeOf(error)})`);
  }
  if (!process.getuid) return;
  const { uid, mode } = statSync(folder);
  if (uid !== process.getuid()) throw refuse("belongs to another user");
  if (!(mode & 0o077)) return;
  // Closing one of these would lock other people or services out.
  if (mode & STICKY || resolve(folder) === resolve(homedir())) throw refuse("is used by others too");
  chmodSync(folder, 0o700);
}

/** Replaces `path` in one step, so that nobody reads half of it. */
export function writeWhole(path: string, content: string | Buffer, mode = 0o600): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function shortHash(text: string | Buffer): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/**
 * The path of a file called `name` that holds `content`, alone in its folder. The folder is named after the content,
 * so releases do not overwrite each other's files. Undefined if it cannot be written: sessions work without it.
 */
export function helperFile(home: string, name: string, content: string): string | undefined {
  const path = join(home, "helpers", shortHash(content), name);
  try {
    ensurePrivate(home);
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true });
      writeWhole(path, content, 0o700);
    }
    return path;
  } catch {
    return undefined;
  }
}
