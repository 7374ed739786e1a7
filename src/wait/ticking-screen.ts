// Notices a screen on which only digits change, as on a clock: such output never calms down, yet is no sign of work.

import { TICKS } from "./timings.ts";

/** One changed number is an answer, not a clock. */
const FEWEST_TICKS = 3;

export interface Picture {
  rows: string[];
  cursorLine: number;
}

export class TickingScreen {
  #last: Picture | undefined;
  #since = 0;
  #ticks = 0;
  #checkedAt = Number.NEGATIVE_INFINITY;

  /** Takes a complete picture, unless the last was taken only just now. */
  see(at: number, picture: () => Picture): void {
    if (at - this.#checkedAt < TICKS.check) return;
    const next = picture();
    this.#ticks = this.#last && isTick(this.#last, next) ? this.#ticks + 1 : 0;
    if (this.#ticks === 0) this.#since = at;
    this.#last = next;
    this.#checkedAt = at;
  }

  /** How long the screen has been ticking; 0 unless the present picture is one more tick. */
  tickingMs(at: number, picture: () => Picture): number {
    return this.#ticks >= FEWEST_TICKS && this.#last && isTick(this.#last, picture()) ? at - this.#since : 0;
  }
}

function isTick(before: Picture, after: Picture): boolean {
  const form = ({ rows, cursorLine }: Picture) => `${cursorLine} ${rows.join("\n").replace(/[\d ]+/g, "0")}`;
  if (form(before) !== form(after)) return false;
  // Numbered lines that scroll by differ only in digits too, but each of them was on another row before.
  const changed = after.rows.filter((row, y) => row !== before.rows[y]);
  return changed.filter((row) => before.rows.includes(row)).length <= changed.length / 2;
}
