// A session's log text: what a person would be left seeing, as numbered lines.
// Finished lines never change. The last few, still on the screen, can.

import type { Run } from "../../protocol/results.ts";
import { runOf, sliceRuns } from "../../protocol/runs.ts";
import { COLOURS, Scanner, startOfLastLines } from "../scanner.ts";
import type { Emulator } from "../screen/emulator.ts";
import { AlternateGrid } from "./alternate-grid.ts";
import type { Excerpt } from "./excerpts.ts";
import { Grid } from "./grid.ts";
import { GridWriter } from "./grid-writer.ts";
import { type DropListener, LineStore } from "./line-store.ts";
import { type Cursor, type Tail, tailOf } from "./tail.ts";

export type { Cursor, Tail };

/** Fewer regular lines in a row than this are not worth a block of their own. */
const BULK_CHARS = 1024;
/** Plain text with so few newlines that this much of it may stay on the screen is not held back. */
const HELD_CHARS = 256 * 1024;
/** More full-screen programs than come and go between two reads. */
const SCREEN_SPANS = 64;

export class Transcript {
  readonly #store: LineStore;
  readonly #grid: Grid;
  readonly #alternate: AlternateGrid;
  /** The lines that the last full-screen programs showed. */
  readonly #fromScreen: { first: number; last: number }[] = [];
  readonly #plainScanner: Scanner;
  /** A call asks for the tail some thirty times. It holds until the writer's next token, or a change made here. */
  #tail: { value: Tail; tokens: number } | undefined;
  readonly #writer: GridWriter;
  /** Plain text that the grid has not been given yet, since more may come and scroll it away. */
  #held = "";
  /** How much of that was there when it was last searched for lines that have scrolled away. */
  #searched = 0;
  /** The last line after which a full-screen view skipped ahead, perhaps past rows that it never drew. */
  jumpedAfter = 0;
  /** The last line of the last full-screen program that scrolled, and then left the alternate screen by itself. */
  closedAfter = 0;

