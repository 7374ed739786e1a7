// Finds a program as the system would, with a given environment instead of our own.

import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { Env } from "../protocol/settings.ts";

export function which(name: string, env: Env, cwd = "/"): string | undefined {
  const folders = /[/\\]/.test(name) ? [""] : (env[pathKey(env)] ?? "/usr/bin:/bin").split(delimiter);
  const endings = process.platform === "win32" ? ["", ...(env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").split(";")] : [""];
  for (const folder of folders) {
    const found = endings.map((ending) => resolve(cwd, folder, name + ending)).find(isProgram);
    if (found) return found;
  }
  return undefined;
}

/** Windows spells it `Path`. */
export function pathKey(env: Env): string {
  return "PATH" in env ? "PATH" : (Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH");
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
