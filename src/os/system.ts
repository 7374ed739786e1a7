// The operating system as this folder meets it. Functions take one as their last argument, so any can be tried on any.

import { outputOf } from "./run.ts";

export interface System {
  platform: NodeJS.Platform;
  outputOf(tool: string, args: string[]): Promise<string>;
  /** A negative `pid` is a group. False if the process has gone, or is not ours to signal. */
  send(pid: number, signal: NodeJS.Signals): boolean;
}

export const SYSTEM: System = { platform: process.platform, outputOf, send };

function send(pid: number, signal: NodeJS.Signals): boolean {
  // 0 would be our own group, and -1 everybody.
  if (!(Math.abs(pid) > 1)) return false;
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
