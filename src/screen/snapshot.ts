// Takes pictures of the emulator's screen as text, with what stands out marked.

import { trimLine } from "../log/line-store.ts";
import type { Screen, ScreenRow, Span } from "../protocol/results.ts";
import { highlightsByInk } from "./by-ink.ts";
import { highlightsByPaper } from "./by-paper.ts";
import { type Styled, type StyledRow, styledRows } from "./cells.ts";
import type { Emulator } from "./emulator.ts";

/** A look that more rows than this have is a colour scheme. */
const SELECTION_ROWS = 2;

const lookOf = ({ ink, paper }: Styled) => `${ink}/${paper}`;

export class Camera {
  readonly #emulator: Emulator;
  #previous: StyledRow[] = [];
  #wasAlternate = false;
  /** A look that was seen to move from one item to another. That proves a selection where no layout gives it away. */
  #selection: string | undefined;

  constructor(emulator: Emulator) {
    this.#emulator = emulator;
  }

  /** `painted`: a program is drawing the screen. In ordinary output, the colour of text selects nothing. */
  take(painted: boolean): Screen {
    const { terminal, modes, cols } = this.#emulator;
    const rows = styledRows(terminal);
    if (!painted || modes.alternate !== this.#wasAlternate) this.#selection = undefined;
    else this.#selection = movedLook(this.#previous, rows) ?? this.#selection;
    this.#previous = painted ? rows : [];
    this.#wasAlternate = modes.alternate;

    const sources = [highlightsByPaper(rows), this.#selected(rows)];
    // Where a bar already shows the selection, coloured text is a title or a hot key.
    const barred = sources.some((source) => source.slice(1, -2).some((spans) => spans.length > 0));
    if (painted && !barred) sources.push(highlightsByInk(rows, modes.cursorHidden));
    const { cursorX, cursorY, baseY } = terminal.buffer.active;
    return {
      cols,
      alternate: modes.alternate,
      rows: rows.map(({ text, wrapped }, y) => ({
        text: rows[y + 1]?.wrapped ? this.#written(baseY + y) : trimLine(text),
        wrapped,
        highlights: tidy(
          text,
          sources.flatMap((source) => source[y] ?? []),
        ),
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

  #selected(rows: StyledRow[]): Span[][] {
    if (this.#selection === undefined) return [];
    const spans = rows.map(({ runs }) => runs.filter((run) => lookOf(run) === this.#selection));
    return spans.filter((row) => row.length > 0).length <= SELECTION_ROWS + 1 ? spans : [];
  }
}

/** The rarest look that some text lost and other text gained, while both kept their words. */
function movedLook(before: StyledRow[], after: StyledRow[]): string | undefined {
  const lost = new Set<string>();
  const gained = new Set<string>();
  const rowsWith = new Map<string, number>();
  const lookAt = (row: StyledRow, index: number) => lookOf(row.runs.find(({ end }) => end > index) as Styled);
  let changedRows = 0;
  after.forEach((row, y) => {
    for (const look of new Set(row.runs.map(lookOf))) rowsWith.set(look, (rowsWith.get(look) ?? 0) + 1);
    const old = before[y];
    if (old?.text !== row.text) return;
    const words = [...row.text.matchAll(/[\p{L}\p{N}]+/gu)];
    const changed = words.filter(({ index }) => lookAt(old, index) !== lookAt(row, index));
    if (changed.length > 0) changedRows++;
    for (const { index } of changed) {
      lost.add(lookAt(old, index));
      gained.add(lookAt(row, index));
    }
  });
  if (changedRows > 2 * SELECTION_ROWS) return undefined;
  const count = (look: string) => rowsWith.get(look) ?? 0;
  return [...gained].filter((look) => look !== "/" && lost.has(look)).sort((a, b) => count(a) - count(b))[0];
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
    if (!/[^\s\u2500-\u259f]/.test(inside)) return [];
    return [{ start: start + inside.search(/\S/), end: start + inside.trimEnd().length }];
  });
}
