// Picks out the rows that pass through a full-screen program's view: those that leave it at the top, whether the
// terminal scrolled them or the program drew the others higher.

import type { Frames } from "./pane.ts";
import type { Row } from "./row.ts";
import { type RowSink, ScreenLines, tidy } from "./screen-lines.ts";
import { FEWEST_ROWS, type Shift, shiftIn, WORDED } from "./shift.ts";

/** A program without frames may wipe its view, and be seen this often before it has drawn it again. */
const MOST_WIPED_FRAMES = 3;

const worded = (texts: string[]) => texts.filter((text) => WORDED.test(text));

export class PassingRows {
  readonly #sink: RowSink;
  readonly #lines: ScreenLines;
  /** The last frame. */
  #texts: string[] = [];
  /** The rows that have been seen to scroll. */
  #view: { top: number; bottom: number } | undefined;
  /** The rows into which text has just been coming, by scrolling or by filling blank ones. */
  #flow: { top: number; bottom: number } | undefined;
  #wipedFrames = 0;

  constructor(sink: RowSink) {
    this.#sink = sink;
    this.#lines = new ScreenLines(sink);
  }

  /** Takes a frame. */
  see(rows: Row[]): void {
    const texts = rows.map((row) => row.text());
    const differs = (text: string, y: number) => text !== this.#texts[y];
    const first = texts.findIndex(differs);
    const several = first !== texts.findLastIndex(differs);
    // A line that is printed at the end of the text changes nothing else.
    if (several || (first >= 0 && texts[first + 1])) {
      const frames = { before: this.#texts.map(tidy), after: texts.map(tidy) };
      if (several && !this.#compare(frames)) return;
      this.#lines.findReadings(frames.before, frames.after);
    }
    this.#texts = texts;
  }

  /** Takes what may be only the start of a frame. Nothing need follow it, so rows that have left are kept at once. */
  glance(rows: Row[]): void {
    const after = rows.map((row) => tidy(row.text()));
    const { frames, shift } = shiftIn({ before: this.#texts.map(tidy), after });
    if (shift && shift.witnesses >= FEWEST_ROWS) this.#lines.addEarly(this.#leaving(frames, shift) ?? []);
  }

  /** The terminal has scrolled the last frame's rows from `top` to `bottom` by one. */
  scrolled(top: number, bottom: number, continues: boolean): void {
    const [text = ""] = this.#texts.splice(top, 1);
    this.#texts.splice(bottom, 0, "");
    this.#view = this.#flow = { top, bottom };
    this.#lines.addPrinted(text, continues);
  }

  /** What is left in a view that has scrolled is the end of its text. */
  end(): void {
    if (this.#view) this.#keep(this.#texts.slice(this.#view.top, this.#view.bottom + 1).map(tidy));
    if (this.#view) this.#sink.closed();
    this.forget();
    this.#lines.forget();
  }

  keepAll(rows: Row[]): void {
    const last = rows.findLastIndex((row) => !row.blank);
    this.#lines.findReadings([], []);
    for (let y = 0; y <= last; y++) this.#lines.addPrinted(rows[y]?.text() ?? "", y < last && !!rows[y + 1]?.wrapped);
    this.forget();
  }

  forget(): void {
    this.#texts = [];
    this.#view = this.#flow = undefined;
  }

  /** False if the frame is taken to be half drawn. */
  #compare(whole: Frames): boolean {
    const { frames, shift } = shiftIn(whole);
    if (shift && this.#scrolls(shift)) {
      const leaving = this.#leaving(frames, shift);
      if (shift.by < 0) this.#lines.scrolledBack(-shift.by);
      else if (leaving) {
        this.#lines.addDrawn(leaving);
        const bottom = Math.max(shift.bottom + shift.by, this.#view?.bottom ?? 0);
        this.#view = this.#flow = { top: shift.top, bottom };
      }
    } else {
      const wiped = worded(whole.after).length * 2 < worded(whole.before).length;
      if (wiped && this.#wipedFrames++ < MOST_WIPED_FRAMES) return false;
      this.#redrawn(whole, wiped);
    }
    this.#wipedFrames = 0;
    return true;
  }

  #scrolls({ witnesses, top }: Shift): boolean {
    return witnesses >= FEWEST_ROWS || top <= (this.#view?.top ?? -1);
  }

  #leaving({ before, after }: Frames, { by, top }: Shift): string[] | undefined {
    const viewTop = Math.min(top, this.#view?.top ?? top);
    const stayed = worded(before.slice(viewTop, top).filter((text, n) => text === after[viewTop + n]));
    // Where rows of the view stayed, something under them was deleted, and nothing scrolled.
    if (by < 0 || stayed.length >= FEWEST_ROWS) return undefined;
    // A heading that sticks to the top covers the view's first row.
    return before.slice(stayed.length > 0 ? top : viewTop, top + by);
  }

  /** Nothing has moved. Text may have filled blank rows, or more than a view's worth may have come at once. */
  #redrawn({ before, after }: Frames, wiped: boolean): void {
    const flow = this.#flow;
    const old = flow ? before.slice(flow.top, flow.bottom + 1) : [];
    // A row is still there if another pane has only been drawn beside it.
    const hasGrown = (text: string, n: number) => /[│┃║|]$/.test(text) && after[(flow?.top ?? 0) + n]?.startsWith(text);
    const lost = worded(old.filter((text, n) => !after.includes(text) && !hasGrown(text, n)));
    const fuller = worded(after).length > worded(before).length;
    if (lost.length >= FEWEST_ROWS && lost.length > worded(old).length - FEWEST_ROWS && (this.#view || fuller)) {
      const gone = old.filter((text) => !text || !after.includes(text));
      this.#keep(gone);
      if (!wiped) this.#sink.jumped();
      // It may only be covered, and come back.
      this.#lines.scrolledBack(gone.length);
      this.#flow = undefined;
      if (wiped) this.#view = undefined;
    } else if (!this.#view && fuller && worded(before).some((text) => after.includes(text))) {
      const isNew = (y: number) => WORDED.test(after[y] ?? "") && !before.includes(after[y] ?? "");
      let bottom = after.findLastIndex((_, y) => isNew(y) && !before[y]);
      if (bottom < 0) return;
      while (isNew(bottom + 1)) bottom++;
      this.#flow = { top: 0, bottom };
    }
  }

  #keep(texts: string[]): void {
    this.#lines.addDrawn(texts.slice(0, texts.findLastIndex(Boolean) + 1));
  }
}
