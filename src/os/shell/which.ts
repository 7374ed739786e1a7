// Finds a program as the system would, with a given environment instead of our own.

import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import { SYSTEM, type System } from "../system.ts";

/** What Windows can start. `npm` lies beside `npm.cmd` there, as a script for Git's bash. */
const WINDOWS_ENDINGS = [".com", ".exe", ".bat", ".cmd"];

export function which(name: string, env: Env, cwd = "/", { platform }: System = SYSTEM): string | undefined {
  const windows = platform === "win32";
  const path = windows ? (variable(env, "PATH") ?? "").replaceAll('"', "").split(";").filter(Boolean) : undefined;
  const folders = (windows ? /[/\\]/ : /\//).test(name) ? [""] : (path ?? (env.PATH ?? "/usr/bin:/bin").split(":"));
  const complete = !windows || WINDOWS_ENDINGS.some((ending) => name.toLowerCase().endsWith(ending));
  for (const folder of folders) {
    const paths = (complete ? [""] : WINDOWS_ENDINGS).map((ending) => resolve(cwd, folder, name + ending));
    const found = paths.find(windows ? isWindowsProgram : isProgram);
    if (found) return found;
  }
  return undefined;
}

/** A program's name without its folder, its `.exe`, or the dash of a login shell. */
export function nameOf(path: string): string {
  return path.replace(/^.*[/\\]|^-/, "").replace(/\.exe$/i, "");
}

/** As Windows looks a variable up: `Path` is `PATH`. */
export function variable(env: Env, name: string): string | undefined {
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A Store app such as wt.exe is on PATH as a link that cannot be followed. */
function isWindowsProgram(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  } catch {
    return false;
  }
}
