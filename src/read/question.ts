// What a program that waits for input is asking, apart from the text that led up to it.

import { linesOf } from "../protocol/runs.ts";
import type { Output } from "../terminal/output.ts";
import { isDrawn, rowsOf } from "../wait/picture.ts";

export interface Question {
  /** Its prompt; or a menu, from the line that asks; or the new rows of a full screen. */
  text: string;
  /** What else has been printed since the last input. */
  lead: string;
  place: Place;
}

/** Where a question stood when it was answered. */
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
const ASKS = /[?？]|[:：]$/;

/** `inputLine`: where the last input was typed. `answered`: the question that it answered, if it was an answer. */
export function questionOf(output: Output, inputLine: number, answered?: Place): Question | undefined {
  const tail = output.transcript.tail();
  const { line, before } = tail.cursor;
  if (output.emulator.modes.alternate) {
    const rows = rowsOf(output, tail);
    const fresh = rows.filter((row) => !answered?.rows?.includes(row));
    return fresh.length > 0 ? { text: fresh.join("\n"), lead: "", place: { line, before, rows } } : undefined;
  }
  // A program that redraws may ask on the line of the last input, or above it.
  const redrawn = line <= inputLine;
  const drawn = isDrawn(output, tail.cursor);
  if (redrawn && !drawn && before === "") return undefined;
  const first = redrawn ? Math.min(line, tail.first) : Math.max(inputLine + 1, line - LEAD_LINES);
  const texts = [...linesOf(output.transcript.runs(first, undefined, tail))].map(({ line: number, text }) => {
    const asked = number === line && line === answered?.line && before.startsWith(answered.before);
    const shown = number === line && before.trimEnd() === text ? before : text;
    return (asked ? shown.slice(answered.before.length) : shown).slice(-LINE_CHARS);
  });
  const start = startOfQuestion(texts, line - first, drawn);
  if (start < 0) return undefined;
  const lead = redrawn ? "" : texts.slice(0, start).join("\n");
  return { text: texts.slice(start).join("\n"), lead, place: { line, before } };
}

/** The cursor's line, unless that is only a sign or stands in a menu. Then the question is the nearest one above. */
function startOfQuestion(texts: string[], cursor: number, drawn: boolean): number {
  if (!drawn && WORD.test(texts[cursor] ?? "")) return cursor;
  const above = texts.slice(0, cursor + 1);
  const asks = above.findLastIndex((text) => WORD.test(text) && ASKS.test(text.trimEnd()));
  const worded = asks >= 0 ? asks : above.findLastIndex((text) => WORD.test(text));
  return worded >= 0 ? worded : above.findLastIndex((text) => text.trim() !== "");
}
