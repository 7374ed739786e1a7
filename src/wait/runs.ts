// When a watcher's runs began, as far as its output shows.

import { stripVTControlCharacters } from "node:util";
import { Restarts } from "./restarts.ts";
import { OPENING_MS } from "./timings.ts";
import { firstWords, logsRequest } from "./wording.ts";

/** More runs than come between two looks. */
const KEPT_RESTS = 16;
/** A run's first line comes at the start of a piece of output, or behind the end of the last run. */
const SEARCHED_CHARS = 2000;
/** jest ends a last, empty frame some time after its closing line. */
const ONLY_MODES = /^(\x1b\[\?[\d;]+[hl])+$/;

/** A silence between two runs, or the time of a run. */
export interface Rest {
  from: number;
  to: number;
}

/** A log's last lines, which may yet be drawn over, and the number of the first. */
export interface LogEnd {
  line: number;
  seen: readonly string[];
}

/** A silence, and the end of the log during it. */
export interface Pause extends Rest {
  end: LogEnd;
  /** That end says that a run is over. */
  closed?: boolean;
}

export class Runs {
  /** The first, which ends the first run, and the last few. */
  readonly rests: Rest[] = [];
  /** The last silences, long or with a reply in them, after a whole line, any of which may have been a rest. */
  readonly pauses: Pause[] = [];
  readonly restarts = new Restarts();
  /** The last run that came to a closing line and has been followed by more. */
  previous: Rest | undefined;
  /** When the last run began; undefined during the first. */
  beganAt: number | undefined;
  /** The end of the log as it was before that run, where a pause came before it. */
  before: LogEnd | undefined;
  /** The same for the last run that came after a closing line. */
  closed: LogEnd | undefined;
  /** The first words after the last rest, once there have been any. */
  #opening: string | undefined;
  #restsSince: number | undefined;
  /** The last pause after which a run may have begun. */
  #pause: Pause | undefined;

  /** The next output that shows begins a run. */
  restsSince(at: number): void {
    this.#restsSince ??= at;
  }

  paused(pause: Pause): void {
    this.#pause = pause;
  }

  /** Output follows a closing line that came `at`. */
  goesOnAfter(at: number): void {
    this.previous = { from: this.beganAt ?? 0, to: at };
  }

  keepPause(pause: Pause): void {
    if (this.pauses.push(pause) > KEPT_RESTS) this.pauses.shift();
  }

  /** Output is about to end this pause, however short. A first run began with the input. */
  resumes(pause: Pause, inputAt: number, learned = false): void {
    this.restarts.resume({
      ...pause,
      learned,
      beganAt: this.beganAt ?? inputAt,
      rested: this.#restsSince !== undefined,
    });
  }

  seeRestart(text: string, at: number, mayWatch: boolean): void {
    const seen = this.restarts.looksAt(text, at) && this.restarts.see(firstLines(text), at, mayWatch);
    if (seen && this.beganAt !== undefined) this.beganAt = at;
    if (seen === "follows") this.#pause = undefined;
  }

  /** When the runs after the first began, as far as that is kept. */
  get starts(): number[] {
    const kept = [...this.rests.map(({ to }) => to), ...this.restarts.all.map(({ at }) => at)];
    return this.beganAt === undefined ? kept : [...kept, this.beganAt];
  }

  /** When the last run ended, if nothing but a server's requests has come since. */
  get endedAt(): number | undefined {
    return this.#restsSince;
  }

  /** The first log line of the last run, unless something was typed since the one before it ended: a key may run a part only. */
  latestFrom(inputAt: number): number | undefined {
    const { before } = this;
    const isUnasked = before && (this.rests.at(-1)?.from ?? 0) > inputAt;
    return isUnasked ? firstLineAfter(before) : undefined;
  }

  /** A key may ask for a run. */
  typed(at: number): void {
    if (this.beganAt !== undefined) this.beganAt = at;
  }

  see(text: string, at: number): void {
    if (this.#restsSince === undefined || ONLY_MODES.test(text) || onlyRequests(text)) return;
    if (this.rests.push({ from: this.#restsSince, to: at }) > KEPT_RESTS) this.rests.splice(1, 1);
    this.#begin(at);
    this.#opening = this.#restsSince = undefined;
  }

  /** A watcher that abandons a run for a newer change does not rest, but it says its opening words again. */
  seeWords(text: string, at: number): void {
    const openings = firstLines(text)
      .filter((line) => !logsRequest(line))
      .map(firstWords)
      .filter(Boolean);
    if (this.#opening === undefined) this.#opening = openings[0];
    else if (openings.some((words) => words === this.#opening)) this.#begin(at);
  }

  #begin(at: number): void {
    this.beganAt = at;
    if (!this.#pause || at - this.#pause.to >= OPENING_MS) return;
    this.before = this.#pause.end;
    if (this.#pause.closed) this.closed = this.before;
  }
}

export function firstLines(text: string): string[] {
  return stripVTControlCharacters(text.slice(0, SEARCHED_CHARS))
    .split(/[\r\n]+/)
    .filter(Boolean);
}

/** A dev server logs requests between its runs. */
function onlyRequests(text: string): boolean {
  const lines = firstLines(text);
  return lines.length > 0 && lines.every(logsRequest);
}

/** Empty lines at that end may yet be written on. */
export const firstLineAfter = ({ line, seen }: LogEnd) => line + seen.findLastIndex(Boolean) + 1;

export function lineAfter({ line, seen }: Pick<LogEnd, "line" | "seen">): number {
  return line + seen.length;
}
