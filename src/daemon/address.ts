// Where the daemon of a home listens.

import { randomBytes } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../os/home.ts";
import { socketAddress } from "../os/socket-address.ts";

/**
 * Windows has one list of pipes for all users, and Node cannot ask who owns one. So that nobody can lie in wait
 * under a known name, each daemon's has a random part, which clients read from this file in the home.
 */
const tokenFile = (home: string) => join(home, "daemon.pipe");
const newToken = () => randomBytes(12).toString("hex");

export function daemonAddress(home: string, platform = process.platform): string {
  return socketAddress(home, platform === "win32" ? `daemon-${readToken(home)}` : "daemon", platform);
}

/** Clears the way for a new daemon. Only for the holder of the lock. */
export function freshAddress(home: string, platform = process.platform): string {
  if (platform === "win32") writeWhole(tokenFile(home), newToken());
  else rmSync(daemonAddress(home, platform), { force: true });
  return daemonAddress(home, platform);
}

/** Keeps clients from a pipe's name once it is free for anybody to take. */
export function retireAddress(home: string, platform = process.platform): void {
  if (platform === "win32") rmSync(tokenFile(home), { force: true });
}

/** With no daemon, one that leads nowhere. */
function readToken(home: string): string {
  try {
    return /^[0-9a-f]{24}$/.exec(readFileSync(tokenFile(home), "utf8"))?.[0] ?? newToken();
  } catch {
    return newToken();
  }
}
