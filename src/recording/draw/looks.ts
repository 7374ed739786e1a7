// Reads a row of the emulator as what to draw in each place: characters, colours and lines.

import type { IBufferCell, IBufferLine } from "@xterm/headless";
import type { Style } from "./fonts.ts";
import { blend, fromHex, indexed, type Theme } from "./theme.ts";

export interface CellLook {
  column: number;
  cells: number;
  text: string;
  style: Style;
  ink: number;
  paper: number;
  underline: boolean;
  strike: boolean;
  overline: boolean;
}

const DIM = 150;
/** The longest emoji has 15. A cell can be given any number of combining marks. */
const MOST_CHARS = 24;
/** With mode 2027 reset, each part of a flag, or of an emoji with a skin tone or joiners, has a cell of its own. */
const ONE_EMOJI = /^(\p{RI}{2}|.*\u200d\p{Extended_Pictographic}[\ufe0f\u200d]*|.*\p{EBase}\p{EMod}\u200d?)$/u;

/** Places that show nothing are left out. `cursor` is its column, if it is on this row. */
export function looksOf(line: IBufferLine, cols: number, cell: IBufferCell, theme: Theme, cursor?: number): CellLook[] {
  const looks: CellLook[] = [];
  for (let column = 0; column < cols; column++) {
    line.getCell(column, cell);
    const cells = Math.min(cell.getWidth(), cols - column);
    if (cells === 0) continue;
    const chars = cell.isInvisible() ? "" : cell.getChars().slice(0, MOST_CHARS);
    const text = chars === " " ? "" : chars;
    const atCursor = cursor !== undefined && cursor >= column && cursor < column + cells;
    if (!text && !atCursor && cell.isAttributeDefault()) continue;
    const last = looks.at(-1);
    if (last && text > "\xff" && last.column + last.cells === column && last.text.length < MOST_CHARS) {
      if (ONE_EMOJI.test(last.text + text)) {
        last.text += text;
        last.cells += cells;
        continue;
      }
    }
    looks.push({ column, cells, text, ...styleOf(cell, theme, atCursor) });
  }
  return looks;
}

function styleOf(cell: IBufferCell, theme: Theme, atCursor: boolean) {
  const bold = cell.isBold() !== 0;
  const [fg, bg] = [cell.getFgColor(), cell.getBgColor()];
  // As in xterm, bold also brightens: programs count on bold black being grey.
  const named = bold && fg < 8 && !cell.isInverse() ? fg + 8 : fg;
  let ink = cell.isFgDefault() ? theme.foreground : cell.isFgRGB() ? fromHex(fg) : indexed(theme, named);
  let paper = cell.isBgDefault() ? theme.background : cell.isBgRGB() ? fromHex(bg) : indexed(theme, bg);
  if ((cell.isInverse() !== 0) !== atCursor) [ink, paper] = [paper, ink];
  const style: Style = cell.isItalic() ? (bold ? "bold-italic" : "italic") : bold ? "bold" : "regular";
  return {
    style,
    ink: cell.isDim() ? blend(paper, ink, DIM) : ink,
    paper,
    underline: cell.isUnderline() !== 0,
    strike: cell.isStrikethrough() !== 0,
    overline: cell.isOverline() !== 0,
  };
}
