// The rows that a program can still redraw. A row that leaves the top is finished, and goes to the line store.
// The emulator is not used for this: it turns tabs into spaces, forgets what a clear removes, and is slower.

import { widthOf } from "../width.ts";
import type { LineStore } from "./line-store.ts";
import { Row } from "./row.ts";

const TAB_STOP = 8;

export class Grid {
  readonly #store: LineStore;
  cols: number;
  rows: Row[];
  /** Equal to `cols` when the next character will wrap. */
  x = 0;
  y = 0;
  /** The scroll region, both rows included. */
  top = 0;
  bottom: number;
  inserting = false;
  /** No row from this one down has been used. */
  used = 0;

  constructor(store: LineStore, cols: number, rows: number) {
    this.#store = store;
    this.cols = cols;
    this.rows = Array.from({ length: rows }, () => new Row());
    this.bottom = rows - 1;
  }

  get row(): Row {
    return this.rows[this.y] as Row;
  }

  /** How many rows count: up to the cursor, and any with text below it. */
  get height(): number {
    let height = Math.max(this.used, this.y + 1);
    while (height > this.y + 1 && this.rows[height - 1]?.blank) height--;
    return height;
  }

  get wholeRegion(): boolean {
    return this.top === 0 && this.bottom === this.rows.length - 1;
  }

  /** Always wraps: where a terminal would overwrite its last column, the log keeps the text. */
  print(text: string): void {
    let row = this.row;
    for (const char of text) {
      const width = widthOf(char);
      if (width === 0) {
        row.attach(this.x, char);
        continue;
      }
      if (this.x + width > this.cols) {
        this.x = 0;
        this.down(true);
        row = this.row;
      }
      if (this.inserting) row.insert(this.x, width, this.cols);
      row.put(this.x, char, width);
      this.x += width;
    }
    this.used = Math.max(this.used, this.y + 1);
  }

  tab(): void {
    const stop = Math.max(this.x, Math.min(this.cols - 1, (Math.floor(this.x / TAB_STOP) + 1) * TAB_STOP));
    // Over existing text a tab is only a move.
    if (this.x >= this.row.cells.length) {
      if (stop > this.x) this.row.put(this.x, "\t", stop - this.x);
      else this.row.attach(this.x, "\t");
      this.used = Math.max(this.used, this.y + 1);
    }
    this.x = stop;
  }

  moveTo(x: number, y: number): void {
    this.x = Math.max(0, Math.min(this.cols - 1, x));
    this.y = Math.max(0, Math.min(this.rows.length - 1, y));
  }

  /** Down one row, scrolling at the bottom of the region. `wrapped`: the line goes on there. */
  down(wrapped: boolean): void {
    this.x = Math.min(this.x, this.cols - 1);
    this.row.filler = false;
    if (this.y === this.bottom) {
      this.scrollUp(1, wrapped);
      return;
    }
    if (this.y < this.rows.length - 1) this.y++;
    this.row.wrapped = wrapped;
  }

  up(): void {
    if (this.y === this.top) this.insertRows(this.top, 1);
    else this.moveTo(this.x, this.y - 1);
  }

  scrollUp(count: number, wrapped = false): void {
    for (let n = 0; n < count; n++) {
      const fresh = new Row();
      fresh.wrapped = wrapped;
      this.rows.splice(this.bottom + 1, 0, fresh);
      // Under a fixed header the row is lost to a person, but it is output all the same.
      const [left] = this.rows.splice(this.top, 1);
      if (left) this.#finish(left, this.rows[this.top]);
    }
  }

  insertRows(at: number, count: number): void {
    const fresh = Array.from({ length: Math.min(count, this.bottom - at + 1) }, () => new Row());
    this.rows.splice(this.bottom + 1 - fresh.length, fresh.length);
    this.rows.splice(at, 0, ...fresh);
    this.used = this.rows.length;
  }

  removeRows(at: number, count: number): void {
    const removed = this.rows.splice(at, Math.min(count, this.bottom - at + 1));
    this.rows.splice(this.bottom + 1 - removed.length, 0, ...removed.map(() => new Row()));
  }

  eraseRows(from: number, to: number): void {
    for (let y = from; y < Math.min(to, Math.max(this.used, this.y + 1)); y++) this.rows[y] = new Row();
  }

  /** Finishes the first `count` rows and empties the grid, so that clearing the screen loses no output. */
  finishRows(count: number): void {
    for (let y = 0; y < count; y++) this.#finish(this.rows[y] as Row, y + 1 < count ? this.rows[y + 1] : undefined);
    this.#store.closeOpen();
    this.eraseRows(0, this.rows.length);
    for (const row of this.rows.slice(0, this.y)) row.filler = true;
    this.used = 0;
  }

  /** Takes a new size with the cursor on row `cursorY`, where the emulator has put it. Text is not rewrapped. */
  resize(cols: number, rows: number, cursorY: number): void {
    this.rows.length = this.height;
    const finishTop = () => {
      this.#finish(this.rows.shift() as Row, this.rows[0]);
      this.y--;
    };
    while (this.y > cursorY) finishTop();
    const above = Math.min(cursorY - this.y, rows - this.rows.length);
    if (above > 0 && this.#store.open === undefined) {
      this.rows.unshift(...Array.from({ length: above }, () => Object.assign(new Row(), { filler: true })));
      this.y += above;
    }
    while (this.rows.length > rows) finishTop();
    this.used = this.rows.length;
    while (this.rows.length < rows) this.rows.push(new Row());
    this.y = Math.max(0, this.y);
    this.cols = cols;
    this.x = Math.min(this.x, cols);
    this.top = 0;
    this.bottom = rows - 1;
  }

  #finish(row: Row, next: Row | undefined): void {
    if (!row.wrapped) this.#store.closeOpen();
    if (!row.filler) this.#store.addRow(row.text(), next?.wrapped ?? false);
  }
}
