// When a watcher's runs began, as far as its output shows.

import { stripVTControlCharacters } from "node:util";
import type { Tail } from "../terminal/log/transcript.ts";
import { logsRequest, saysRestarting, withoutTimes } from "./wording.ts";

/** More runs than come between two looks. */
const KEPT = 16;
/** A run's first line comes at the start of a piece of output, or behind the end of the last run. */
const SEARCHED_CHARS = 2000;
/** A run may clear the screen a moment before its first words. */
const OPENING_MS = 100;
/** jest ends a last, empty frame some time after its closing line. */
const ONLY_MODES = /^(\x1b\[\?[\d;]+[hl])+$/;

/** A silence between two runs. */
export interface Rest {
  from: number;
  to: number;
}

/** A log's last lines, which may yet be drawn over, and the number of the first. */
export interface LogEnd {
  line: number;
  seen: readonly string[];
  /** They say that a run is over. */
  closed: boolean;
}

/** Output that announces a new run, as `Restarting` does, and the end of the log before it. */
export interface Restart {
  at: number;
  before: LogEnd;
}

export class Runs {
  readonly rests: Rest[] = [];
  readonly restarts: Restart[] = [];
  /** When the last run began; undefined during the first. */
  beganAt: number | undefined;
  /** The end of the log as it was before that run, where a pause came before it. */
  before: LogEnd | undefined;
  /** The first words after the last rest, once there have been any. */
  #opening: string | undefined;
  #restsSince: number | undefined;
  /** The last pause after which a run may have begun, and the time of the output that ended it. */
  #pause: { end: LogEnd; at: number } | undefined;

  /** The next output that shows begins a run. */
  restsSince(at: number): void {
    this.#restsSince ??= at;
  }

  pausedUntil(at: number, end: LogEnd): void {
    this.#pause = { end, at };
  }

  /** `text` has ended a pause. A server closes no run, so its restarts are all that divides its log. */
  seeRestart(text: string, at: number, { first, texts }: Tail): void {
    if (!firstLines(text).some((line) => saysRestarting(line) && !logsRequest(line))) return;
    if (this.restarts.push({ at, before: { line: first, seen: texts, closed: false } }) > KEPT) this.restarts.shift();
    if (this.beganAt !== undefined) this.beganAt = at;
  }

  /** When the last run ended, if nothing but a server's requests has come since. */
  get endedAt(): number | undefined {
    return this.#restsSince;
  }

  /** A key may ask for a run. */
  typed(at: number): void {
    if (this.beganAt !== undefined) this.beganAt = at;
  }

  see(text: string, at: number): void {
    if (this.#restsSince === undefined || ONLY_MODES.test(text) || onlyRequests(text)) return;
    if (this.rests.push({ from: this.#restsSince, to: at }) > KEPT) this.rests.shift();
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
    if (this.#pause && at - this.#pause.at < OPENING_MS) this.before = this.#pause.end;
  }
}

export function lineAfter({ line, seen }: Pick<LogEnd, "line" | "seen">): number {
  return line + seen.length;
}

function firstLines(text: string): string[] {
  return stripVTControlCharacters(text.slice(0, SEARCHED_CHARS))
    .split(/[\r\n]+/)
    .filter(Boolean);
}

/** A dev server logs requests between its runs. */
function onlyRequests(text: string): boolean {
  const lines = firstLines(text);
  return lines.length > 0 && lines.every(logsRequest);
}

/** Two words: the rest often names the file. */
function firstWords(line: string): string {
  return (withoutTimes(line).match(/\p{L}+/gu) ?? []).slice(0, 2).join(" ");
}
