// What the screen says about a program's progress since its last input.

import type { TtyMode } from "../os/pty/tty-mode.ts";
import type { Cursor } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import { squeeze } from "./prompts.ts";

/** What was typed last, and the state of things just before. */
export interface Input {
  at: number;
  offset: number;
  line: number;
  enters: number;
  entered: boolean;
  escaped: boolean;
  untouched: boolean;
  expectsPrompt: boolean;
  pasteStarts: number;
  climbs: number;
  wasDrawn: boolean;
  /** It was a control key alone, on an empty line. */
  bare: boolean;
  /** The last line of it, without spaces. */
  text: string;
  pids: Set<number>;
}

/** Starting a program asks it for work, as Enter does. */
export const UNTOUCHED: Omit<Input, "at"> = {
  offset: 0,
  line: 0,
  enters: 0,
  entered: true,
  escaped: false,
  untouched: true,
  expectsPrompt: false,
  pasteStarts: 0,
  climbs: 0,
  wasDrawn: false,
  bare: false,
  text: "",
  pids: new Set(),
};

const SAYS_BUSY = /\p{L}ing\b.*(\.\.\.|…)|please wait|^\s*[\u2801-\u28ff] /iu;
/** Programs say that they are busy at the bottom, above at most two rows of key hints. */
const STATUS_ROWS = 3;

/** The fields are those of `Evidence`. */
export function appearanceOf(output: Output, cursor: Cursor, input: Input, mode: TtyMode | undefined) {
  const { alternate, climbs } = output.transcript.writer;
  const painted = alternate || (isDrawn(output, cursor) && !mode?.canonical);
  const rows = painted ? rowsOf(output) : [];
  const row = painted ? cursorRowOf(output) : undefined;
  const responded = output.end > input.offset;

  // vim shows an Escape that it is holding, and leaves a command on its row, behind the cursor, while it runs.
  const heldEscape = input.escaped && rows.at(-1)?.includes("^[");
  const onlyEcho = heldEscape || (row?.x === 0 && input.text !== "" && squeeze(row.text).endsWith(input.text));
  const pastEcho = cursor.line - input.line - input.enters;
  // A program that folds its last question up asks the next one further up the screen.
  const replaced = input.wasDrawn && climbs > input.climbs;
  const says = painted
    ? !onlyEcho && (rows.length > 0 || !input.untouched)
    : pastEcho > 0 || (cursor.before !== "" && (pastEcho === 0 || replaced));
  const answered = responded && says;

  const prompt = !painted && answered && isFresh(input, cursor) ? output.prompts.find(cursor.before) : undefined;
  return {
    responded,
    answered,
    known: prompt !== undefined && (!mode || !prompt.mode || prompt.mode.canonical === mode.canonical),
    editorStarted: output.pasteStarts > input.pasteStarts && output.emulator.modes.paste,
    cursorText: alternate && row ? row.text.slice(0, row.x) : cursor.before,
    painted,
    fullScreen: alternate,
    saysBusy: input.entered && rows.slice(-STATUS_ROWS).some((text) => SAYS_BUSY.test(text)),
  };
}

/** The cursor is on a line that the input was not typed on. */
export function isFresh({ entered, line, bare, enters }: Input, cursor: Cursor): boolean {
  return entered && (cursor.line > line || (cursor.line === line && bare && enters === 0));
}

export function isDrawn({ emulator }: Output, cursor: Cursor): boolean {
  const { alternate, cursorHidden, mouse } = emulator.modes;
  return alternate || cursorHidden || mouse || cursor.textBelow;
}

/** The screen's rows that have text. */
export function rowsOf({ emulator, transcript }: Output): string[] {
  if (!transcript.writer.alternate) return transcript.tail().texts.flatMap((text) => text.slice(-1000) || []);
  const buffer = emulator.terminal.buffer.active;
  return Array.from(
    { length: emulator.rows },
    (_, y) => buffer.getLine(y)?.translateToString(true).trimEnd() || [],
  ).flat();
}

export function cursorRowOf({ emulator }: Output): { text: string; x: number } {
  const buffer = emulator.terminal.buffer.active;
  return { text: buffer.getLine(buffer.baseY + buffer.cursorY)?.translateToString() ?? "", x: buffer.cursorX };
}