  constructor(emulator: Emulator, capacity: number) {
    const { cols, rows } = emulator;
    this.#store = new LineStore(capacity);
    this.#grid = new Grid(this.#store, cols, rows);
    this.#alternate = new AlternateGrid(this.#store, cols, rows, {
      row: (text, continues) => this.#addFromScreen(() => this.#store.addRow(text, continues)),
      closed: () => {
        this.closedAfter = this.#store.count;
      },
      jumped: () => {
        this.jumpedAfter = this.#store.count;
      },
    });
    this.#writer = new GridWriter(this.#grid, this.#alternate, emulator);
    this.#plainScanner = new Scanner(this.#writer);
  }

  get writer(): GridWriter {
    this.flush();
    return this.#writer;
  }

  /** The number of the oldest line that is kept. */
  get first(): number {
    this.flush();
    return this.#store.first;
  }

  get allocatedBytes(): number {
    return this.#store.allocatedBytes + this.#grid.used * this.#grid.cols * 8 + this.#held.length * 2;
  }

  /** Takes text that `plainLength` accepted. Lines that scroll away before anybody looks never touch the grid. */
  writePlain(coloured: string): void {
    this.#held += coloured;
    if (!this.#writer.ordinary) this.flush();
    else if (this.#held.length >= Math.max(BULK_CHARS, 2 * this.#searched)) this.#storeLeavingLines();
    if (this.#searched > HELD_CHARS) this.flush();
  }

  /** Applies the text that is held back. Every reader does so; whoever changes the emulator's modes or size must do it first. */
  flush(): void {
    if (!this.#held) return;
    const held = this.#held;
    this.#held = "";
    this.#searched = 0;
    this.#tail = undefined;
    this.#plainScanner.push(held);
    this.#store.sealRaw();
  }

  #storeLeavingLines(): void {
    const grid = this.#grid;
    const end = startOfLastLines(this.#held, grid.rows.length);
    const leaving = this.#held.slice(0, end);
    this.#held = this.#held.slice(end);
    this.#searched = this.#held.length;
    const text = leaving.includes("\x1b") ? leaving.replace(COLOURS, "") : leaving;
    for (let at = 0; at < text.length; ) {
      const { stop, count } = regularLines(text, at, text.length);
      if (stop - at >= BULK_CHARS && atFreshLine(grid)) {
        grid.scrollUp(grid.y);
        grid.moveTo(0, 0);
        this.#store.addRaw(text.slice(at, stop), count);
        at = stop;
      } else {
        const next = text.indexOf("\n", stop - at >= BULK_CHARS || stop === at ? at : stop - 1) + 1;
        this.#plainScanner.push(text.slice(at, next));
        at = next;
      }
    }
  }

  /** A piece of output has ended. */
  pause(): void {
    if (this.#writer.grid === this.#alternate) this.#alternate.pause();
  }

  /** Follows the emulator, which has been resized. */
  resize({ cols, rows, terminal: { buffer } }: Emulator): void {
    this.#tail = undefined;
    // The screen cuts the line that is being printed, and goes on where the cursor now is.
    const { x, row } = this.#grid;
    if (x >= row.cells.length && row.cells.length > buffer.normal.cursorX) row.squeeze(buffer.normal.cursorX);
    this.#alternate.resize(cols, rows, buffer.alternate.cursorY);
    this.#grid.resize(cols, rows, buffer.normal.cursorY);
    this.writer.grid.x = buffer.active.cursorX;
  }

  /** The program on the alternate screen has died. Returns the number of its picture's first line. */
  keepPicture(): number {
    this.#addFromScreen(() => {});
    const first = this.#store.count + 1;
    this.#alternate.keepPicture();
    return first;
  }

  /** Those lines of `runs` that were rows of the alternate screen. */
  fromScreen(runs: Run[]): Run[] {
    return this.#fromScreen.flatMap(({ first, last }) => sliceRuns(runs, first, last));
  }

  tail(): Tail {
    const { tokens } = this.writer;
    if (this.#tail?.tokens !== tokens) this.#tail = { value: tailOf(this.#grid, this.#store), tokens };
    return this.#tail.value;
  }

  /** The kept lines from `from` to `to`, both included. */
  runs(from: number, to = Number.POSITIVE_INFINITY, tail = this.tail()): Run[] {
    this.flush();
    const runs = this.#store.runs(from, to);
    const first = Math.max(from, tail.first);
    const texts = to < first ? [] : tail.texts.slice(first - tail.first, to + 1 - tail.first);
    if (texts.length > 0) runs.push(runOf(first, texts));
    return runs;
  }

  /** What is kept of the dropped lines from `from` to `to`. */
  excerpts(from: number, to = Number.POSITIVE_INFINITY): Excerpt[] {
    this.flush();
    return this.#store.excerpts.between(from, to);
  }

  /** Gives `listener` the lines that are dropped from now on, until the function that it returns is called. */
  onDrop(listener: DropListener): () => void {
    this.flush();
    this.#store.dropListeners.add(listener);
    return () => void this.#store.dropListeners.delete(listener);
  }

  /** The older finished lines from about `from` on, untidied: perhaps with CRs and trailing spaces. */
  roughRuns(from: number): readonly Run[] {
    this.flush();
    return this.#store.blocksFrom(from);
  }

  /** What the normal screen holds came first, so it is finished first. */
  #addFromScreen(add: () => void): void {
    this.#tail = undefined;
    if (this.#grid.used > 0) this.#grid.clear();
    const first = this.#store.count + 1;
    add();
    const span = this.#fromScreen.at(-1);
    if (span?.last === first - 1) span.last = this.#store.count;
    else if (this.#fromScreen.push({ first, last: this.#store.count }) > SCREEN_SPANS) this.#fromScreen.shift();
  }
}

function atFreshLine({ x, y, row, height }: Grid): boolean {
  return x === 0 && height === y + 1 && row.cells.length === 0 && !row.wrapped;
}

/** The lines from `at` that end in CRLF and hold no other CR: where they stop, and how many they are. */
function regularLines(text: string, at: number, end: number): { stop: number; count: number } {
  let stop = at;
  let count = 0;
  while (stop < end) {
    const newline = text.indexOf("\n", stop);
    if (text.charCodeAt(newline - 1) !== 13 || text.indexOf("\r", stop) !== newline - 1) break;
    stop = newline + 1;
    count++;
  }
  return { stop, count };
}
