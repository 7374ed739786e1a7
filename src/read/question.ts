// What a program that waits for input is asking, apart from the text that led up to it.

import { linesOf } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import { cursorRowOf, isDrawn, rowsOf } from "../wait/picture.ts";

export interface Question {
  /** Its prompt; or a menu, from the line that asks; or the new rows of a full screen. */
  text: string;
  /** What else has been printed since the last input. */
  lead: string;
  place: Place;
}

/** Where a question stood. */
export interface Place {
  line: number;
  before: string;
  /** The rows of a full screen. */
  rows?: string[];
}

/** More than a long diff or licence between two questions. */
const LEAD_LINES = 2000;
const LINE_CHARS = 2000;
const WORD = /\p{L}/u;
export const ASKS = /[?？]|[:：] *$/;
/** A line that is only `[y/N]`, under its question. */
export const BARE_CHOICES = /^ *[[(]\w+([/,][\w?]+)+[\])][:?]? *$/;
/** PowerShell's choices and their default, which may stand a few lines of detail under the question. */
const LETTERED_CHOICES = /^(?=[[(])(\[\S\] [\p{L} ]+)*(\(\p{L}+ .*"\S"\): *)?$/u;
const DETAIL_LINES = 2;
const IN_A_BOX = /^ *│.*│ *$/;
/** A frame down the left side, which holds a question's subject above its last line, as Deno's does. */
const FRAME = { top: /^ *[┌┏╭╔]/, side: /^ *[│┃║├┠┣╠]/, bottom: /^ *[└┗╰╚]/ };
/** How prompt libraries redraw a question that has had its answer. */
const TICKED_OFF = /^\s*[✔✓√◇] /;

/** `inputLine`: where the last input was typed. `answered`: the question that it answered, if it was an answer. */
export function questionOf(output: Output, inputLine: number, answered?: Place): Question | undefined {
  const tail = output.transcript.tail();
  const { line, before } = tail.cursor;
  if (isFullScreen(output)) {
    const rows = rowsOf(output, tail);
    const fresh = rows.filter((row) => !answered?.rows?.includes(row));
    return fresh.length > 0 ? { text: fresh.join("\n"), lead: "", place: { line, before, rows } } : undefined;
  }
  // A program that redraws may ask on the line of the last input, or above it.
  const redrawn = line <= inputLine;
  const drawn = isDrawn(output, tail.cursor);
  if (redrawn && before === "" && !drawn) return undefined;
  const since = redrawn ? Math.min(line, tail.first) : Math.max(inputLine + (drawn ? 0 : 1), line - LEAD_LINES);
  const top = topOfFrame(tail);
  const first = Math.min(since, top ?? since);
  const texts = [...linesOf(output.transcript.runs(first, undefined, tail))].map(({ line: number, text }) => {
    const asked = number === line && line === answered?.line && before.startsWith(answered.before);
    const shown = number === line && before.trimEnd() === text ? before : text;
    return (asked ? shown.slice(answered.before.length) : shown).slice(-LINE_CHARS);
  });
  const { cursorHidden } = output.emulator.modes;
  const start = top ? top - first : startOfQuestion(texts.slice(0, line - first + 1), cursorHidden, line - first);
  if (start < 0) return undefined;
  const lead = redrawn ? "" : texts.slice(0, start).join("\n");
  return { text: texts.slice(start).join("\n"), lead, place: { line, before } };
}

/** dialog draws its boxes without the alternate screen. */
function isFullScreen(output: Output): boolean {
  return output.emulator.modes.alternate || IN_A_BOX.test(cursorRowOf(output).text);
}

/** The cursor's line, unless that is only a sign or choices, or the cursor is hidden. Then the question is the nearest one above. */
function startOfQuestion(texts: string[], hidden: boolean, cursor: number): number {
  if (!hidden && WORD.test(texts[cursor] ?? "")) return aboveChoices(texts, cursor) ?? cursor;
  const done = texts.findLastIndex((text) => TICKED_OFF.test(text));
  const nearest = (...patterns: RegExp[]) =>
    texts.findLastIndex((text, n) => n > done && patterns.every((pattern) => pattern.test(text)));
  return [nearest(WORD, ASKS), nearest(WORD), nearest(/\S/)].find((n) => n >= 0) ?? -1;
}

function aboveChoices(texts: string[], cursor: number): number | undefined {
  const bare = BARE_CHOICES.test(texts[cursor] ?? "");
  const last = bare ? cursor - 1 : texts.findLastIndex((text) => !LETTERED_CHOICES.test(text));
  const asking = texts.findLastIndex((text, n) => n <= last && /[?？]/.test(text));
  return last < cursor && asking >= 0 && last - asking <= (bare ? 0 : DETAIL_LINES) ? asking : undefined;
}

/** The line on which a frame begins that ends in the prompt. */
function topOfFrame({ first, texts, cursor }: Tail): number | undefined {
  const top = texts.slice(0, cursor.line - first).findLastIndex((text) => !FRAME.side.test(text));
  const isFramed = FRAME.bottom.test(cursor.before) && WORD.test(cursor.before) && FRAME.top.test(texts[top] ?? "");
  return isFramed ? first + top : undefined;
}

/** `typed` has gone, with no Enter, to the question that stood at `place`. Nothing has come of it but its echo, or a moved selection. */
export function isStillAsked(output: Output, place: Place, typed: string): boolean {
  const tail = output.transcript.tail();
  const { line, before } = tail.cursor;
  if (isFullScreen(output) !== (place.rows !== undefined)) return false;
  // A line editor draws its prompt again below what is logged meanwhile, and may add to the text.
  const showsIt = before.startsWith(place.before) && before.endsWith(typed);
  if (!place.rows) return showsIt || (line === place.line && before.length <= place.before.length + typed.length);
  const field = cursorRowOf(output).text.trimEnd();
  return rowsOf(output, tail).every((row) => row === field || place.rows?.includes(row));
}
