// Follows what was written to a terminal until the program has taken it. Until then, a program that is seen
// waiting is only waiting from before: the kernel hands input over on a thread of its own, a moment later.

import type { Look } from "../os/probe/linux.ts";

/** Ample for the kernel's hand-over once the program has been seen to stir. */
const STIRRED_MS = 20;
/** An unfinished line stays in the kernel, and wakes nobody. */
const UNFINISHED_LINE_MS = 50;
/** Input that ought to be read is given up on only after this, which is long even for a badly overloaded machine. */
const IGNORED_MS = 1000;
/** C-c, C-d, C-z and C-\ can have their effect without a byte being read. */
const CONTROLS = [3, 4, 26, 28];
/** The kernel takes these for flow control, and tells nobody. */
const FLOW = [17, 19];

interface Pending {
  bytes: number;
  before: Look | undefined;
  /** Some of it has to be read: a whole line, or any key in raw mode. */
  readable: boolean;
  control: boolean;
}

export class Intake {
  #pending: Pending | undefined;
  /** Counts writes, so that a look from before one can be thrown away. */
  writes = 0;
  /** When the last byte was handed to the kernel. */
  lastAt = 0;

  /** `look` is asked only when there is no earlier write still to be taken. `raw`: the terminal is known to be in raw mode. */
  wrote(bytes: Buffer, look: () => Look | undefined, raw = false): void {
    this.#pending ??= { bytes: 0, before: look(), readable: false, control: false };
    this.#pending.bytes += bytes.length;
    this.#pending.readable ||= bytes.some((byte) => (raw ? !FLOW.includes(byte) : byte === 13 || byte === 10));
    this.#pending.control ||= CONTROLS.some((byte) => bytes.includes(byte));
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
    const { bytes, before, readable, control } = this.#pending;
    const { pid } = look.listener;
    const read = (look.bytesRead.get(pid) ?? 0) - (before?.bytesRead.get(pid) ?? Number.POSITIVE_INFINITY);
    // A program's own timer stirs it too, which says nothing of input that it has to read.
    const stirred = look.fingerprint !== before?.fingerprint && (read !== 0 || control || !readable);
    const patience = stirred ? STIRRED_MS : readable || control ? IGNORED_MS : UNFINISHED_LINE_MS;
    // By the look's own time: this process may have been held up since.
    if (read < bytes && look.at - this.lastAt < patience) return false;
    this.#pending = undefined;
    return true;
  }
}
