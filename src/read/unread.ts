// What is new in a session for one reader: log lines, or the changes to a painted screen.

import { LIMITS } from "../protocol/limits.ts";
import type { Part, Run, Screen } from "../protocol/results.ts";
import { linesOf, sliceRuns, withoutLines } from "../protocol/runs.ts";
import type { Session } from "../session/session.ts";
import { characterStart } from "../terminal/log/history.ts";
import type { Cursor, Tail } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import { bookmarkAt, echoLines, linesAfter, type Place } from "./reader.ts";

export interface News {
  parts: Part[];
  /** How the reader's place changes once it has them. */
  change: Partial<Place>;
}

/**
 * Whether the terminal may be in raw mode, which tells a menu from a progress display.
 * It is asked only where the output leaves that open.
 */
export async function takesKeys(session: Session, place: Place, waiting: boolean): Promise<boolean> {
  const { output } = session.terminal;
  const { cursorHidden, mouse, alternate } = output.emulator.modes;
  const climbed = output.transcript.writer.climbs > place.climbs;
  if (alternate) return false;
  const { cursor } = output.transcript.tail();
  if (!(cursorHidden || mouse || climbed || place.screen || cursor.textBelow || (waiting && isParked(cursor))))
    return false;
  const mode = session.readiness.knownMode(cursor, undefined) ?? (await session.terminal.mode());
  return mode ? !mode.canonical : waiting && !session.terminal.exited;
}

/** `waiting`: the cursor's line is a prompt. `raw`: see `takesKeys`. */
export function newsOf(session: Session, place: Place, waiting: boolean, raw: boolean): News {
  const { output } = session.terminal;
  const tail = output.transcript.tail();
  const { runs, redrawn } = linesAfter(output, place, tail);
  const hidden = new Set(place.echoes.flatMap((echo) => [...echoLines(output, echo, tail).whole]));
  for (const { line, before } of place.echoes) {
    // The echo shares its line with whatever came before it, which this reader may not have seen.
    const seen = line < place.line || place.seen[line - place.line]?.startsWith(before.trimEnd());
    if (before.trim() && !seen && before.trimEnd() !== place.prompt) hidden.delete(line);
  }
  const { first } = output.transcript;
  const unseen = place.unfinished ?? place.line;
  const parts: Part[] = unseen < first ? [{ kind: "gone", first: unseen, last: first - 1 }] : [];
  const change = {
    ...bookmarkAt(tail),
    offset: output.fed,
    climbs: output.transcript.writer.climbs,
    echoes: waiting ? [] : place.echoes,
  };

  const screen = paintedScreen(output, place, tail, raw, redrawn);
  if (screen) {
    const unread = withoutLines(runs, hidden);
    const onScreen = screen.alternate
      ? Number.POSITIVE_INFINITY
      : tail.first + Number(tail.rowsFromCursor[0] === Number.NEGATIVE_INFINITY);
    const before = place.screen?.alternate === screen.alternate ? place.screen : undefined;
    const firstNew = sliceRuns(unread, onScreen)[0]?.first ?? (place.screen ? 0 : Number.NaN);
    const from = Math.max(
      1,
      screen.cursor.row + (tail.rowsFromCursor[firstNew - tail.first] ?? Number.NEGATIVE_INFINITY),
    );
    parts.push({ kind: "log", runs: sliceRuns(unread, 1, onScreen - 1) }, { kind: "repaint", screen, before, from });
    return { parts, change: { ...change, screen } };
  }

  const prompt = waiting && !hidden.has(tail.cursor.line) ? promptOf(session, tail) : undefined;
  if (prompt && prompt.text === place.prompt) for (const line of prompt.lines) hidden.add(line);
  // Node's REPL previews a result under the cursor. Once it is the result, it is news even in the same words.
  const previewed = waiting && place.screen && place.unfinished === place.line + place.seen.length - 2;
  const fresh = previewed ? linesAfter(output, { ...place, seen: place.seen.slice(0, -1) }, tail).runs : runs;
  const unread = withoutLines(fresh, hidden);
  // A program that painted the screen has only wiped it.
  const wiped = place.screen !== undefined && unread.every(({ text }) => text.trim() === "");
  parts.push({ kind: "log", runs: wiped ? [] : unread });
  return { parts, change: { ...change, screen: undefined, prompt: prompt?.text ?? place.prompt } };
}

