// The browser's folders: a scratch folder for this run, and the named profile, which one run holds at a time.

import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { BrowseError } from "../errors.ts";

export interface Folders {
  userData: string;
  scratch: string;
  /** Call once the browser runs: its socket's folder is then removed with the scratch folder. */
  adoptSocket(): void;
  release(): void;
}

const REMOVALS = 5;
/**
 * Chromium preloads its address bar's popups as web pages, which doubles the CPU time of a start. A flag that turned
 * them off would replace Playwright's own `--disable-features`.
 */
const FIRST_STATE = { browser: { enabled_labs_experiments: ["webui-omnibox-popup@2", "webui-omnibox-aim-popup@2"] } };

/** Chromium links to a socket in a temporary folder of its own, which it leaves behind when it is signalled. */
const SOCKET = "SingletonSocket";

function socketIn(folder: string): string | undefined {
  const link = join(folder, SOCKET);
  return lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(link) : undefined;
}

/**
 * A dying browser's helpers may add a file meanwhile, and Node's own retries do not list the folder again.
 * A scratch folder that stays is no failure: the next run removes it.
 */
function remove(folder: string): void {
  for (let left = REMOVALS; left > 0; left--) {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 1 });
      return;
    } catch {}
  }
}

function removeRun(scratch: string): void {
  const socket = socketIn(scratch);
  if (socket && /(org\.chromium|com\.google|com\.microsoft)\.[\w.]+$/.test(dirname(socket))) remove(dirname(socket));
  remove(scratch);
}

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
    if (!alive) removeRun(join(runs, run));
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
  const release = () => removeRun(scratch);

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
  const state = join(userData, "Local State");
  if (!existsSync(state)) writeFileSync(state, JSON.stringify(FIRST_STATE));
  const adoptSocket = () => {
    const socket = socketIn(userData);
    if (socket) symlinkSync(socket, join(scratch, SOCKET));
  };
  return { userData, scratch, adoptSocket, release };
}
