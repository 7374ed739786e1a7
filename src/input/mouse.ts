// Clicks and the wheel, as they are written in `keys`, and the reports that an xterm sends for them.

import type { Terminal } from "@xterm/headless";
import { CallError, quote } from "../protocol/errors.ts";
import type { Emulator, Modes } from "../terminal/screen/emulator.ts";

/** Counted from 1. */
interface Cell {
  row: number;
  col: number;
}

export interface Gesture {
  button: number;
  presses: number;
  /** A cell, or the text to be found on the screen. With neither, the screen's middle. */
  place?: Cell | string;
}

const BUTTON = { left: 0, right: 2, none: 3, wheelUp: 64, wheelDown: 65 };
const FLAG = { shift: 4, alt: 8, ctrl: 16, moving: 32 };
const GESTURES = new Map<string, Gesture>([
  ["click", { button: BUTTON.left, presses: 1 }],
  ["doubleclick", { button: BUTTON.left, presses: 2 }],
  ["rightclick", { button: BUTTON.right, presses: 1 }],
  ["wheelup", { button: BUTTON.wheelUp, presses: 1 }],
  ["wheeldown", { button: BUTTON.wheelDown, presses: 1 }],
]);
/** The older encodings send a number as the character this far above it, and so have a largest one. */
const OFFSET = 32;
const LARGEST = { default: 0xff - OFFSET, utf8: 0x7ff - OFFSET };
const PLACES_NAMED = 5;

/** Undefined if `word` names no gesture. */
export function parseGesture(word: string): Gesture | undefined {
  const [, name = "", given] = /^([a-z]+)(?::(.*))?$/is.exec(word) ?? [];
  const gesture = GESTURES.get(name.toLowerCase());
  if (!gesture) return undefined;
  const [, row, col] = /^(\d+):(\d+)$/.exec(given ?? "") ?? [];
  if (row && col) return { ...gesture, place: { row: Number(row), col: Number(col) } };
  if (given === undefined && isWheel(gesture)) return gesture;
  const text = given?.replace(/^"(.*)"$/s, "$1");
  if (text?.trim()) return { ...gesture, place: text };
  throw new CallError(`${name} needs a place: ${name}:ROW:COL, or ${name}:TEXT for text on the screen`);
}

/** Throws if the program would not understand the reports, or if the place is not on the screen exactly once. */
export function encodeGesture(
  gesture: Gesture,
  { shift, alt, ctrl }: Record<"shift" | "alt" | "ctrl", boolean>,
  { modes, terminal }: Pick<Emulator, "modes" | "terminal">,
): Buffer {
  const { mouseTracking: tracking, mouseEncoding: encoding } = modes;
  const held = Number(shift) * FLAG.shift + Number(alt) * FLAG.alt + Number(ctrl) * FLAG.ctrl;
  if (tracking === "none") throw new CallError("the program has not turned the mouse on; use keys");
  if (tracking === "x10" && (held || isWheel(gesture))) {
    throw new CallError("the program takes only plain clicks from the mouse; use keys");
  }
  const cell = cellOf(gesture.place, terminal);
  const report = (button: number, released = false) => reportOf(encoding, button, held, released, cell);
  const releases = tracking !== "x10" && !isWheel(gesture);
  const press = report(gesture.button) + (releases ? report(gesture.button, true) : "");
  // A program that follows the pointer may act only on what it has seen it reach.
  const move = tracking === "any" ? report(BUTTON.none + FLAG.moving) : "";
  return Buffer.from(move + press.repeat(gesture.presses), encoding === "default" ? "latin1" : "utf8");
}

function isWheel({ button }: Gesture): boolean {
  return button >= BUTTON.wheelUp;
}

function reportOf(encoding: Modes["mouseEncoding"], button: number, held: number, released: boolean, cell: Cell) {
  const { row, col } = cell;
  if (encoding === "sgr") return `\x1b[<${button + held};${col};${row}${released ? "m" : "M"}`;
  if (encoding === "sgr-pixels")
    throw new CallError("the program wants the mouse in pixels, and there are none; use keys");
  // These do not say which button was released.
  const code = (released ? BUTTON.none : button) + held;
  if (encoding === "urxvt") return `\x1b[${code + OFFSET};${col};${row}M`;
  if (Math.max(row, col) > LARGEST[encoding]) {
    throw new CallError(`the program's mouse reaches only row and column ${LARGEST[encoding]}; resize, or use keys`);
  }
  return `\x1b[M${String.fromCharCode(code + OFFSET, col + OFFSET, row + OFFSET)}`;
}

function cellOf(place: Gesture["place"], terminal: Terminal): Cell {
  const { rows, cols } = terminal;
  if (place === undefined) return { row: Math.ceil(rows / 2), col: Math.ceil(cols / 2) };
  if (typeof place !== "string") {
    if (place.row >= 1 && place.row <= rows && place.col >= 1 && place.col <= cols) return place;
    throw new CallError(`${place.row}:${place.col} is off the screen; ROW:COL goes from 1:1 to ${rows}:${cols}`);
  }
  const literal = find(place, terminal);
  // A reply's highlight marks are not on the screen.
  const found = literal.length > 0 ? literal : find(place.replace(/[«»]/g, ""), terminal);
  if (!found[0]) throw new CallError(`${quote(place)} is not on the screen; give text from one row, or ROW:COL`);
  if (found.length === 1) return found[0];
  const named = found.slice(0, PLACES_NAMED).map(({ row, col }) => `${row}:${col}`);
  throw new CallError(
    `${quote(place)} is on the screen ${found.length} times (${named.join(" ")}); give more text, or ROW:COL`,
  );
}

/** The cell of the first visible character, for each place where the screen has `text`. */
function find(text: string, { buffer, rows, cols }: Terminal): Cell[] {
  const found: Cell[] = [];
  const indent = text.search(/\S/);
  for (let row = 1; indent >= 0 && row <= rows; row++) {
    const line = buffer.active.getLine(buffer.active.baseY + row - 1);
    let shown = "";
    const columns: number[] = [];
    for (let col = 1; col <= cols; col++) {
      const cell = line?.getCell(col - 1);
      // The second half of a wide character has no width.
      shown += cell?.getChars() || (cell?.getWidth() === 0 ? "" : " ");
      while (columns.length < shown.length) columns.push(col);
    }
    for (let at = shown.indexOf(text); at >= 0; at = shown.indexOf(text, at + 1)) {
      found.push({ row, col: columns[at + indent] ?? 1 });
    }
  }
  return found;
}
