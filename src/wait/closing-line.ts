// The line with which a watcher closes a run: one that says so, or the one that it has rested on before.

import { firstWords, saysWatching, soundsUnfinished, withoutTimes } from "./wording.ts";

/** A watcher may put a few lines of key hints, or a rule, under its closing line. */
const HINT_LINES = 1;

const NO_REST = { form: "", ms: 0, meant: false };
/** A silence that was meant to end a wait gives way only to one this many times as long in which the time merely ran out. */
const MEANT_REST = 10;
/** What a watcher's run has found differs from one to the next. In any other job, such a line may end one suite of many. */
const RESULT_COUNT = /\b\d+ (pass|fail|error|warning|problem|test)\w*/gi;

/** `said`: in so many words. `rested`: a watcher has stopped at this line before. */
export type Closing = "said" | "rested" | undefined;

/** A silence that output has ended which no input asked for. */
interface Silence {
  ms: number;
  /** A wait ended in it. An edit follows a reply, while a pause within a run is waited through. */
  replied: boolean;
  /** By `until` or the verdict. */
  meant?: boolean;
  /** The program is known to watch. */
  watches?: boolean;
  /** The first line of that output, if there is a sign that the silence was meant. Any job in rounds starts over. */
  next?: string;
}

export class ClosingLine {
  #rest = NO_REST;
  #watches = false;
  /** The first line that said that a run was over. */
  #said: string | undefined;
  /** The line above that one, while it has been said only once: it may have been a banner, as Sass's is. */
  #aboveBanner: string | undefined;
  #hasGoneOn = false;
  /** The last line that closed a run, and how many blank lines it left. More are the start of the next run. */
  #closed = { form: "", blanks: 0 };

  /** This program says when a run is over, so a pause at any other line is within one. */
  get known(): boolean {
    return this.#said !== undefined;
  }

  /** The same, unless `rows` end as the first run did, with nothing missing but what may have been a banner. */
  isDue(rows: string[]): boolean {
    return this.known && !(this.#aboveBanner && formOf(rows.at(-1)) === this.#aboveBanner);
  }

  /** `rows` were on the screen for a moment. One run may follow another at once. */
  paused(rows: string[]): void {
    if (this.of(rows, 0) !== "said") {
      this.#hasGoneOn = this.known;
      return;
    }
    if (!this.known) this.#aboveBanner = resultAbove(rows);
    else if (this.#hasGoneOn) this.#aboveBanner = undefined;
    this.#said ??= formOf(rows.at(-1));
    // This program does say when a run is over, so a wait that ended elsewhere had ended within one.
    this.#rest = NO_REST;
  }

  /** `rows` were on the screen, above `blanks` empty lines, through a silence. */
  rested(rows: string[], blanks: number, { ms, replied, meant = false, watches = false, next }: Silence): void {
    this.paused(rows);
    this.#watches ||= watches;
    if (replied && !this.isDue(rows)) this.#said = undefined;
    const isEnd = closes(rows) || (this.#rest.form === "" && next !== undefined && startsOver(rows, next));
    const isLonger = ms > this.#rest.ms * (this.#rest.meant && !meant ? MEANT_REST : 1);
    if (replied && isLonger && isEnd) this.#rest = { form: formOf(rows.at(-1)), ms, meant };
    if (this.of(rows, blanks)) this.#closed = { form: formOf(rows.at(-1)), blanks };
  }

  of(rows: string[], blanks: number): Closing {
    const form = formOf(rows.at(-1));
    if (this.#isSame(form, this.#closed.form) && blanks > this.#closed.blanks) return undefined;
    const last = rows.slice(-1 - HINT_LINES);
    if (
      last.some(
        (row, n) => saysWatching(row) && last.slice(n + 1).every((below) => isHint(below) || isPrefixOf(row, below)),
      )
    )
      return "said";
    // A first run may add a clause, as in `build finished, watching for changes`.
    const isShortened = [this.#rest.form, this.#said].some((longer) => longer?.startsWith(`${form}, `));
    const isKnown = this.#isSame(form, this.#rest.form) || (isShortened && closes(rows));
    return isKnown && standsAlone(rows) ? "rested" : undefined;
  }

  #isSame(form: string, other: string): boolean {
    return this.#watches ? withoutResults(form) === withoutResults(other) : form === other;
  }
}

/** The last line neither announces work nor is one more tick of a log. */
export function closes(rows: string[]): boolean {
  return standsAlone(rows) && !soundsUnfinished(formOf(rows.at(-1)));
}

/** The line above the one that says that it watches, if a run could end there. */
function resultAbove(rows: string[]): string | undefined {
  const form = formOf(rows[rows.findLastIndex(saysWatching) - 1]);
  return soundsUnfinished(form) || isHint(form) ? undefined : form;
}

function standsAlone(rows: string[]): boolean {
  const form = formOf(rows.at(-1));
  return form !== "" && rows.length > 1 && withoutResults(form) !== withoutResults(formOf(rows.at(-2)));
}

/** `Warte auf Änderungen...` sounds like work. But after work comes something new, and after it the run begins again. */
function startsOver(rows: string[], next: string): boolean {
  const [opening, ...earlier] = [next, ...rows.slice(0, -1)].map(firstWords);
  const last = firstWords(rows.at(-1) ?? "");
  return standsAlone(rows) && Boolean(opening) && earlier.includes(opening ?? "") && !earlier.includes(last);
}

function formOf(row = ""): string {
  return withoutTimes(row).trim();
}

function withoutResults(form: string): string {
  return form.replace(RESULT_COUNT, "$1");
}

/** An empty line, behind the name that pnpm or concurrently puts before each: `api dev:`. */
function isPrefixOf(row: string, below: string): boolean {
  return row.startsWith(`${below.trimEnd()} `);
}

export function isHint(row: string): boolean {
  return /\bpress\b|\bctrl\W|\bto (quit|exit)\b|^[-=─*_ ]+$/i.test(row);
}
