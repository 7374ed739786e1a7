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

export const WORD = /[\p{L}\p{N}]/u;

/** Whether the colour of an ink or a paper is black, white or between them. */
export function isGrey(look: string): boolean {
  return lightOf(look) !== undefined;
}

/** How much an ink draws the eye: 0 for the terminal's own, less for faint ones, more for colour and weight. */
export function vividness(ink: string): number {
  const light = lightOf(ink);
  const colour = !/^#?\d/.test(ink) ? 0 : light === undefined ? 2 : light < 0.7 ? -1 : light < 0.95 ? 0.25 : 1;
  return ink.includes("d") ? -1 : colour + (/[bu]/.test(ink) ? 1.5 : 0);
}

/** From 0 for black to 1 for white; undefined for a hue. */
function lightOf(look: string): number | undefined {
  const colour = Number.parseInt(look.replace("#", ""), 10);
  if (look.startsWith("#")) {
    const parts = [colour >> 16, (colour >> 8) & 255, colour & 255];
    return Math.max(...parts) - Math.min(...parts) < 32 ? Math.max(...parts) / 255 : undefined;
  }
  if (colour >= 232) return (colour - 231) / 25;
  // The greys of the 6x6x6 cube lie on its diagonal.
  if (colour >= 16) return (colour - 16) % 43 === 0 ? (colour - 16) / 215 : undefined;
  return { 0: 0, 8: 0.5, 7: 0.8, 15: 1 }[colour];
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
  const colour = cell.isFgDefault() ? "" : `${cell.isFgRGB() ? "#" : ""}${cell.getFgColor()}`;
  return colour + (cell.isBold() ? "b" : "") + (cell.isDim() ? "d" : "") + (cell.isUnderline() ? "u" : "");
}

function paperOf(cell: IBufferCell): string {
  if (cell.isInverse()) return `!${cell.isFgDefault() ? "" : cell.getFgColor()}`;
  return cell.isBgDefault() ? "" : `${cell.isBgRGB() ? "#" : ""}${cell.getBgColor()}`;
}
