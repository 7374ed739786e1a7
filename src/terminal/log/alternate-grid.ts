// The alternate screen's rows. They are no part of the log while they are in view, so this grid's job is to tell
// `PassingRows` when a frame is complete, going by the bytes alone.

import type { Printing } from "../screen/xterm.ts";
import { Grid } from "./grid.ts";
import type { LineStore } from "./line-store.ts";
import { PassingRows } from "./passing-rows.ts";
import type { RowSink } from "./screen-lines.ts";

export class AlternateGrid extends Grid {
  readonly #passing: PassingRows;
  #frameOpen = false;
  /** Text has come since the last frame. Erasing alone makes none: it is how the next one begins. */
  #printed = false;

  constructor(store: LineStore, cols: number, rows: number, sink: RowSink) {
    super(store, cols, rows);
    this.#passing = new PassingRows(sink);
  }

  /** Called at every change of mode: a program that has no frames often shows or hides its cursor between pictures. */
  setFrameOpen(open: boolean): void {
    this.#frameOpen &&= open;
    this.mayRedraw();
    this.#frameOpen = open;
  }

  override print(text: string, printing: Printing): void {
    this.#printed = true;
    super.print(text, printing);
  }

  override mayRedraw(): void {
    if (this.#frameOpen || !this.#printed) return;
    this.#printed = false;
    this.#passing.see(this.rows);
  }

  /** A piece of output has ended, and with it perhaps the program's last frame. */
  pause(): void {
    if (this.#printed && !this.#frameOpen) this.#passing.glance(this.rows);
  }

  override scrollUp(count: number, wrapped = false): void {
    this.#passing.see(this.rows);
    for (let n = 0; n < count; n++) {
      super.scrollUp(1, wrapped);
      this.#passing.scrolled(this.top, this.bottom, this.rows[this.top]?.wrapped ?? false);
    }
  }

  override clear(): void {
    this.mayRedraw();
    this.eraseRows(0, this.rows.length);
  }

  override resize(cols: number, rows: number, cursorY: number): void {
    this.#passing.see(this.rows);
    super.resize(cols, rows, cursorY);
    this.#passing.forget();
  }

  /** The program died, so all of its last picture is output. */
  keepPicture(): void {
    this.#passing.see(this.rows);
    this.#passing.keepAll(this.rows);
  }

  /** The program has left the alternate screen. */
  close(): void {
    this.#passing.see(this.rows);
    this.#passing.end();
    this.eraseRows(0, this.rows.length);
    this.#frameOpen = false;
  }

  protected override finish(): void {}
}
