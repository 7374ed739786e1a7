// Turns the rows that leave a full-screen view into log lines, once each however often the view is scrolled to and fro.

import { trimLine } from "./line-store.ts";

export interface RowSink {
  /** `continues`: the next row belongs to the same line. */
  row(text: string, continues: boolean): void;
  /** The view has skipped ahead from the last row, perhaps past some that it never drew. */
  jumped(): void;
  /** The program has left the alternate screen by itself. */
  closed(): void;
}

/** How far a view can be scrolled back, and forward again, without its rows being kept twice. */
const REMEMBERED_ROWS = 1000;
/** What less and more print, and scroll away at once, when they skip ahead. */
const PAGER_SKIPS = /^\.\.\.skipping(\.\.\.)?$/;
/** A row of a table has at least so many figures. */
const TABLE_FIGURES = 4;
/** Once this many rows have been kept since a table changed, it is part of a text that flows. */
const FLOWING_ROWS = 3;

const hasFigures = (text: string) => (text.match(/\d\S*/g)?.length ?? 0) >= TABLE_FIGURES;

export class ScreenLines {
  readonly #sink: RowSink;
  #kept: string[] = [];
  #count = 0;
  /** So many of the rows that were kept last may be in view again. */
  #returned = 0;
  /** Rows in view that were written into a table above older ones, as by top. They are readings, and no text that flows. */
  #readings = new Set<string>();
  #keptSinceReading = 0;

  constructor(sink: RowSink) {
    this.#sink = sink;
  }

  /** Takes each frame, with the one before it. */
  findReadings(before: string[], after: string[]): void {
    const old = new Set(before);
    const readings = new Set<string>();
    let aboveOlder = false;
    for (const text of after.toReversed()) {
      if (old.has(text)) {
        if (this.#readings.has(text)) readings.add(text);
        aboveOlder = hasFigures(text);
      } else if (!hasFigures(text)) aboveOlder = false;
      else if (aboveOlder) {
        readings.add(text);
        this.#keptSinceReading = 0;
      }
    }
    this.#readings = readings;
  }

  /** A row that the terminal scrolled away. It was printed as a line, so even a blank one counts. */
  addPrinted(text: string, continues: boolean): void {
    const row = tidy(text);
    if (this.#returned > 0) {
      const at = this.#kept.indexOf(row, -this.#returned);
      if (row) this.#returned = at < 0 ? 0 : this.#kept.length - at - 1;
      if (at >= 0 || !row) return;
    }
    if ((!row && this.#kept.length === 0) || PAGER_SKIPS.test(row) || this.#readings.has(row)) return;
    if (++this.#keptSinceReading === FLOWING_ROWS) this.#readings.clear();
    this.#count++;
    if (this.#kept.push(row) > 2 * REMEMBERED_ROWS) this.#kept = this.#kept.slice(-REMEMBERED_ROWS);
    // A program that pads its rows to the margin wraps without meaning to.
    this.#sink.row(text, continues && !text.endsWith("  "));
  }

  /** Rows of a picture, where a run of blank ones is only room. */
  addDrawn(texts: string[]): void {
    for (const text of texts) if (text || this.#kept.at(-1)) this.addPrinted(text, false);
  }

  /** Rows that will be given again when their frame is complete. */
  addEarly(texts: string[]): void {
    const [returned, count] = [this.#returned, this.#count];
    this.addDrawn(texts);
    this.#returned = returned + this.#count - count;
  }

  scrolledBack(rows: number): void {
    this.#returned = Math.min(this.#kept.length, this.#returned + rows);
  }

  forget(): void {
    this.#kept = [];
    this.#returned = 0;
  }
}

/** Without a scroll bar or a frame at its end, which stays behind when the text moves. */
export function tidy(text: string): string {
  const trimmed = trimLine(text);
  return /[│┃║\u2580-\u259f]/.test(trimmed.slice(-1)) && trimmed.at(-2) === " "
    ? trimLine(trimmed.slice(0, -1))
    : trimmed;
}
