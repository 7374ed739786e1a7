// The rows that a program can still redraw. A row that leaves the top is finished, and goes to the line store.
// The emulator is not used for this: it turns tabs into spaces, forgets what a clear removes, and is slower.

import { LIMITS } from "../../protocol/limits.ts";
import type { Printing } from "../screen/xterm.ts";
import { type Cluster, clusterOf, joins, widthOf } from "../width.ts";
import type { LineStore } from "./line-store.ts";
import { Row } from "./row.ts";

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
  /** The cell that was printed last, unless something else has come since. */
  cluster: Cluster = 0;
  /** No row from this one down has been used. */
  used = 0;
  /** The last row lies under the scroll region, and is a status line beside a prompt, as lldb has. */
  hasStatusLine = false;

  constructor(store: LineStore, cols: number, rows: number) {
    this.#store = store;
    this.cols = cols;
    this.rows = Array.from({ length: rows }, () => new Row());
    this.bottom = rows - 1;
  }

  get row(): Row {
    return this.rows[this.y] as Row;
  }

  /** How many rows count: up to the cursor, and any with text below it but a status line. */
  get height(): number {
    let height = Math.max(Math.min(this.used, this.rows.length - Number(this.hasStatusLine)), this.y + 1);
    while (height > this.y + 1 && this.rows[height - 1]?.blank) height--;
    return height;
  }

  print(text: string, printing: Printing): void {
    const { charset, graphemes } = printing;
    for (const given of text) {
      const char = charset?.[given] ?? given;
      const before = this.cluster;
      this.cluster = clusterOf(char.codePointAt(0) ?? 0, before, graphemes);
      const width = widthOf(this.cluster);
      if (joins(this.cluster) && this.x > 0) this.#join(char, width - widthOf(before), printing);
      else if (width > 0) this.#put(char, width, printing);
      // As on the screen, a mark with nothing to join takes a cell.
      else this.row.put(this.x++, char, 1);
    }
    this.used = Math.max(this.used, this.y + 1);
  }

  repeat(cluster: Cluster, times: number, printing: Printing): void {
    if (cluster) this.print(this.row.cells[this.x - widthOf(cluster)]?.repeat(times) ?? "", printing);
    this.cluster = 0;
  }

  tab(nextStop: number): void {
    const stop = Math.max(this.x, nextStop);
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

  /** Down one row, scrolling at the bottom of the region. `wrapped`: whether the line goes on there. */
  down(wrapped?: boolean): void {
    this.x = Math.min(this.x, this.cols - 1);
    this.row.filler = false;
    if (this.y === this.bottom) {
      this.scrollUp(1, wrapped);
      return;
    }
    if (this.y === this.rows.length - 1) return;
    this.y++;
    this.row.wrapped = wrapped ?? this.row.wrapped;
  }

  up(): void {
    if (this.y === this.top) this.insertRows(this.top, 1);
    this.moveTo(this.x, this.y === this.top ? this.y : this.y - 1);
  }

  scrollUp(count: number, wrapped = false): void {
    for (let n = 0; n < count; n++) {
      const fresh = new Row();
      fresh.wrapped = wrapped;
      this.rows.splice(this.bottom + 1, 0, fresh);
      // Under a fixed header the row is lost to a person, but it is output all the same.
      const [left] = this.rows.splice(this.top, 1);
      if (left) this.finish(left, this.rows[this.top]);
    }
  }

  /** What comes next may draw over what is there. */
  mayRedraw(): void {}

  insertRows(at: number, count: number): void {
    this.mayRedraw();
    const fresh = Array.from({ length: Math.min(count, this.bottom - at + 1) }, () => new Row());
    this.rows.splice(this.bottom + 1 - fresh.length, fresh.length);
    this.rows.splice(at, 0, ...fresh);
    this.used = this.rows.length;
  }

  removeRows(at: number, count: number): void {
    this.mayRedraw();
    const removed = this.rows.splice(at, Math.min(count, this.bottom - at + 1));
    this.rows.splice(this.bottom + 1 - removed.length, 0, ...removed.map(() => new Row()));
  }

  eraseRows(from: number, to: number): void {
    for (let y = from; y < Math.min(to, Math.max(this.used, this.y + 1)); y++) this.rows[y] = new Row();
  }

  /** Finishes the rows and empties the grid, so that clearing the screen loses no output. */
  clear(): void {
    const count = this.rows.slice(0, this.height).findLastIndex((row) => !row.blank) + 1;
    for (let y = 0; y < count; y++) this.finish(this.rows[y] as Row, y + 1 < count ? this.rows[y + 1] : undefined);
    this.#store.closeOpen();
    this.eraseRows(0, this.rows.length);
    for (const row of this.rows.slice(0, this.y)) row.filler = true;
    this.used = 0;
  }

  /** Takes a new size with the cursor on row `cursorY`, where the emulator has put it. Text is not rewrapped. */
  resize(cols: number, rows: number, cursorY: number): void {
    this.rows.length = this.height;
    const finishTop = () => {
      this.finish(this.rows.shift() as Row, this.rows[0]);
      this.y--;
    };
    while (this.y > cursorY) finishTop();
    const above = cursorY - this.y;
    if (above > 0) {
      const filler = { filler: true, wrapped: this.#store.open !== undefined };
      this.rows.unshift(...Array.from({ length: above }, () => Object.assign(new Row(), filler)));
      this.y += above;
    }
    // As on the screen, what is drawn below the cursor and no longer fits is erased.
    this.rows.splice(rows);
    this.used = this.rows.length;
    while (this.rows.length < rows) this.rows.push(new Row());
    this.cols = cols;
    this.x = Math.min(this.x, cols);
    this.top = 0;
    this.bottom = rows - 1;
    this.hasStatusLine = false;
  }

  protected finish(row: Row, next: Row | undefined): void {
    if (!row.wrapped) this.#store.closeOpen();
    if (!row.filler) this.#store.addRow(row.text(), next?.wrapped ?? false);
  }

  #put(char: string, width: number, { autowrap, inserting }: Printing): void {
    if (this.x + width > this.cols) {
      // Where a terminal would overwrite its last column, the log keeps the text.
      if (!autowrap) {
        if ((this.row.cells.at(-1)?.length ?? 0) < LIMITS.lineChars) this.row.attach(this.x, char);
        return;
      }
      this.row.erase(this.x);
      this.x = 0;
      this.down(true);
    }
    if (inserting) this.row.insert(this.x, width, this.cols);
    this.row.put(this.x, char, width);
    this.x += width;
  }

  /** Adds to the cell before the cursor, which grows by `more` and may then no longer fit its row. */
  #join(char: string, more: number, printing: Printing): void {
    if (more === 0 || (this.x === this.cols && !printing.autowrap)) this.row.attach(this.x, char);
    else this.#put((this.row.cells[--this.x] ?? "") + char, 2, { ...printing, inserting: false });
  }
}
