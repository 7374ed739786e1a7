// Whether a program is plainly on its way to an end, so that a wait whose caller set no timeout is worth going on with.

import { Load } from "./load.ts";
import type { Observation } from "./observation.ts";
import { HEADWAY, TICKS } from "./timings.ts";

/** `45%`, `[12/400]`, `197 of 400`, `3 von 10`; but no date or path. */
const COUNTER = /(?<![\w./])(?:(\d+(?:\.\d+)?) ?%|(\d+)(?: ?\/ ?| \p{L}{2,3} )(\d+)(?![\w/]))/gu;
/** A counter may have a few lines of detail below it. */
const COUNTER_ROWS = 5;

interface Count {
  done: number;
  total: number;
  at: number;
}

export class Headway {
  readonly #rows: () => string[];
  readonly #deadline: number;
  readonly #load = new Load();
  /** The counter that is on the screen, as first seen and at its last step. */
  #counter: { from: Count; to: Count } | undefined;
  #read = { offset: -1, at: Number.NEGATIVE_INFINITY };

  /** `rows` gives the screen's. The wait ends at `deadline` in any case. */
  constructor(rows: () => string[], deadline: number) {
    this.#rows = rows;
    this.#deadline = deadline;
  }

  /** Takes each observation in turn. True if a counter will be full in time; or, with none that says otherwise, if the job computes. */
  see(now: Observation): boolean {
    this.#load.see(now);
    this.#count(now);
    if (now.verdict !== "working") return false;
    const fullAt = this.#fullAt();
    if (fullAt > this.#deadline) return false;
    return now.at < fullAt + HEADWAY.lateMs || this.#load.computes;
  }

  #count({ offset, at }: Observation): void {
    if (offset === this.#read.offset || at - this.#read.at < TICKS.check) return;
    this.#read = { offset, at };
    const count = countIn(this.#rows().slice(-COUNTER_ROWS), at);
    const known = this.#counter;
    if (!count || count.total !== known?.to.total || count.done < known.to.done)
      this.#counter = count && { from: count, to: count };
    else if (count.done > known.to.done) known.to = count;
  }

  /** At its pace so far. Long ago, if there is no counter that has moved. */
  #fullAt(): number {
    const { from, to } = this.#counter ?? {};
    if (!from || !to || from === to) return Number.NEGATIVE_INFINITY;
    return to.at + ((to.total - to.done) * (to.at - from.at)) / (to.done - from.done);
  }
}

/** The first counter of the last row that has one. */
function countIn(rows: string[], at: number): Count | undefined {
  return rows
    .toReversed()
    .flatMap((row) => [...row.matchAll(COUNTER)])
    .map(([, percent, done, total]) => ({ done: Number(percent ?? done), total: Number(total ?? 100), at }))
    .find(({ done, total }) => done <= total);
}