/** Unread output as the program wrote it, a page at a time unless `uncut`. */
export function rawNewsOf(output: Output, place: Place, uncut: boolean): News {
  const { ring } = output.history;
  const start = characterStart(ring, Math.max(place.offset, ring.start));
  const end = uncut ? output.fed : Math.min(output.fed, characterStart(ring, start + LIMITS.wholeBytes));
  const { text, length } = wholeCharacters(ring.slice(start, end));
  const part: Part = {
    kind: "raw",
    text,
    goneBytes: Math.max(0, ring.start - place.offset),
    earlierBytes: 0,
    laterBytes: output.fed - end,
  };
  const caughtUp = end === output.fed ? bookmarkAt(output.transcript.tail()) : {};
  return { parts: [part], change: { ...caughtUp, offset: start + length } };
}

/** Leaves out a character whose last bytes have not come yet. */
export function wholeCharacters(bytes: Buffer): { text: string; length: number } {
  const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
  const at = Math.max(0, bytes.length - 3) + lead;
  const needed = lead < 0 ? 0 : (bytes[at] ?? 0) >= 0xf0 ? 4 : (bytes[at] ?? 0) >= 0xe0 ? 3 : 2;
  const unfinished = at + needed > bytes.length && bytes.subarray(at + 1).every((byte) => byte >= 0x80);
  const length = unfinished ? at : bytes.length;
  return { text: bytes.toString("utf8", 0, length), length };
}

/** Whether a program draws on the screen, going by the terminal's state alone. */
export function isPainted(output: Output, tail: Tail, raw: boolean): boolean {
  const { alternate, cursorHidden, mouse } = output.emulator.modes;
  const atShell = output.marks.prompt?.line === tail.cursor.line;
  return alternate || (raw && (tail.cursor.textBelow || (!atShell && (cursorHidden || mouse))));
}

function paintedScreen(output: Output, place: Place, tail: Tail, raw: boolean, redrawn: number[]): Screen | undefined {
  const lastSeen = Math.max(0, place.line + place.seen.length - 1 - tail.first);
  const start = place.screen ? undefined : tail.rowsFromCursor[lastSeen];
  if (isPainted(output, tail, raw)) return output.camera.take(true, start);
  if (!raw || output.marks.prompt?.line === tail.cursor.line) return undefined;
  // A program that leaves its cursor showing, on its last line, gives itself away by what it does above that line.
  const stayed = tail.cursor.line < place.line + place.seen.length;
  const repaints = stayed && (place.screen?.alternate === false || redrawn.some((line) => line < tail.cursor.line));
  const climbed = output.transcript.writer.climbs > place.climbs;
  if (!repaints && !climbed && !isParked(tail.cursor)) return undefined;
  const screen = output.camera.take(true, start);
  // It went up and wrote the same words again, so only their look can have changed, on any row.
  const recoloured =
    climbed && redrawn.length === 0 && tail.first + tail.texts.length === place.line + place.seen.length;
  const firstNew = recoloured ? 0 : lastSeen;
  const top = screen.cursor.row - 1 + (tail.rowsFromCursor[firstNew] ?? 0);
  const selects = screen.rows.slice(Math.max(0, top), screen.cursor.row - 1).some((row) => row.highlights.length > 0);
  const atKnownPrompt = !stayed && !recoloured && place.prompt === tail.cursor.before.trimEnd();
  return repaints || (selects && !atKnownPrompt) ? screen : undefined;
}

/** On a line of its own. A line editor would have put a prompt there; a menu leaves it there after drawing. */
function isParked({ before, after }: Cursor): boolean {
  return before === "" && after === "";
}

function promptOf({ terminal, readiness }: Session, tail: Tail): { text: string; lines: number[] } | undefined {
  const { cursor } = tail;
  if (!cursor.before.trim() || !readiness.isFresh(cursor)) return undefined;
  const marked = terminal.output.marks.prompt;
  const runs: Run[] = terminal.output.transcript.runs(
    marked?.line === cursor.line ? marked.first : cursor.line,
    cursor.line,
    tail,
  );
  const lines = [...linesOf(runs)];
  return { text: lines.map(({ text }) => text).join("\n"), lines: lines.map(({ line }) => line) };
}
