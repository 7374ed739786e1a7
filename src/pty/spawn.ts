// Starts a program on a pty, after checking what the system would only report from inside the child.

import { accessSync, constants, statSync } from "node:fs";
import { CallError, messageOf, quote } from "../protocol/errors.ts";
import type { Launch, Pty, PtyEvents } from "./pty.ts";
import { UnixPty } from "./unix-pty.ts";
import { which } from "./which.ts";
import { WindowsPty } from "./windows-pty.ts";

export function checkLaunch({ file, cwd, env }: Pick<Launch, "file" | "cwd" | "env">): void {
  if (!canEnter(cwd)) throw new CallError(`cwd ${quote(cwd, 200)} is no folder that can be entered; pass another cwd`);
  if (!which(file, env, cwd)) throw new CallError(`no program ${quote(file, 200)}; check its name and PATH`);
}

export function spawnPty(launch: Launch, events: PtyEvents): Pty {
  try {
    return process.platform === "win32" ? new WindowsPty(launch, events) : new UnixPty(launch, events);
  } catch (error) {
    if (error instanceof CallError) throw error;
    throw new CallError(
      `cannot open a terminal (${messageOf(error)}); stop some sessions, or raise the limit on open files or processes`,
    );
  }
}

function canEnter(folder: string): boolean {
  try {
    accessSync(folder, constants.X_OK);
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}
