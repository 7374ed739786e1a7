// A second marker on Linux, for servers such as nginx and redis that detach and then write their title over their
// environment. It is the soft limit on file locks, which Linux has not enforced since 2.4, every child inherits,
// and anybody can read.

import { shortHash } from "../home.ts";
import { readProc } from "./procfs.ts";

/** Far above any real use, should the limit ever be enforced again. */
export function tagFor(marker: string): string {
  return String(2 ** 48 + Number.parseInt(shortHash(marker), 16));
}

export function tagOf(pid: number): string | undefined {
  return readProc(`${pid}/limits`)?.match(/^Max file locks +(\d+)/m)?.[1];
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

/** For `sh`, as Node can set neither. dash calls that limit `-w`. Where it fails there is no tag. */
export function tagCommand(marker: string): string {
  const tag = tagFor(marker);
  return `ulimit -S -x ${tag} || ulimit -S -w ${tag}; echo ${hintFor(marker)} >/proc/self/timerslack_ns`;
}
