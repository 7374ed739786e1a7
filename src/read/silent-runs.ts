// Some watchers say nothing until a run's end, so an edit can come before the run's first words and yet too late for it.
// The time at which the file was read tells. Times are on the session's clock.

import { CALM, FILE_CLOCK_MS, OPENING_MS, SILENT_RUN_MS } from "../wait/timings.ts";
import type { Change, Look } from "./edits.ts";

/** `nextRunMs`: the next run has read it, and may be silent for this long. */
export type LateEdit = Change & { nextRunMs?: number };

export class SilentRuns {
  /** The last run that was seen to read an edit: how long before its first words, which file, and after which input. */
  #known: { silenceMs: number; path: string | undefined; inputAt: number } | undefined;

  copy(): SilentRuns {
    const copy = new SilentRuns();
    copy.#known = this.#known && { ...this.#known };
    return copy;
  }

  /** Those of `edits` that came before the last run's words, and that it has not read. */
  lacks(edits: Change[], { runs: { rests }, outputAt, inputAt, isClosed }: Look): LateEdit[] {
    const [first, last] = [rests[0], rests.at(-1)];
    if (!first || !last || !isClosed || outputAt - last.to >= OPENING_MS) return [];
    // Other input may have started another program.
    const known = this.#known?.inputAt === inputAt ? this.#known : undefined;
    const silenceMs = known?.silenceMs ?? first.from - inputAt;
    if (silenceMs < SILENT_RUN_MS) return [];
    return edits.flatMap((edit) => {
      const { path, at, readAt = Number.NaN, madeAt } = edit;
      if (at > last.to) return [];
      // A first run may be slow for its start-up alone, so then the save must also have lain unread for a while.
      const isReadLate = readAt > outputAt - FILE_CLOCK_MS && readAt - at > (known ? 0 : CALM.watcher);
      if (isReadLate) return [{ ...edit, nextRunMs: silenceMs }];
      // Whoever edits a file reads it first, so it takes an earlier run to show that the watcher does.
      const isUnread = readAt < at || readAt === madeAt;
      return isUnread && path === known?.path ? [edit] : [];
    });
  }

  learn(edits: Change[], { runs: { beganAt, rests }, outputAt, inputAt }: Look): void {
    // What an earlier run has read says nothing of the last one's silence.
    const from = rests.at(-1)?.from ?? 0;
    for (const { path, at, readAt = Number.NaN } of edits) {
      if (beganAt === undefined || !(Math.max(at, from) < readAt && readAt <= outputAt + FILE_CLOCK_MS)) continue;
      // A read that comes this soon will not always show.
      this.#known = { silenceMs: beganAt - readAt, path: readAt - at > FILE_CLOCK_MS ? path : undefined, inputAt };
    }
  }
}
