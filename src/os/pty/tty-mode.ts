// Asks how a program has set its terminal up. Node cannot read termios, so `stty` does.

import { SYSTEM } from "../system.ts";

export interface TtyMode {
  /** The kernel gathers whole lines; otherwise the program gets each key (raw mode). */
  canonical: boolean;
  echo: boolean;
  /** C-c raises a signal. */
  signals: boolean;
  /** In canonical mode, CR is not turned into the LF that ends a line. */
  keepsReturn?: true;
}

/** What a line editor or a full-screen program sets. */
export const RAW: TtyMode = { canonical: false, echo: false, signals: true };

/** In canonical mode the kernel drops, without a word, what a line has beyond this. Windows has no such mode. */
export function canonicalLineBytes(platform: NodeJS.Platform): number {
  return platform === "linux" ? 4095 : platform === "win32" ? Number.POSITIVE_INFINITY : 1023;
}

/** Undefined on Windows, where a console has no device and tells its mode only to programs on it. */
export async function ttyModeOf(device: string | undefined, system = SYSTEM): Promise<TtyMode | undefined> {
  if (!device) return undefined;
  return parseStty(await system.outputOf("stty", [system.platform === "linux" ? "-F" : "-f", device, "-a"]));
}

export function parseStty(text: string): TtyMode | undefined {
  const flags = new Set(text.split(/[\s;]+/));
  if (!flags.has("icanon") && !flags.has("-icanon")) return undefined;
  const mode = { canonical: flags.has("icanon"), echo: flags.has("echo"), signals: flags.has("isig") };
  return mode.canonical && flags.has("-icrnl") ? { ...mode, keepsReturn: true } : mode;
}
