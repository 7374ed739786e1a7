// Fills a failure's digest with the lines most likely to explain it, whatever their words. Stretches of text grow back
// from the end, and both ways from each error; the more one has taken, the less its next line is worth.

import type { Entry } from "../forms/survey.ts";
import { withoutNumbers } from "../forms/words.ts";
import { tokensOf } from "../lines.ts";
import { type Excerpt, LINE_BYTES, span } from "./excerpt.ts";
import { fillerIn } from "./filler.ts";
import { MOST_SPELT_OUT } from "./kinds.ts";
import type { Reading } from "./reading.ts";
import type { Trouble } from "./trouble.ts";

/** What a stretch is worth at first, and after how many tokens it is worth half. */
const END = { worth: 1, half: 200 };
const AFTER_ERROR = { worth: 1, half: 200 };
const BEFORE_ERROR = { worth: 0.7, half: 40 };
/** The share of that for a line which is only logged as an error, or only mentions one. */
const WEAK = 0.25;
/** And for a line of which the log has many like it. */
const FORMED = 0.5;
/** A line uses its stretch up faster if the log has many of its form, and slower if it is shown anyway. */
const WEAR = { formed: 2, shown: 0.5, gap: 30 };
/** So many lines of one wording are taken. Warnings are counted anyway. */
const MOST_REPEATS = { usual: 5, ofFlood: 2, ofWarning: 1 };
/** Only so many errors are looked around. */
const MOST_ERRORS = 40;
/** Fewer lines of filler than this cost less than their mark. More end the surroundings of an error. */
const FILLER_LINES = 3;

interface Growth {
  /** The index of the next entry. */
  at: number;
  step: 1 | -1;
  worth: number;
  /** After this many tokens it is worth half as much. */
  half: number;
  spent: number;
}

export class Surroundings {
  readonly #entries: Entry[];
  readonly #excerpt: Excerpt;
  readonly #isFiller: (entry: Entry) => boolean;
  readonly #end: Growth;
  readonly #growths: Growth[];
  /** How often lines of each wording were taken. */
  readonly #taken = new Map<string, number>();
  #counted = new Set<number>();

  constructor(reading: Reading, excerpt: Excerpt) {
    const { entries } = reading.index;
    this.#entries = entries;
    this.#excerpt = excerpt;
    this.#isFiller = fillerIn(reading);
    this.#end = { at: entries.length - 1, step: -1, ...END, spent: 0 };
    const places = new Map(entries.map(({ line }, at) => [line, at]));
    const around = (line: number, worth: number): Growth[] => [
      { at: places.get(line) ?? 0, step: 1, worth: worth * AFTER_ERROR.worth, half: AFTER_ERROR.half, spent: 0 },
      {
        at: (places.get(line) ?? 0) - 1,
        step: -1,
        worth: worth * BEFORE_ERROR.worth,
        half: BEFORE_ERROR.half,
        spent: 0,
      },
    ];
    this.#growths = [
      this.#end,
      ...reading.errors.slice(-MOST_ERRORS).flatMap(({ line, logged }) => around(line, logged ? WEAK : 1)),
      ...reading.mentions.slice(-MOST_ERRORS).flatMap(({ line }) => around(line, WEAK)),
    ];
  }

  /** The last lines that aren't routine, for this many tokens. */
  showEnd(tokens: number): void {
    const target = this.#excerpt.tokens + tokens;
    while (this.#excerpt.tokens < target && this.#end.worth > 0) this.#grow(this.#end);
  }

  /** Until the excerpt costs `tokens`. `repeats` are errors that a count stands for. */
  fillTo(tokens: number, repeats: Trouble[]): void {
    this.#counted = new Set(repeats.flatMap(({ first, last }) => span(first, last)));
    const worthOf = ({ at, worth, spent, half }: Growth) =>
      (worth * (this.#entries[at]?.form ? FORMED : 1)) / (1 + spent / half);
    while (this.#excerpt.tokens < tokens) {
      const best = this.#growths.reduce((a, b) => (worthOf(b) > worthOf(a) ? b : a));
      if (best.worth === 0) return;
      this.#grow(best);
    }
  }

  #grow(growth: Growth): void {
    const passed: Entry[] = [];
    let skipped = 0;
    let entry = this.#entries[growth.at];
    while (entry && (!entry.text || this.#isFiller(entry) || this.#isRepeat(entry))) {
      passed.push(entry);
      skipped += Number(entry.text !== "");
      growth.at += growth.step;
      entry = growth === this.#end || skipped <= FILLER_LINES ? this.#entries[growth.at] : undefined;
    }
    if (!entry) {
      growth.worth = 0;
      return;
    }
    growth.at += growth.step;
    const bridged = passed.length < FILLER_LINES && !passed.some(this.#isFiller) ? passed : [];
    if (bridged !== passed && skipped > 0) growth.spent += WEAR.gap;
    const text = entry.text.slice(0, LINE_BYTES.explaining);
    growth.spent += tokensOf(text) * (entry.form ? WEAR.formed : 1) * (this.#excerpt.has(entry.line) ? WEAR.shown : 1);
    if (!this.#excerpt.has(entry.line)) this.#taken.set(wordingOf(entry), (this.#taken.get(wordingOf(entry)) ?? 0) + 1);
    if (
      !this.#excerpt.add(
        [...bridged, entry].map(({ line }) => line),
        LINE_BYTES.plain,
      )
    )
      growth.worth = 0;
  }

  #isRepeat(entry: Entry): boolean {
    const { usual, ofFlood, ofWarning } = MOST_REPEATS;
    const most = entry.wording === "warning" ? ofWarning : (entry.form?.count ?? 0) > MOST_SPELT_OUT ? ofFlood : usual;
    return this.#counted.has(entry.line) || (this.#taken.get(wordingOf(entry)) ?? 0) >= most;
  }
}

/** Without its numbers, and with a bar of any length the same. */
const wordingOf = ({ text }: Entry) => withoutNumbers(text.slice(0, LINE_BYTES.explaining)).replace(/(.)\1+/g, "$1");
