// The files under a folder that have changed lately, as far as a short look at their times finds them.

import { existsSync, type Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, sep } from "node:path";

export interface ChangedFile {
  /** From the folder. */
  path: string;
  /** In milliseconds since 1970. */
  changedAt: number;
  /** 0 where the file system does not keep it. */
  madeAt: number;
  /** As a rule, the first read since the change. Some file systems keep no reads. */
  readAt: number;
}

interface Entry {
  path: string;
  stats: Stats;
}

/** A larger tree is looked at from the top down, as far as these allow. The time is for a disk that hangs. */
const MOST = { entries: 3000, ms: 1000 };
/** An editor may set a file's mode this long after it has written it. */
const SAVE_MS = 1000;
/** Hidden names, editors' backups, logs and databases, and the usual folders of dependencies and of what is built. */
const NO_SOURCE =
  /^\.|~$|\.(log|pid|db|sqlite3?)(-\w+)?$|^(node_modules|__pycache__|venv|vendor|target|dist|coverage)$/;
/** What is built there may be another watcher's source. */
const BUILT = "dist";

export interface FolderChanges {
  changed: ChangedFile[];
  deleted: Pick<ChangedFile, "path" | "changedAt">[];
  /** Of all its files, for the next look to tell deletions by. */
  paths: string[];
}

/** `known`: the `paths` of an earlier look. */
export async function changedFiles(folder: string, since: number, known: string[] = []): Promise<FolderChanges> {
  const entries = await entriesUnder(folder);
  const files = entries.filter(({ stats }) => stats.isFile());
  const changed = files
    .map(({ path, stats }) => ({
      path,
      changedAt: changeTime(stats),
      madeAt: stats.birthtimeMs,
      readAt: stats.atimeMs,
    }))
    .filter(({ changedAt }) => changedAt > since && changedAt <= Date.now() + 1);
  // A look that was cut short has not listed all that is there.
  const deleted = unlisted(known, entries).filter(
    ({ path, changedAt }) => changedAt > since && !existsSync(join(folder, path)),
  );
  return { changed, deleted, paths: files.map(({ path }) => path) };
}

/** A deletion has the time of its folder's last change, unless that made or moved another entry. */
function unlisted(known: string[], entries: Entry[]): FolderChanges["deleted"] {
  const listed = new Map(entries.map(({ path, stats }) => [path || ".", stats]));
  const explained = new Set(
    entries
      .filter(({ path, stats }) => path && stats.ctimeMs >= (listed.get(dirname(path))?.mtimeMs ?? 0))
      .map(({ path }) => dirname(path)),
  );
  return known.flatMap((path) => {
    if (listed.has(path)) return [];
    let folder = dirname(path);
    while (folder !== "." && !listed.has(folder)) folder = dirname(folder);
    return explained.has(folder) ? [] : { path, changedAt: listed.get(folder)?.mtimeMs ?? 0 };
  });
}

/** A backup that `mv` or `cp -p` has put back keeps the time of its last write. */
function changeTime({ mtimeMs, ctimeMs }: Stats): number {
  return ctimeMs - mtimeMs > SAVE_MS ? ctimeMs : mtimeMs;
}

/** When anything was last done to each file and folder. That includes a move or a deletion, but also a mere `chmod`. */
export async function touchTimes(folder: string): Promise<number[]> {
  return (await entriesUnder(folder)).map(({ stats }) => stats.ctimeMs);
}

export interface FileUse {
  writtenAt: number;
  readAt: number;
  isBuilt: boolean;
}

/** When each file was last written and read, also among what is built. */
export async function fileUses(folder: string): Promise<FileUse[]> {
  return (await entriesUnder(folder, BUILT))
    .filter(({ stats }) => stats.isFile())
    .map(({ path, stats }) => ({
      writtenAt: stats.mtimeMs,
      readAt: stats.atimeMs,
      isBuilt: path.split(sep).includes(BUILT),
    }));
}

async function entriesUnder(folder: string, also?: string): Promise<Entry[]> {
  // The root is no project's folder, and macOS asks the user before a program may look into some of what a home holds.
  if (folder === dirname(folder) || (folder === homedir() && process.platform === "darwin")) return [];
  const found: Entry[] = [];
  const folders = [""];
  let left = MOST.entries;

  async function check(path: string): Promise<void> {
    const stats = await lstat(join(folder, path)).catch(() => undefined);
    if (stats) found.push({ path, stats });
  }
  async function walk(): Promise<void> {
    for (const inner of folders) {
      if (left <= 0) return;
      const all = await readdir(join(folder, inner), { withFileTypes: true }).catch(() => []);
      const entries = all.filter(({ name }) => name === also || !NO_SOURCE.test(name)).slice(0, Math.max(0, left));
      left -= entries.length;
      folders.push(...entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(inner, name)));
      const files = entries.filter((entry) => entry.isFile()).map(({ name }) => join(inner, name));
      await Promise.all([inner, ...files].map(check));
    }
  }

  await new Promise((resolve) => {
    const timer = setTimeout(resolve, MOST.ms);
    void walk().then(() => resolve(clearTimeout(timer)));
  });
  left = 0;
  return [...found];
}
