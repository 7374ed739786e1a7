// Starts a program on a pty, after checking what the system would only report from inside the child.

import { accessSync, constants, existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { CallError, messageOf, quote } from "../../protocol/errors.ts";
import { tagCommand } from "../process/tag.ts";
import { MARKER } from "../shell/environment.ts";
import { which } from "../shell/which.ts";
import { SYSTEM } from "../system.ts";
import { withPrologue } from "./prologue.ts";
import type { Launch, Pty, PtyEvents } from "./pty.ts";
import { UnixPty } from "./unix-pty.ts";
import { WindowsPty } from "./windows-pty.ts";

export function checkLaunch({ file, cwd, env }: Pick<Launch, "file" | "cwd" | "env">, system = SYSTEM): void {
  if (!canEnter(cwd)) throw new CallError(`cwd ${quote(cwd, 200)} is no folder that can be entered; pass another cwd`);
  if (which(file, env, cwd, system)) return;
  const exists = /[/\\]/.test(file) && existsSync(resolve(cwd, file));
  throw new CallError(
    exists
      ? `no program ${quote(file, 200)}: it is not an executable file; chmod +x it, or start its interpreter`
      : `no program ${quote(file, 200)}; check its name and PATH`,
  );
}

export function spawnPty(launch: Launch, events: PtyEvents, system = SYSTEM): Pty {
  try {
    if (system.platform === "win32") return new WindowsPty(launch, events, system);
    const marker = system.platform === "linux" ? launch.env[MARKER] : undefined;
    return new UnixPty(withPrologue(launch, marker ? tagCommand(marker) : undefined), events);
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
