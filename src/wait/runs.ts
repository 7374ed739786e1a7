// When a watcher's runs began, as far as its output shows.

import { stripVTControlCharacters } from "node:util";
import { withoutTimes } from "./wording.ts";

/** More runs than come between two looks. */
const KEPT_RESTS = 16;
/** A run's first line comes at the start of a piece of output, or behind the end of the last run. */
const SEARCHED_CHARS = 2000;

/** A silence between two runs. */
export interface Rest {
  from: number;
  to: number;
}

export class Runs {
  readonly rests: Rest[] = [];
  /** When the last run began; undefined during the first. */
  beganAt: number | undefined;
  /** The first words after the last rest, once there have been any. */
  #opening: string | undefined;

  rested(rest: Rest): void {
    if (this.rests.push(rest) > KEPT_RESTS) this.rests.shift();
    this.beganAt = rest.to;
    this.#opening = undefined;
  }

  /** A key may ask for a run. */
  typed(at: number): void {
    if (this.beganAt !== undefined) this.beganAt = at;
  }

  /** A watcher that abandons a run for a newer change does not rest, but it says its opening words again. */
  see(text: string, at: number): void {
    const lines = stripVTControlCharacters(text.slice(0, SEARCHED_CHARS)).split(/[\r\n]+/);
    const openings = lines.map(firstWords).filter(Boolean);
    if (this.#opening === undefined) this.#opening = openings[0];
    else if (openings.some((words) => words === this.#opening)) this.beganAt = at;
  }
}

/** Two words: the rest often names the file. */
function firstWords(line: string): string {
  return (withoutTimes(line).match(/\p{L}+/gu) ?? []).slice(0, 2).join(" ");
}
