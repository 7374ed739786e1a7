// A session's log text: what a person would be left seeing, as numbered lines.
// Finished lines never change. The last few, still on the screen, can.

import type { Run } from "../../protocol/results.ts";
import { runOf, sliceRuns } from "../../protocol/runs.ts";
import { COLOURS, Scanner, startOfLastLines } from "../scanner.ts";
import { Grid } from "./grid.ts";
import { GridWriter } from "./grid-writer.ts";
import { LineStore, trimLine } from "./line-store.ts";

/** The lines that can still change. */
export interface Tail {
  first: number;
  texts: string[];
  /** For each line, how many rows below the cursor it starts. */
  rowsFromCursor: number[];
  cursor: Cursor;
}

export interface Cursor {
  line: number;
  /** The text of its line on either side of it. */
  before: string;
  after: string;
  /** There is text on later lines. */
  textBelow: boolean;
}

/** Fewer regular lines in a row than this are not worth a block of their own. */
const BULK_CHARS = 1024;

export class Transcript {
  readonly #store: LineStore;
  readonly #grid: Grid;
  readonly #plainScanner: Scanner;
  readonly writer: GridWriter;

  constructor(cols: number, rows: number, capacity: number) {
    this.#store = new LineStore(capacity);
    this.#grid = new Grid(this.#store, cols, rows);
    this.writer = new GridWriter(this.#grid);
    this.#plainScanner = new Scanner(this.writer);
  }

  /** The number of the oldest line that is kept. */
  get first(): number {
    return this.#store.first;
  }

  get allocatedBytes(): number {
    return this.#store.chars * 2 + this.#grid.used * this.#grid.cols * 8;
  }

  /** Takes text that `plainLength` accepted. Lines that will scroll away within it never touch the grid. */
  writePlain(coloured: string): void {
    if (this.writer.alternate) return;
    const text = coloured.includes("\x1b") ? coloured.replace(COLOURS, "") : coloured;
    const end = this.writer.ordinary ? startOfLastLines(text, this.#grid.rows.length) : 0;
    let at = 0;
    while (at < end) {
      const { stop, count } = regularLines(text, at, end);
      if (stop - at >= BULK_CHARS && this.#atFreshLine()) {
        this.#grid.finishRows(this.#grid.y);
        this.#grid.moveTo(0, 0);
        this.#store.addRaw(text.slice(at, stop), count);
        at = stop;
      } else {
        const next = text.indexOf("\n", stop - at >= BULK_CHARS || stop === at ? at : stop - 1) + 1;
        this.#plainScanner.push(text.slice(at, next));
        at = next;
      }
    }
    this.#plainScanner.push(text.slice(at));
  }

  resize(cols: number, rows: number, cursorY: number): void {
    this.#grid.resize(cols, rows, cursorY);
  }

  get cursorY(): number {
    return this.#grid.y;
  }

  tail(): Tail {
    const { rows, height, x, y } = this.#grid;
    const { open, count } = this.#store;
    const texts = open === undefined ? [] : [open];
    const rowsFromCursor = open === undefined ? [] : [Number.NEGATIVE_INFINITY];
    let cursorIndex = 0;
    let before = "";
    rows.slice(0, height).forEach((row, n) => {
      if (row.filler && n !== y) return;
      if (!row.wrapped || texts.length === 0) {
        texts.push("");
        rowsFromCursor.push(n - y);
      }
      if (n === y) {
        cursorIndex = texts.length - 1;
        before = texts[cursorIndex] + row.text(x);
      }
      texts[texts.length - 1] += row.text();
    });
    const trimmed = texts.map(trimLine);
    const textBelow = cursorIndex < texts.length - 1;
    const after = trimmed[cursorIndex]?.slice(before.length) ?? "";
    // The empty line that the cursor rests on is not a line yet.
    if (trimmed.at(-1) === "") trimmed.pop();
    return {
      first: count + 1,
      texts: trimmed,
      rowsFromCursor,
      cursor: { line: count + 1 + cursorIndex, before, after, textBelow },
    };
  }

  /** The kept lines from `from` to `to`, both included. */
  runs(from: number, to = Number.POSITIVE_INFINITY, tail = this.tail()): Run[] {
    return [...this.#store.runs(from, to), ...sliceRuns([runOf(tail.first, tail.texts)], from, to)];
  }

  /** The older finished lines from about `from` on, untidied: perhaps with CRs and trailing spaces. */
  roughRuns(from: number): readonly Run[] {
    return this.#store.blocksFrom(from);
  }

  #atFreshLine(): boolean {
    const { x, y, row, height } = this.#grid;
    return x === 0 && height === y + 1 && row.cells.length === 0 && row.blank && !row.wrapped;
  }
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
