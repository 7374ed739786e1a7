// When a log's lines came. Progress trickles and data comes at once, which a file of the same text could not tell.

import type { LogFacts } from "../protocol/results.ts";
import type { Transcript } from "../terminal/log/transcript.ts";

type Arrival = NonNullable<LogFacts["arrivals"]>[number];

/** Lines closer together than this came at once. */
const TICK_MS = 20;
/** Past this many, the older half lose every other entry. */
const MOST_ENTRIES = 2048;

export class Arrivals {
  #entries: Arrival[] = [];
  #checkedAt = Number.NEGATIVE_INFINITY;

  /** Output is about to be added to `transcript`. */
  note(at: number, transcript: Transcript): void {
    if (at - this.#checkedAt < TICK_MS) return;
    this.#checkedAt = at;
    const { line } = transcript.tail().cursor;
    // A line that is still being written, or is drawn again, came when it was last touched.
    while ((this.#entries.at(-1)?.line ?? 0) >= line) this.#entries.pop();
    if (this.#entries.push({ line, at: Math.round(at) }) > MOST_ENTRIES)
      this.#entries = this.#entries.filter((_, n) => n % 2 === 0 || n > MOST_ENTRIES / 2);
  }

  /** The entries that cover the lines from `line` on. */
  from(line: number): Arrival[] {
    return this.#entries.slice(
      Math.max(
        0,
        this.#entries.findLastIndex((entry) => entry.line <= line),
      ),
    );
  }
}
