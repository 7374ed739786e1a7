// Where the lines of a form come back after a long absence: a second outage, or the recovery from one.

import { FEWEST_OF_A_FORM } from "./sentences.ts";

/** An absence is this many lines, and so many times the form's usual spacing, which chance would not give. */
const ABSENCE = { lines: 20, spacings: 20 };
/** A form that comes back more often is part of a cycle, such as a training's epochs. */
const MOST_RETURNS = 6;

export class Episodes {
  readonly #returns: number[] = [];
  #last = 0;
  #gaps = 0;
  #gapLines = 0;

  /** The first line of each episode but the first. */
  get returns(): number[] {
    return this.#returns.length > MOST_RETURNS ? [] : this.#returns;
  }

  /** Takes the form's next line. Returns whether it begins an episode that may be worth showing. */
  add(line: number): boolean {
    if (line < this.#last) return false;
    const gap = line - (this.#last || line);
    this.#last = line;
    const usual = this.#gaps < FEWEST_OF_A_FORM ? Number.POSITIVE_INFINITY : this.#gapLines / this.#gaps;
    if (gap > Math.max(ABSENCE.lines, usual * ABSENCE.spacings)) {
      if (this.#returns.length <= MOST_RETURNS) this.#returns.push(line);
      return this.#returns.length <= MOST_RETURNS;
    }
    this.#gaps++;
    this.#gapLines += gap;
    return false;
  }

  /** The line that was last added is repeated up to this one. */
  extendTo(line: number): void {
    this.#last = line;
  }
}
