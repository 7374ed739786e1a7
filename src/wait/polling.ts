// A watcher that polls sleeps briefly between its looks. A much longer sleep is part of a run, though that has said nothing yet.

import type { JobSample } from "../os/probe/probe.ts";
import { MARGIN, TIMER } from "./timings.ts";

export class Polling {
  /** The longest sleep that has brought no run. */
  #pollMs: number | undefined;
  /** The end of a longer one since the last output. The kernel may give only what is left of it. */
  #longEndsAt: number | undefined;

  /** `longestTimerMs`: since its last output. */
  rests(job: JobSample | undefined, longestTimerMs: number): void {
    this.#longEndsAt = undefined;
    if (job?.fileWatchers.length === 0 && longestTimerMs > 0 && longestTimerMs < TIMER.housekeeping)
      this.#pollMs = Math.max(this.#pollMs ?? 0, longestTimerMs);
  }

  see(job: JobSample | undefined, at: number): void {
    const ms = job?.longestTimerMs ?? 0;
    if (this.#isLong(ms)) this.#longEndsAt ??= at + ms;
  }

  speaks(): void {
    this.#longEndsAt = undefined;
  }

  isInRun(job: JobSample | undefined, at: number): boolean {
    if (this.#longEndsAt === undefined) return this.#isLong(job?.longestTimerMs ?? 0);
    return at < this.#longEndsAt + MARGIN.unseenWake;
  }

  /** A still longer one is as a rule that of a server which the watcher has started. */
  #isLong(ms: number): boolean {
    return this.#pollMs !== undefined && ms > 2 * this.#pollMs + MARGIN.unseenWake && ms < TIMER.housekeeping;
  }
}
