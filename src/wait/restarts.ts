// The restarts that a program has announced. A server closes no run, so they are all that divides its log.

import type { LogEnd, Pause } from "./runs.ts";
import { LATE_RUN_MS, OPENING_MS } from "./timings.ts";
import { announcementOf, logsRequest } from "./wording.ts";

/** More than come between two looks. */
const KEPT = 16;

/** Any log may speak of a restart. It was one if a file changed between `editFrom` and `at`. */
export interface Restart {
  before: LogEnd;
  editFrom: number;
  at: number;
}

/** `beganAt`: when the last run had begun. `rested`: it was known to be over. */
export interface Resumed extends Pause {
  beganAt: number;
  rested: boolean;
}

export class Restarts {
  readonly all: Restart[] = [];
  /** The last pause, until the output that has ended it announces something. */
  #resumed: Resumed | undefined;
  #words: string | undefined;
  /** No other watcher has followed the last restart yet. */
  #mayLead = false;

  resume(resumed: Resumed): void {
    this.#resumed = resumed;
  }

  /** Only the first words after a pause are looked at. */
  looksAt(at: number): boolean {
    return at - (this.#resumed?.to ?? Number.NEGATIVE_INFINITY) < OPENING_MS;
  }

  /** `follows`: one watcher's run has set off another's, as when a compiler's output restarts a server. To a reader they are one. */
  see(lines: string[], at: number, mayWatch: boolean): "restarts" | "follows" | undefined {
    const [said] = lines.flatMap((line) => (logsRequest(line) ? [] : (announcementOf(line) ?? [])));
    if (!said || !this.#resumed) return undefined;
    const { from, end, beganAt, rested } = this.#resumed;
    const isAgain = said.words === this.#words;
    const opens = said.counts !== "opening" || isAgain || rested;
    if (said.counts !== "anywhere" && !(mayWatch && opens)) return undefined;
    this.#resumed = undefined;
    const follows = this.#mayLead && !isAgain && at - from < LATE_RUN_MS;
    this.#mayLead = !follows;
    if (follows) return "follows";
    this.#words = said.words;
    if (this.all.push({ before: end, editFrom: Math.max(beganAt, at - LATE_RUN_MS), at }) > KEPT) this.all.shift();
    return "restarts";
  }
}
