// Shows a session in a window of another size, where its own output would wrap and scroll in the wrong places.
// The output goes to an emulator of the session's size, and the part around the cursor is painted from that.

import type { IBufferCell, IBufferLine } from "@xterm/headless";
import type { Size } from "../terminal/log/history.ts";
import { Emulator } from "../terminal/screen/emulator.ts";

/** Thirty frames a second look smooth, and bound what a flood costs. */
const FRAME_MS = 33;

export class Viewport {
  readonly #emulator: Emulator;
  readonly #window: Size;
  readonly #send: (text: string) => void;
  #painted: string[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(session: Size, window: Size, send: (text: string) => void) {
    this.#emulator = new Emulator(session.cols, session.rows, () => {}, 0);
    this.#window = window;
    this.#send = send;
  }

  write(text: string): void {
    this.#emulator.write(text);
    this.#timer ??= setTimeout(() => this.paint(), FRAME_MS);
  }

  paint(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { terminal, modes } = this.#emulator;
    const buffer = terminal.buffer.active;
    const cols = Math.min(this.#window.cols, terminal.cols);
    const height = Math.min(this.#window.rows, terminal.rows);
    const cursorX = Math.min(buffer.cursorX, terminal.cols - 1);
    const top = Math.max(0, buffer.cursorY + 1 - height);
    const left = modes.cursorHidden ? 0 : Math.max(0, cursorX + 1 - cols);
    const rows = Array.from({ length: height }, (_, y) => rowText(buffer.getLine(buffer.baseY + top + y), left, cols));
    const changed = rows.map((row, y) => (row === this.#painted[y] ? "" : `\x1b[${y + 1}H\x1b[2K${row}`));
    this.#painted = rows;
    const mode = (number: number, on: boolean) => `\x1b[?${number}${on ? "h" : "l"}`;
    this.#send(
      [
        mode(25, false),
        ...changed,
        `\x1b[${buffer.cursorY - top + 1};${cursorX - left + 1}H`,
        mode(1, modes.applicationCursor),
        mode(2004, modes.paste),
        mode(25, !modes.cursorHidden),
      ].join(""),
    );
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#emulator.dispose();
  }
}

function rowText(line: IBufferLine | undefined, left: number, cols: number): string {
  let text = "";
  let style = "0";
  for (let x = left; x < left + cols; x++) {
    const cell = line?.getCell(x);
    if (!cell) break;
    const width = cell.getWidth();
    if (width === 0 && x > left) continue;
    const next = styleOf(cell);
    if (next !== style) text += `\x1b[${next}m`;
    style = next;
    // Half of a wide character cannot be drawn.
    text += (x + width <= left + cols && cell.getChars()) || " ";
  }
  return style === "0" ? text.replace(/(?<! ) +$/, "") : `${text}\x1b[0m`;
}

function styleOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return "0";
  const colour = (lead: number, value: number, rgb: boolean) =>
    rgb ? `${lead};2;${value >> 16};${(value >> 8) & 255};${value & 255}` : `${lead};5;${value}`;
  const codes = [
    cell.isBold() && 1,
    cell.isDim() && 2,
    cell.isItalic() && 3,
    cell.isUnderline() && 4,
    cell.isInverse() && 7,
    cell.isInvisible() && 8,
    cell.isStrikethrough() && 9,
    !cell.isFgDefault() && colour(38, cell.getFgColor(), cell.isFgRGB()),
    !cell.isBgDefault() && colour(48, cell.getBgColor(), cell.isBgRGB()),
  ];
  return ["0", ...codes.filter(Boolean)].join(";");
}
