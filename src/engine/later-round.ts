// For a program whose runs cannot be told apart yet: text that `until` finds from before an edit may be an earlier run's.
// A job that writes files between its rounds looks the same, so the match stands, and the wait only goes on for a while.

import { touchTimes } from "../os/changed-files.ts";
import { textsOf } from "../protocol/runs.ts";
import type { Until } from "../read/until.ts";
import { withoutNumbers } from "../reply/forms/words.ts";
import type { Session } from "../session/session.ts";
import type { Observation } from "../wait/observation.ts";
import { lineAfter, type Pause, type Rest } from "../wait/runs.ts";
import { EDIT_MS, FILE_CLOCK_MS, LATE_RUN_MS } from "../wait/timings.ts";
import { firstWords, namesChange, withoutTimes } from "../wait/wording.ts";

/** A round's first words are looked for this far above its match, and in so much of what follows a pause. */
const ROUND_LINES = 2000;
const OPENING = { lines: 8, worded: 3, chars: 200 };
/** Without a sign of a watcher, `changed` may be said of anything. */
const NAMES_FILE = /\bfiles?\b|\w\.[a-z]+\b/i;

/** For one read. */
export class LaterRound {
  readonly #session: Session;
  readonly #calledAt: number;
  #touches: Promise<number[]> | undefined;
  /** At the last look the program had gone on after an edit, and had not said the text again. */
  isUnderWay = false;

  constructor(session: Session, calledAt: number) {
    this.#session = session;
    this.#calledAt = calledAt;
  }

  /** `until` has matched. */
  async holds(until: Until, { at }: Observation): Promise<boolean> {
    const { state } = this.#session.terminal;
    const waitedMs = at - this.#calledAt;
    this.isUnderWay = false;
    if (state.closingLine.known && state.isAtClosingLine) return false;
    const silence = { from: state.restsFrom, to: this.#calledAt + FILE_CLOCK_MS };
    if (waitedMs < EDIT_MS && (await this.#hasEdit([silence]))) return true;
    const line = state.runs.pauses.length > 0 ? until.lastMatchLine : undefined;
    if (line === undefined) return false;
    const later = state.runs.pauses.filter(({ end }) => lineAfter(end) > line);
    this.isUnderWay = await this.#hasEdit(this.#startingOver(later, line));
    // A watcher will come to rest.
    return this.isUnderWay && (waitedMs < LATE_RUN_MS || (state.reruns && state.isSeenToWatch));
  }

  /** Those after which the program spoke of a change to a file, or said what it had said on its way to `line`. A log that only follows a banner does not. */
  #startingOver(pauses: Pause[], line: number): Pause[] {
    if (pauses.length === 0) return [];
    const { output, mayWatch } = this.#session.terminal.state;
    const { transcript } = output;
    const texts = (first: number, last: number) =>
      transcript
        .runs(Math.max(1, first), last)
        .flatMap(textsOf)
        .map((text) => withoutNumbers(withoutTimes(text.slice(0, OPENING.chars))).trim())
        .filter((text) => /\p{L}/u.test(text));
    const [matched = ""] = texts(line, line);
    // In a log whose lines all begin alike, the first words tell nothing.
    const keyOf = (text: string) => (firstWords(text) === firstWords(matched) ? text : firstWords(text));
    const earlier = new Set(texts(line - ROUND_LINES, line - 1).map(keyOf));
    const isAgain = (text: string) => earlier.has(keyOf(text)) || matched.startsWith(text);
    const lines = pauses.map(({ end }) => lineAfter(end));
    const openings = lines.map((first) => texts(first, first + OPENING.lines).slice(0, mayWatch ? OPENING.worded : 1));
    const opens = (text: string) => isAgain(text) || (namesChange(text) && (mayWatch || NAMES_FILE.test(text)));
    const keys = openings.map((opening) => opening.filter(opens).map(keyOf)[0]);
    // A line that comes alone, and again straight after the next pause, is a log's tick.
    const firsts = openings.map(([first = ""]) => keyOf(first));
    const ticks = firsts.filter((key, n) => key === firsts[n + 1] && lines[n + 1] === (lines[n] ?? 0) + 1);
    return pauses.filter((_, n) => keys[n] && !ticks.includes(keys[n] ?? ""));
  }

  /** A server's files change with its requests. */
  async #hasEdit(silences: Rest[]): Promise<boolean> {
    if (!silences.some(({ from, to }) => from < to)) return false;
    this.#touches ??= touchesIn(this.#session);
    const times = await this.#touches;
    const isEdited = ({ from, to }: Rest) =>
      times.some((time) => time > Math.max(from, to - LATE_RUN_MS) && time <= to);
    return silences.some(isEdited) && (await this.#session.ports()).length === 0;
  }
}

/** When anything was last done to each file in the session's folder, on the session's clock. */
export async function touchesIn({ cwd, events }: Session): Promise<number[]> {
  const epoch = events.epoch();
  return (await touchTimes(cwd)).map((time) => time - epoch);
}
