// Applies the scanner's tokens to the log's grids. It keeps no mode of its own: after any sequence that may change one,
// or that moves the cursor by what the terminal remembers, it asks the emulator, which has been given that sequence first.

import { type Csi, numbersOf, type TokenSink } from "../scanner.ts";
import type { Emulator } from "../screen/emulator.ts";
import type { AlternateGrid } from "./alternate-grid.ts";
import type { Grid } from "./grid.ts";
import { edit, eraseInGrid, targetOf } from "./grid-edits.ts";
import { TaskRedraws } from "./task-redraws.ts";

/** Origin mode, the alternate screen and the saved cursor. */
const MODES_THAT_MOVE = [6, 47, 1047, 1048, 1049];
/** Restoring the cursor, setting a region, and going by tab stops. */
const MOVES_FROM_MEMORY = ["u", "r", "I", "Z"];
/** Under a log with no prompt, a fixed last row may be the only word of progress or of the result. */
const ENDS_AS_PROMPT = /[)>$#] $/;

export class GridWriter implements TokenSink {
  readonly #normal: Grid;
  readonly #alternate: AlternateGrid;
  readonly #emulator: Emulator;
  readonly #tasks = new TaskRedraws();
  /** The grid of the screen that is showing. */
  grid: Grid;
  /** The last token sent the cursor home, so an erase from here is a clear and not a redraw. */
  #justHomed = false;
  /** How often the cursor has been moved up on the normal screen: programs that only print never do. */
  climbs = 0;
  /** How many tokens it has applied. */
  tokens = 0;

  constructor(normal: Grid, alternate: AlternateGrid, emulator: Emulator) {
    this.grid = this.#normal = normal;
    this.#alternate = alternate;
    this.#emulator = emulator;
  }

  get alternate(): boolean {
    return this.#emulator.modes.alternate;
  }

  /** Plain lines can go straight to the store. */
  get ordinary(): boolean {
    const { charset, inserting, region } = this.#emulator.printing;
    return !this.alternate && !charset && !inserting && !region;
  }

  text(text: string): void {
    this.tokens++;
    this.#justHomed = false;
    this.grid.print(text, this.#emulator.printing);
  }

  control(char: string): void {
    this.tokens++;
    const { grid } = this;
    const { newline, reverseWrap, origin } = this.#emulator.printing;
    this.#justHomed = false;
    grid.cluster = 0;
    if (char === "\r") grid.x = 0;
    else if (char === "\n" || char === "\v" || char === "\f") {
      grid.down(false);
      if (newline) grid.x = 0;
    } else if (char === "\t") grid.tab(this.#emulator.nextTabStop(grid.x));
    else if (char === "\b" && (reverseWrap || origin)) this.#followCursor();
    else if (char === "\b") grid.moveTo(Math.min(grid.x, grid.cols - 1) - 1, grid.y);
  }

  escape(name: string): void {
    this.tokens++;
    const { grid } = this;
    grid.cluster = 0;
    if (name === "c") {
      this.#followScreen();
      eraseInGrid(this.grid, 2);
    } else if (name === "M") {
      this.#climb(grid.y - 1);
      grid.up();
    } else if (name === "D" || name === "E") {
      grid.down();
      if (name === "E") grid.x = 0;
    }
    if (name === "8") this.#restoreCursor();
    else if (name === "c") this.#followCursor();
  }

  csi(csi: Csi): void {
    this.tokens++;
    const { prefix, final } = csi;
    const repeated = this.grid.cluster;
    this.grid.cluster = 0;
    if (final === "m") return;
    const params = numbersOf(csi);
    const [first = 0, second = 0] = params;
    if (prefix === "?" && (final === "h" || final === "l")) this.#setModes(params);
    else if (final === "!p") this.#followScreen();
    if (prefix && !(prefix === "?" && "JK".includes(final))) return;

    const homed = this.#justHomed;
    this.#justHomed = "Hf".includes(final) && first <= 1 && second <= 1;
    const target = targetOf(this.grid, final, first || 1, second || 1);
    if (MOVES_FROM_MEMORY.includes(final) || (target && this.#emulator.printing.origin)) {
      this.#followScreen();
      this.#followCursor();
    } else if (target) this.#goTo(target.x, target.y);
    else if (final === "b") this.grid.repeat(repeated, first || 1, this.#emulator.printing);
    else edit(this.grid, final, final === "J" && first === 0 && homed && this.grid.y === 0 ? 2 : first);
  }

  string(): void {}

  #setModes(modes: number[]): void {
    this.#followScreen();
    if (modes.some((mode) => MODES_THAT_MOVE.includes(mode))) this.#followCursor();
    if (this.grid === this.#alternate) this.#alternate.setFrameOpen(this.#emulator.modes.frameOpen);
  }

  #followScreen(): void {
    const grid = this.alternate ? this.#alternate : this.#normal;
    if (grid !== this.grid && grid === this.#normal) this.#alternate.close();
    this.grid = grid;
    const [top, bottom] = this.#emulator.printing.region ?? [1, grid.rows.length];
    grid.top = top - 1;
    grid.bottom = bottom - 1;
    grid.hasStatusLine &&= sparesLastRow(grid);
  }

  #restoreCursor(): void {
    const { grid } = this;
    const wasBelow = grid === this.#normal && sparesLastRow(grid) && grid.y > grid.bottom;
    this.#followCursor();
    if (wasBelow && grid.y <= grid.bottom) grid.hasStatusLine ||= ENDS_AS_PROMPT.test(grid.row.text(grid.x));
  }

  #followCursor(): void {
    const { cursorX, cursorY } = this.#emulator.terminal.buffer.active;
    this.#goTo(cursorX, cursorY);
    this.grid.x = Math.min(cursorX, this.grid.cols);
  }

  #goTo(x: number, y: number): void {
    const { grid } = this;
    if (y < grid.y && !(grid.hasStatusLine && grid.y > grid.bottom)) this.#climb(y);
    grid.moveTo(x, y);
  }

  #climb(to: number): void {
    if (this.grid === this.#normal) {
      this.climbs++;
      if (this.#tasks.wipeOthers(this.grid, to)) this.grid.clear();
    } else this.#alternate.mayRedraw();
  }
}

const sparesLastRow = ({ top, bottom, rows }: Grid) => top === 0 && bottom === rows.length - 2;
