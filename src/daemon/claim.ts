// Makes this process the one daemon of a home: take a lock, try the socket again, and only then replace a stale one.

import { once } from "node:events";
import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect, type Server } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../protocol/errors.ts";

/** The lock is held for milliseconds. One this old was left by a process whose pid has since been reused. */
const STALE_LOCK_MS = 10_000;

/** False if another daemon is listening. */
export async function claim(server: Server, home: string, address: string): Promise<boolean> {
  const lock = join(home, "daemon.lock");
  while (!tryLock(lock)) await sleep(5 + Math.random() * 10);
  try {
    if (await answers(address)) return false;
    if (process.platform !== "win32") rmSync(address, { force: true });
    await once(server.listen(address), "listening");
    if (process.platform !== "win32") chmodSync(address, 0o600);
    return true;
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
    if (codeOf(error) !== "EEXIST") throw error;
  }
  try {
    const { ino, mtimeMs } = statSync(lock);
    const holder = Number(readFileSync(lock, "utf8"));
    const stale = Math.abs(Date.now() - mtimeMs) > STALE_LOCK_MS || (holder > 0 && !isAlive(holder));
    const now = statSync(lock);
    if (stale && now.ino === ino && now.mtimeMs === mtimeMs) rmSync(lock);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return false;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function answers(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(address, () => {
      socket.destroy();
      resolve(true);
    });
    // A full backlog is a live daemon too.
    socket.on("error", (error) => resolve(codeOf(error) === "EAGAIN"));
  });
}
