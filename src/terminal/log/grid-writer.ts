// Applies the scanner's tokens to the log's grid. What goes to the alternate screen is no part of the log.

import { type Csi, numbersOf, type TokenSink } from "../scanner.ts";
import type { Grid } from "./grid.ts";

/** The DEC line-drawing set, from `j` to `x`. */
const LINE_DRAWING = "┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│";
const ALTERNATE_SCREEN = [47, 1047, 1049];

export class GridWriter implements TokenSink {
  readonly #grid: Grid;
  #saved = { x: 0, y: 0 };
  #lastChar = "";
  #drawing = false;
  /** The last token sent the cursor home, so an erase from here is a clear and not a redraw. */
  #justHomed = false;
  alternate = false;
  /** How often the cursor has been moved up: programs that only print never do. */
  climbs = 0;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  /** Plain lines can go straight to the store. */
  get ordinary(): boolean {
    return !this.#drawing && !this.#grid.inserting && this.#grid.wholeRegion;
  }

  text(text: string): void {
    if (this.alternate) return;
    this.#justHomed = false;
    const shown = this.#drawing
      ? text.replace(/[j-x]/g, (char) => LINE_DRAWING.charAt(char.charCodeAt(0) - 106))
      : text;
    this.#grid.print(shown);
    this.#lastChar = shown.slice(/[\udc00-\udfff]/.test(shown.slice(-1)) ? -2 : -1);
  }

  control(char: string): void {
    if (this.alternate) return;
    const grid = this.#grid;
    this.#justHomed = false;
    this.#lastChar = "";
    if (char === "\r") grid.x = 0;
    else if (char === "\n" || char === "\v" || char === "\f") grid.down(false);
    else if (char === "\t") grid.tab();
    else if (char === "\b") grid.moveTo(Math.min(grid.x, grid.cols - 1) - 1, grid.y);
  }

  escape(name: string): void {
    if (name === "c") this.#reset();
    if (name.startsWith("(")) this.#drawing = name === "(0";
    if (this.alternate) return;
    if (name === "7") this.#save();
    else if (name === "8") this.#restore();
    else if (name === "M") {
      this.climbs++;
      this.#grid.up();
    } else if (name === "D" || name === "E") {
      this.#grid.down(false);
      if (name === "E") this.#grid.x = 0;
    }
  }

  csi(csi: Csi): void {
    if (csi.final === "m") return;
    const params = numbersOf(csi);
    if (csi.prefix === "?" && (csi.final === "h" || csi.final === "l")) this.#switchScreen(params, csi.final === "h");
    if (csi.prefix || this.alternate) return;
    const [first = 0, second = 0] = params;
    const homed = this.#justHomed;
    this.#justHomed = "Hf".includes(csi.final) && first <= 1 && second <= 1;
    if (!this.#move(csi.final, first || 1, second || 1)) this.#edit(csi.final, first, second, homed);
  }

  string(): void {}

  #move(final: string, n: number, column: number): boolean {
    const grid = this.#grid;
    const { y } = grid;
    const x = Math.min(grid.x, grid.cols - 1);
    const above = Math.max(y - n, y >= grid.top ? grid.top : 0);
    const below = Math.min(y + n, y <= grid.bottom ? grid.bottom : y + n);
    if (final === "A") this.#goTo(x, above);
    else if (final === "B" || final === "e") this.#goTo(x, below);
    else if (final === "C" || final === "a") this.#goTo(x + n, y);
    else if (final === "D") this.#goTo(x - n, y);
    else if (final === "E") this.#goTo(0, below);
    else if (final === "F") this.#goTo(0, above);
    else if (final === "G" || final === "`") this.#goTo(n - 1, y);
    else if (final === "H" || final === "f") this.#goTo(column - 1, n - 1);
    else if (final === "d") this.#goTo(x, n - 1);
    else if (final === "I") this.#goTo((Math.floor(x / 8) + n) * 8, y);
    else if (final === "Z") this.#goTo((Math.ceil(x / 8) - n) * 8, y);
    else if (final === "s") this.#save();
    else if (final === "u") this.#restore();
    else return false;
    return true;
  }

  #edit(final: string, first: number, second: number, homed: boolean): void {
    const grid = this.#grid;
    const n = first || 1;
    const x = Math.min(grid.x, grid.cols - 1);
    const inRegion = grid.y >= grid.top && grid.y <= grid.bottom;
    if (final === "K") this.#eraseInRow(first);
    else if (final === "J") this.#eraseInGrid(first === 0 && homed ? 2 : first);
    else if (final === "X") grid.row.erase(x, x + n);
    else if (final === "P") grid.row.remove(x, n);
    else if (final === "@") grid.row.insert(x, Math.min(n, grid.cols), grid.cols);
    else if (final === "b") grid.print(this.#lastChar.repeat(n));
    else if (final === "S") grid.scrollUp(n);
    else if (final === "T") grid.insertRows(grid.top, n);
    else if ((final === "L" || final === "M") && inRegion) {
      if (final === "L") grid.insertRows(grid.y, n);
      else grid.removeRows(grid.y, n);
      grid.x = 0;
    } else if ((final === "h" || final === "l") && first === 4) grid.inserting = final === "h";
    else if (final === "r") {
      const bottom = Math.min(second || grid.rows.length, grid.rows.length);
      if (bottom <= n) return;
      grid.top = n - 1;
      grid.bottom = bottom - 1;
      grid.moveTo(0, 0);
    }
  }

  #eraseInRow(how: number): void {
    const { row, x } = this.#grid;
    if (how === 1) row.erase(0, x + 1);
    else row.erase(how === 0 ? x : 0);
    if (how === 2 || (how === 0 && x === 0)) row.wrapped = false;
  }

  #eraseInGrid(how: number): void {
    const grid = this.#grid;
    if (how === 2) grid.finishRows(grid.rows.slice(0, grid.height).findLastIndex((row) => !row.blank) + 1);
    else if (how < 2) {
      this.#eraseInRow(how);
      if (how === 0) grid.eraseRows(grid.y + 1, grid.rows.length);
      else grid.eraseRows(0, grid.y);
    }
  }

  #goTo(x: number, y: number): void {
    if (y < this.#grid.y) this.climbs++;
    this.#grid.moveTo(x, y);
  }

  #save(): void {
    this.#saved = { x: this.#grid.x, y: this.#grid.y };
  }

  #restore(): void {
    this.#goTo(this.#saved.x, this.#saved.y);
  }

  #switchScreen(modes: number[], on: boolean): void {
    if (modes.some((mode) => ALTERNATE_SCREEN.includes(mode))) this.alternate = on;
  }

  #reset(): void {
    const grid = this.#grid;
    this.alternate = this.#drawing = grid.inserting = false;
    this.#eraseInGrid(2);
    grid.top = 0;
    grid.bottom = grid.rows.length - 1;
    grid.moveTo(0, 0);
  }
}
