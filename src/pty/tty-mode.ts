// Asks how a program has set its terminal up. Node cannot read termios, so `stty` does.

import { outputOf } from "./run.ts";

export interface TtyMode {
  /** The kernel gathers whole lines; otherwise the program gets each key (raw mode). */
  canonical: boolean;
  echo: boolean;
  /** C-c raises a signal. */
  signals: boolean;
}

/** What a line editor or a full-screen program sets. */
export const RAW: TtyMode = { canonical: false, echo: false, signals: true };

/** In canonical mode the kernel drops, without a word, what a line has beyond this. */
export const CANONICAL_LINE_BYTES = process.platform === "linux" ? 4095 : 1023;

export async function ttyModeOf(device: string | undefined): Promise<TtyMode | undefined> {
  if (!device) return undefined;
  return parseStty(await outputOf("stty", [process.platform === "linux" ? "-F" : "-f", device, "-a"]));
}

export function parseStty(text: string): TtyMode | undefined {
  const flags = new Set(text.split(/[\s;]+/));
  if (!flags.has("icanon") && !flags.has("-icanon")) return undefined;
  return { canonical: flags.has("icanon"), echo: flags.has("echo"), signals: flags.has("isig") };
}
