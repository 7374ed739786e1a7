// The browser's folders: a scratch folder for this run, and the named profile, which one run holds at a time.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BrowseError } from "../errors.ts";

export interface Folders {
  userData: string;
  scratch: string;
  release(): void;
}

/** A browser that is shutting down may still add a file to a folder while it is removed. */
const REMOVE = { recursive: true, force: true, maxRetries: 5 };

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
}

/** Scratch folders are named `PID-random`. Those of runs that were killed are removed; the others are returned. */
function liveRuns(runs: string): string[] {
  return readdirSync(runs).filter((run) => {
    const alive = isAlive(Number.parseInt(run, 10));
    if (!alive) rmSync(join(runs, run), REMOVE);
    return alive;
  });
}

export function claimFolders(home: string, profile?: string): Folders {
  if (profile !== undefined && !/^\w[\w.-]{0,63}$/.test(profile)) {
    throw new BrowseError(`a profile name is up to 64 letters, digits, "_", "." and "-", not "${profile}"`);
  }
  const runs = join(home, "browser", "runs");
  mkdirSync(runs, { recursive: true, mode: 0o700 });
  const scratch = mkdtempSync(join(runs, `${process.pid}-`));
  const release = () => rmSync(scratch, REMOVE);

  // Claiming before looking means that two runs starting at once can't both get the profile.
  const claim = `holds-${profile}`;
  if (profile) writeFileSync(join(scratch, claim), "");
  const others = liveRuns(runs).filter((run) => join(runs, run) !== scratch);
  const holder = profile && others.find((run) => existsSync(join(runs, run, claim)));
  if (holder) {
    release();
    const pid = Number.parseInt(holder, 10);
    throw new BrowseError(`profile "${profile}" is in use by process ${pid}; stop that browser or use another name`);
  }
  const userData = profile ? join(home, "browser", "profiles", profile) : join(scratch, "profile");
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  return { userData, scratch, release };
}
