// Reads the emulator's rows as text with runs of style.

import type { IBufferCell, IBufferLine, Terminal } from "@xterm/headless";

/** Neighbouring cells of one look. `start` and `end` index the row's text; `left` and `right` are columns. */
export interface Styled {
  start: number;
  end: number;
  left: number;
  right: number;
  /** Colour and weight of the text; empty for the terminal's own. */
  ink: string;
  /** The colour behind it; empty for the terminal's own. Reverse video starts with `!`. */
  paper: string;
}

export interface StyledRow {
  /** With all its trailing spaces. */
  text: string;
  wrapped: boolean;
  runs: Styled[];
}

export function styledRows(terminal: Terminal): StyledRow[] {
  const buffer = terminal.buffer.active;
  const cell = buffer.getNullCell();
  return Array.from({ length: terminal.rows }, (_, y) => {
    const line = buffer.getLine(buffer.baseY + y);
    return line ? styledRow(line, terminal.cols, cell) : { text: "", wrapped: false, runs: [] };
  });
}

function styledRow(line: IBufferLine, cols: number, cell: IBufferCell): StyledRow {
  const runs: Styled[] = [];
  let text = "";
  for (let x = 0; x < cols; x++) {
    line.getCell(x, cell);
    const width = cell.getWidth();
    if (width === 0 && !cell.getChars()) continue;
    const plain = cell.isAttributeDefault();
    const ink = plain ? "" : inkOf(cell);
    const paper = plain ? "" : paperOf(cell);
    const start = text.length;
    text += cell.getChars() || " ";
    const last = runs.at(-1);
    if (last?.ink === ink && last.paper === paper) {
      last.end = text.length;
      last.right = x + width;
    } else runs.push({ start, end: text.length, left: x, right: x + width, ink, paper });
  }
  return { text, wrapped: line.isWrapped, runs };
}

function inkOf(cell: IBufferCell): string {
  const colour = cell.isFgDefault() ? "" : String(cell.getFgColor());
  return colour + (cell.isBold() ? "b" : "") + (cell.isDim() ? "d" : "") + (cell.isUnderline() ? "u" : "");
}

function paperOf(cell: IBufferCell): string {
  if (cell.isInverse()) return `!${cell.isFgDefault() ? "" : cell.getFgColor()}`;
  return cell.isBgDefault() ? "" : String(cell.getBgColor());
}
