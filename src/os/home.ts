// The private folder that holds our state, and the small helper files that sessions need from it.

import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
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
 * A folder that holds just `files`, by name. It is named after their content, so releases do not overwrite each
 * other's files. Undefined if it cannot be written: sessions work without it.
 */
export function helperFolder(home: string, files: Record<string, string>): string | undefined {
  const folder = join(home, "helpers", shortHash(Object.values(files).join("\0")));
  try {
    ensurePrivate(home);
    for (const [name, content] of Object.entries(files)) {
      if (existsSync(join(folder, name))) continue;
      mkdirSync(folder, { recursive: true });
      writeWhole(join(folder, name), content, 0o700);
    }
    return folder;
  } catch {
    return undefined;
  }
}

/** The path of a helper that is alone in its folder. */
export function helperFile(home: string, name: string, content: string): string | undefined {
  const folder = helperFolder(home, { [name]: content });
  return folder && join(folder, name);
}

export const NO_HISTORY_LINK = "no-history";

/**
 * What HISTFILE is set to: a link to /dev/null. `history -a` complains of an empty name, and root's `rm $HISTFILE`
 * must not take /dev/null itself.
 */
export function noHistoryFile(home: string): string | undefined {
  const link = join(home, "helpers", NO_HISTORY_LINK);
  try {
    ensurePrivate(home);
    if (lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return link;
    mkdirSync(join(home, "helpers"), { recursive: true });
    rmSync(link, { force: true });
    symlinkSync("/dev/null", link);
    return link;
  } catch (error) {
    return codeOf(error) === "EEXIST" ? link : undefined;
  }
}
