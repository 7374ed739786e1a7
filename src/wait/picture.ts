// What the screen shows, as far as waiting and typing need to know.

import type { Cursor, Tail } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";

/** A line can be a megabyte long, and only its end is near the cursor. */
const ROW_CHARS = 1000;

/** A program draws on the screen, as opposed to printing lines. */
export function isDrawn({ emulator }: Output, cursor: Cursor): boolean {
  const { alternate, cursorHidden, mouse } = emulator.modes;
  return alternate || cursorHidden || mouse || cursor.textBelow;
}

/** The screen's rows that have text. */
export function rowsOf({ emulator }: Output, tail: Tail): string[] {
  if (!emulator.modes.alternate) return tail.texts.filter(Boolean).map((text) => text.slice(-ROW_CHARS));
  const buffer = emulator.terminal.buffer.active;
  return Array.from(
    { length: emulator.rows },
    (_, y) => buffer.getLine(y)?.translateToString(true).trimEnd() || [],
  ).flat();
}

/** The whole lines with text that are on the screen below the echo of the last input. */
export function printedSince({ transcript }: Output, input: { line: number; enters: number }): string[] {
  const { first, texts, cursor } = transcript.tail();
  return texts.slice(Math.max(0, input.line + Math.max(1, input.enters) - first), cursor.line - first).filter(Boolean);
}

/** The empty lines between the last text and the cursor's line. */
export function blanksAboveCursor({ first, texts, cursor }: Tail): number {
  return Math.max(0, cursor.line - first - 1 - texts.findLastIndex(Boolean));
}

export function cursorRowOf({ emulator }: Output): { text: string; x: number } {
  const buffer = emulator.terminal.buffer.active;
  return { text: buffer.getLine(buffer.baseY + buffer.cursorY)?.translateToString() ?? "", x: buffer.cursorX };
}

/** The cursor's line up to the cursor, on whichever screen is in use. */
export function textBeforeCursor(output: Output, cursor: Cursor): string {
  if (!output.emulator.modes.alternate) return cursor.before;
  const { text, x } = cursorRowOf(output);
  return text.slice(0, x);
}
