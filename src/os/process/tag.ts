// A second marker on Linux, for servers such as nginx and redis that detach and then write their title over their
// environment. It is the soft limit on file locks, which Linux has not enforced since 2.4, every child inherits,
// and anybody can read.

import { spawnSync } from "node:child_process";
import { codeOf } from "../../protocol/errors.ts";
import { shortHash } from "../home.ts";
import type { Launch } from "../pty/pty.ts";
import { readProc } from "./procfs.ts";

const PRLIMIT = "/usr/bin/prlimit";

let usable: boolean | undefined;

/** Far above any real use, should the limit ever be enforced again. */
export function tagFor(marker: string): string {
  return String(2 ** 48 + Number.parseInt(shortHash(marker), 16));
}

export function tagOf(pid: number): string | undefined {
  return readProc(`${pid}/limits`)?.match(/^Max file locks +(\d+)/m)?.[1];
}

/** Node cannot set a limit, so prlimit does, and then becomes the program. Without it there is no tag. */
export function tagged(launch: Launch, marker: string): Launch {
  const flags = [`--locks=${tagFor(marker)}:`, "--"];
  if (usable === undefined) {
    const { status, error } = spawnSync(PRLIMIT, [...flags, PRLIMIT, "--version"], { stdio: "ignore", cwd: "/" });
    // A lack of descriptors or processes passes.
    if (!error || codeOf(error) === "ENOENT") usable = status === 0;
  }
  return usable ? { ...launch, file: PRLIMIT, args: [...flags, launch.file, ...launch.args] } : launch;
}

/** The kernel's usual timer slack, in nanoseconds. */
const USUAL_SLACK = 50_000;

/**
 * `su -` resets every limit, but not the timer slack: how late a timer may fire. A session's is a tenth of a
 * millisecond or so, and one of only 131,072 values. That is enough to name a process by, but not to signal it.
 */
export function hintFor(marker: string): string {
  return String(USUAL_SLACK + 1 + (Number.parseInt(shortHash(marker), 16) % 2 ** 17));
}

/** Only root can read another process's. */
export function hintOf(pid: number): string | undefined {
  return readProc(`${pid}/timerslack_ns`)?.trim();
}

export function hintCommand(marker: string): string {
  return `echo ${hintFor(marker)} >/proc/self/timerslack_ns`;
}
