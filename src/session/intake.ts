// Follows what was written to a terminal until the program has taken it. Until then, a program that is seen
// waiting is only waiting from before: the kernel hands input over on a thread of its own, a moment later.

import type { Look } from "../pty/probe.ts";

/** Ample for the kernel's hand-over once the program has been seen to stir. */
const STIRRED_MS = 20;
/** An unfinished line stays in the kernel, and wakes nobody. */
const UNFINISHED_LINE_MS = 50;
/** Enter or a control key should wake somebody, even on a machine that is badly overloaded. */
const IGNORED_MS = 500;

/** Enter in both its forms, C-c, C-d and C-z. */
const WAKING_BYTES = [13, 10, 3, 4, 26];

export class Intake {
  #pending: { bytes: number; before: Look | undefined; wakes: boolean } | undefined;
  /** Counts writes, so that a look from before one can be thrown away. */
  writes = 0;
  /** When the last byte was handed to the kernel. */
  lastAt = 0;

  /** `look` is asked only when there is no earlier write still to be taken. */
  wrote(bytes: Buffer, look: () => Look | undefined): void {
    this.#pending ??= { bytes: 0, before: look(), wakes: false };
    this.#pending.bytes += bytes.length;
    this.#pending.wakes ||= bytes.some((byte) => WAKING_BYTES.includes(byte));
    this.writes++;
    this.lastAt = performance.now();
  }

  /** Whether a program that `look` shows waiting is waiting for more than has been written. */
  taken(look: Look | undefined, unsentBytes: number): boolean {
    if (unsentBytes > 0) {
      this.lastAt = performance.now();
      return false;
    }
    if (!look) this.#pending = undefined;
    if (!this.#pending || !look?.listener) return true;
    const { bytes, before, wakes } = this.#pending;
    const { pid } = look.listener;
    const read = (look.bytesRead.get(pid) ?? 0) - (before?.bytesRead.get(pid) ?? Number.POSITIVE_INFINITY);
    const stirred = look.fingerprint !== before?.fingerprint;
    const patience = stirred ? STIRRED_MS : wakes ? IGNORED_MS : UNFINISHED_LINE_MS;
    if (read < bytes && performance.now() - this.lastAt < patience) return false;
    this.#pending = undefined;
    return true;
  }
}
