// Takes pictures of the emulator's screen as text, with what stands out marked.

import type { Screen, ScreenRow, Span } from "../../protocol/results.ts";
import { highlightsByPaper } from "../highlight/background.ts";
import { highlightsByInk } from "../highlight/foreground.ts";
import { type Selection, seenToMove, withSelection } from "../highlight/motion.ts";
import { trimLine } from "../log/line-store.ts";
import { type StyledRow, styledRows, WORD } from "./cells.ts";
import type { Emulator } from "./emulator.ts";

const BLANK: StyledRow = { text: "", wrapped: false, runs: [] };

export class Camera {
  readonly #emulator: Emulator;
  #previous: StyledRow[] = [];
  #wasAlternate = false;
  /** The row of the buffer where the painting starts; above it is what earlier commands left. */
  #top = 0;
  #selection: Selection | undefined;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
  }

  /**
   * `painted`: a program is drawing the screen. In ordinary output, the colour of text selects nothing.
   * `start`: it has just begun to, at about this many rows below the cursor (so at most 0).
   */
  take(painted: boolean, start?: number): Screen {
    const { terminal, modes, cols } = this.#emulator;
    const rows = styledRows(terminal);
    const { cursorX, cursorY, baseY } = terminal.buffer.active;
    let marks = highlightsByPaper(rows);
    const goesOn = painted && modes.alternate === this.#wasAlternate;
    this.#selection = goesOn
      ? (seenToMove(this.#previous, rows, marks, this.#selection) ?? this.#selection)
      : undefined;
    this.#previous = painted ? rows : [];
    this.#wasAlternate = modes.alternate;
    if (!painted || modes.alternate) this.#top = 0;
    else if (start !== undefined) this.#top = Math.max(this.#top, baseY + cursorY + start);

    const proven = this.#selection && withSelection(rows, marks, this.#selection);
    if (proven) marks = proven;
    // Where a bar already shows the selection, coloured text is a title or a hot key.
    else if (painted && !hasBar(rows, marks)) {
      const framed = marks.some((spans) => spans.length > 0);
      const rest = terminal.buffer.active.getLine(baseY + cursorY)?.translateToString(true, cursorX) ?? "";
      const shown = rest.trim() ? "in text" : !modes.alternate && cursorX === 0 ? "parked" : "after text";
      const inked = (some: StyledRow[]) => highlightsByInk(some, modes.cursorHidden ? "hidden" : shown, framed);
      const own = inked(rows.map((row, y) => (baseY + y < this.#top ? BLANK : row)));
      const byInk = this.#top <= baseY || own.some((spans) => spans.length > 0) ? own : inked(rows);
      marks = marks.map((spans, y) => [...spans, ...(byInk[y] ?? [])]);
    }
    return {
      cols,
      alternate: modes.alternate,
      rows: rows.map(({ text, wrapped }, y) => ({
        text: rows[y + 1]?.wrapped ? this.#written(baseY + y) : trimLine(text),
        wrapped,
        highlights: tidy(text, marks[y] ?? []),
      })),
      cursor: { row: cursorY + 1, col: Math.min(cursorX + 1, cols), visible: !modes.cursorHidden },
    };
  }

  /** Rows may have left the scrollback's far end. */
  get scrollbackFull(): boolean {
    const { buffer, options } = this.#emulator.terminal;
    return buffer.active.baseY >= (options.scrollback ?? 0);
  }

  /** The rows above the screen that make up its last `lines` lines of scrollback. */
  history(lines: number): ScreenRow[] {
    const buffer = this.#emulator.terminal.buffer.active;
    const rows: ScreenRow[] = [];
    for (let y = buffer.baseY - 1, left = lines; y >= 0 && left > 0; y--) {
      const wrapped = buffer.getLine(y)?.isWrapped ?? false;
      const text = this.#written(y);
      rows.push({ text: buffer.getLine(y + 1)?.isWrapped ? text : trimLine(text), wrapped, highlights: [] });
      if (!wrapped) left--;
    }
    return rows.reverse();
  }

  /** A row up to its last written cell: a space at a soft wrap is part of the line. */
  #written(y: number): string {
    return this.#emulator.terminal.buffer.active.getLine(y)?.translateToString(true, 0, this.#emulator.cols) ?? "";
  }
}

/** Whether a background marks one of several items. One that stands alone is a title or a badge. */
function hasBar(rows: StyledRow[], byPaper: Span[][]): boolean {
  const worded = (text = "") => WORD.test(text);
  return rows.some(({ text }, y) => {
    const [span] = byPaper[y] ?? [];
    if (!span || y === 0 || y >= rows.length - 2) return false;
    return [text.slice(0, span.start), text.slice(span.end), rows[y - 1]?.text, rows[y + 1]?.text].some(worded);
  });
}

/** In order, joined where they touch, without spaces at their ends, and without any that hold only a frame. */
function tidy(text: string, spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined.flatMap(({ start, end }) => {
    const inside = text.slice(start, end);
    // The focus on a box that is not ticked, as in `[ ]`.
    if (inside === " " && /^[[(] [\])]$/.test(text.slice(start - 1, end + 1))) return [{ start, end }];
    if (!/[^\s\u2500-\u259f]/.test(inside)) return [];
    return [{ start: start + inside.search(/\S/), end: start + inside.trimEnd().length }];
  });
}
