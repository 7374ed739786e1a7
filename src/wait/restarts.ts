// Where a program may have begun a new run: it announced a restart, or went on after a closing line that was only learned.

import type { LogEnd, Pause } from "./runs.ts";
import { LATE_RUN_MS, OPENING_MS } from "./timings.ts";
import { announcementOf, logsRequest } from "./wording.ts";

/** More than come between two looks. */
const KEPT = 16;
/** More than a cleared screen and a banner. A flood has megabytes in its first moments. */
const OPENING_CHARS = 16_000;

/** Any log may speak of a restart. It was one if a file changed between `editFrom` and `at`. */
export interface Restart {
  before: LogEnd;
  editFrom: number;
  pausedAt: number;
  at: number;
  announced: boolean;
}

/** `beganAt`: when the last run had begun. `rested`: it was known to be over. `learned`: it ended on a line that a run has ended on before. */
export interface Resumed extends Pause {
  beganAt: number;
  rested: boolean;
  learned: boolean;
}

export class Restarts {
  readonly all: Restart[] = [];
  /** The last pause, until the output that has ended it announces something. */
  #resumed: Resumed | undefined;
  #charsSincePause = 0;
  #words: string | undefined;
  /** No other watcher has followed the last restart yet. */
  #mayLead = false;

  resume(resumed: Resumed): void {
    this.#resumed = resumed;
    this.#charsSincePause = 0;
    if (resumed.learned) this.#add(resumed, resumed.to, false);
  }

  /** Only the first words after a pause are looked at. Takes each piece of output in turn. */
  looksAt(text: string, at: number): boolean {
    const isOpening = this.#charsSincePause < OPENING_CHARS;
    this.#charsSincePause += text.length;
    return isOpening && at - (this.#resumed?.to ?? Number.NEGATIVE_INFINITY) < OPENING_MS;
  }

  /** `follows`: one watcher's run has set off another's, as when a compiler's output restarts a server. To a reader they are one. */
  see(lines: string[], at: number, mayWatch: boolean): "restarts" | "follows" | undefined {
    const [said] = lines.flatMap((line) => (logsRequest(line) ? [] : (announcementOf(line) ?? [])));
    const resumed = this.#resumed;
    if (!said || !resumed) return undefined;
    const { from, rested } = resumed;
    const isAgain = said.words === this.#words;
    const opens = said.counts !== "opening" || isAgain || rested;
    if (said.counts !== "anywhere" && !(mayWatch && opens)) return undefined;
    this.#resumed = undefined;
    const follows = this.#mayLead && !isAgain && at - from < LATE_RUN_MS;
    this.#mayLead = !follows;
    if (follows) return "follows";
    this.#words = said.words;
    this.#add(resumed, at, true);
    return "restarts";
  }

  #add({ end, beganAt, from }: Resumed, at: number, announced: boolean): void {
    const editFrom = Math.max(beganAt, at - LATE_RUN_MS);
    if (this.all.push({ before: end, editFrom, pausedAt: from, at, announced }) > KEPT) this.all.shift();
  }
}
