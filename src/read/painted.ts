// Whether a reader is given log lines or a picture: tells a program that paints the screen from one that prints.

import type { Screen } from "../protocol/results.ts";
import type { Cursor, Tail } from "../terminal/log/transcript.ts";
import type { WaitState } from "../wait/state.ts";
import { saysWatching } from "../wait/wording.ts";
import type { ReadPosition } from "./position.ts";

/** A watcher's closing line and a hint under it. */
const CLOSING_LINES = 2;

/** Whether the terminal is in raw mode. `perhaps`: that cannot be known here, but the program seems to wait. */
export type TakesKeys = boolean | "perhaps";

/** Whether the output leaves it open, so that only raw mode tells a menu from a progress display. */
export function dependsOnMode({ output }: WaitState, position: ReadPosition, waiting: boolean): boolean {
  const { cursorHidden, mouse, alternate } = output.emulator.modes;
  if (alternate) return false;
  const climbed = output.transcript.writer.climbs > position.climbs;
  const { cursor } = output.transcript.tail();
  return cursorHidden || mouse || climbed || !!position.screen || cursor.textBelow || (waiting && isParked(cursor));
}

/** Whether a program draws on the screen, going by the terminal's state alone. */
export function isPainted({ output, shell }: WaitState, tail: Tail, raw: TakesKeys): boolean {
  const { alternate, cursorHidden, mouse } = output.emulator.modes;
  const atShell = shell.prompt?.line === tail.cursor.line;
  // Progress displays hide the cursor too.
  const menu = mouse || (cursorHidden && raw === true);
  return alternate || (raw !== false && (tail.cursor.textBelow || (!atShell && menu)));
}

/**
 * Whether a program that looks as if it painted is printing: a test watcher takes keys and hides its cursor as a menu
 * does, but says that it watches, or replaces all that the reader saw without being asked.
 */
export function printsLog({ output, shell }: WaitState, position: ReadPosition, tail: Tail): boolean {
  const { alternate, mouse } = output.emulator.modes;
  if (alternate || mouse || tail.cursor.textBelow || shell.prompt?.line === tail.cursor.line) return false;
  if (isParked(tail.cursor) && tail.texts.slice(-CLOSING_LINES).some(saysWatching)) return true;
  const unasked = position.echoes.length === 0;
  const replaced = tail.first >= position.line + position.seen.length && position.seen.length > 0;
  return position.printsLog ? replaced || unasked : replaced && unasked && position.screen?.alternate === false;
}

/** `redrawn`: the lines that the reader has seen, and that have changed since. */
export function paintedScreen(
  state: WaitState,
  position: ReadPosition,
  tail: Tail,
  raw: TakesKeys,
  redrawn: number[],
): Screen | undefined {
  const { output, shell } = state;
  const seenTo = position.line + position.seen.length;
  const lastSeen = Math.max(0, seenTo - 1 - tail.first);
  const start = position.screen ? undefined : tail.rowsFromCursor[lastSeen];
  if (isPainted(state, tail, raw)) return output.camera.take(true, start);
  if (!raw || shell.prompt?.line === tail.cursor.line) return undefined;
  // A program that leaves its cursor showing, on its last line, gives itself away by what it does above that line.
  const stayed = tail.cursor.line < seenTo;
  const repaints = stayed && (position.screen?.alternate === false || redrawn.some((line) => line < tail.cursor.line));
  const climbed = output.transcript.writer.climbs > position.climbs;
  if (!repaints && !climbed && !isParked(tail.cursor) && !output.emulator.modes.cursorHidden) return undefined;
  const screen = output.camera.take(true, start);
  // It went up and wrote the same words again, so only their look can have changed, on any row.
  const recoloured = climbed && redrawn.length === 0 && tail.first + tail.texts.length === seenTo;
  const firstNew = recoloured ? 0 : lastSeen;
  const top = screen.cursor.row - 1 + (tail.rowsFromCursor[firstNew] ?? 0);
  const selects = screen.rows.slice(Math.max(0, top), screen.cursor.row - 1).some((row) => row.highlights.length > 0);
  const atKnownPrompt = !stayed && !recoloured && position.prompt === tail.cursor.before.trimEnd();
  return repaints || (selects && !atKnownPrompt) ? screen : undefined;
}

/** On a line of its own. A line editor would have put a prompt there; a menu leaves it there after drawing. */
function isParked({ before, after }: Cursor): boolean {
  return before === "" && after === "";
}
