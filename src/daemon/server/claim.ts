// Makes this process the one daemon of a home: take a lock, try the socket again, and only then replace a stale one.

import { once } from "node:events";
import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ensurePrivate } from "../../os/home.ts";
import { answers } from "../../os/socket-address.ts";
import { codeOf } from "../../protocol/errors.ts";
import { daemonAddress, freshAddress } from "../address.ts";

/** The lock is held for milliseconds. One this old was left by a process whose pid has since been reused. */
const STALE_LOCK_MS = 10_000;
/** Daemons that start together must not try again together. */
const RETRY_MS = { least: 5, spread: 10 };

/** Resolves with the address that `server` listens on, or with nothing if another daemon is listening. */
export async function claim(server: Server, home: string): Promise<string | undefined> {
  ensurePrivate(home);
  const lock = join(home, "daemon.lock");
  while (!tryLock(lock)) await sleep(RETRY_MS.least + Math.random() * RETRY_MS.spread);
  try {
    if (await answers(daemonAddress(home))) return undefined;
    const address = freshAddress(home);
    await once(server.listen(address), "listening");
    if (process.platform !== "win32") chmodSync(address, 0o600);
    return address;
  } finally {
    rmSync(lock, { force: true });
  }
}

function tryLock(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    // On a full disk the file is made, and only the pid is missing.
    if ((error as NodeJS.ErrnoException).syscall === "write") return true;
    if (codeOf(error) !== "EEXIST" && !isBeingDeleted(error)) throw error;
  }
  try {
    const { ino, mtimeMs } = statSync(lock);
    const holder = Number(readFileSync(lock, "utf8"));
    const stale = Math.abs(Date.now() - mtimeMs) > STALE_LOCK_MS || (holder > 0 && !isAlive(holder));
    if (stale) removeStale(lock, ino, mtimeMs);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" && !isBeingDeleted(error)) throw error;
  }
  return false;
}

/** Under a lock of its own: of two that found it stale, the slower would otherwise remove the next holder's. */
function removeStale(lock: string, ino: number, mtimeMs: number): void {
  const removal = `${lock}.stale`;
  if (!tryLock(removal)) return;
  try {
    const now = statSync(lock);
    if (now.ino === ino && now.mtimeMs === mtimeMs) rmSync(lock);
  } finally {
    rmSync(removal, { force: true });
  }
}

/** Windows refuses to open a file whose deletion is under way. */
function isBeingDeleted(error: unknown): boolean {
  return process.platform === "win32" && (codeOf(error) === "EPERM" || codeOf(error) === "EBUSY");
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
