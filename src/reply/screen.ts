// A whole screen, or a range of its rows, as text.

import type { Part, ScreenRow } from "../protocol/results.ts";
import { headOf, omitted, sizeOf, withCount } from "./lines.ts";
import { compact, marked } from "./rows.ts";

/** A row, or rows joined at soft wraps. Rows of scrollback have numbers below 1. */
export interface ScreenLine {
  row: number;
  text: string;
}

/** From this many blank rows on, the next row's number is shorter than they are, and easier to count. */
const NUMBERED_AFTER_BLANKS = 3;
const MARK_BYTES = 50;
export const NUMBERED = /^\d+\|/;

export function screenLines(part: Extract<Part, { kind: "screen" }>, room: number): string[] {
  const { screen, from, last, history = [], older } = part;
  const uncut = !Number.isFinite(room);
  const rows = [...history, ...screen.rows].slice(
    from === undefined ? 0 : from - 1,
    from !== undefined && last ? from - 1 + last : undefined,
  );
  let lines = joinRows(rows, (from ?? 1) - history.length, !screen.alternate);
  lines.length = lines.findLastIndex(({ text }) => text) + 1;
  const fromEnd = from === undefined && last !== undefined;
  const lacksOlder = older && lines.length < (last ?? 0);
  if (fromEnd) lines = lines.slice(-last);
  if (uncut) return lines.map(({ text }) => text);

  lines = lines.map(({ row, text }) => ({ row, text: compact(text) }));
  if (!fromEnd) return layOut(lines, room, from ?? 1);
  let left = room - 2 * MARK_BYTES;
  const start = lines.findLastIndex(({ text }, n) => {
    left -= sizeOf(text) + 4;
    return left < 0 && n < lines.length - 1;
  });
  const shown = layOut(lines.slice(start + 1), room - MARK_BYTES, lines[start + 1]?.row ?? 1);
  return start >= 0 || lacksOlder ? ["[earlier lines omitted: use stream]", ...shown] : shown;
}

function joinRows(rows: ScreenRow[], firstRow: number, joins: boolean): ScreenLine[] {
  const lines: ScreenLine[] = [];
  rows.forEach((row, n) => {
    const previous = lines.at(-1);
    if (joins && row.wrapped && previous) previous.text += marked(row);
    else lines.push({ row: firstRow + n, text: marked(row) });
  });
  return lines.map(({ row, text }) => ({ row, text: text.trimEnd() }));
}

/** Lines top to bottom, without trailing blanks. One that is not where counting from `top` would put it carries its number. */
export function layOut(lines: ScreenLine[], room: number, top = 1): string[] {
  const shown: string[] = [];
  const end = lines.findLastIndex(({ text }) => text) + 1;
  let left = room - MARK_BYTES;
  let blanks = 0;
  for (let n = 0; n < end; ) {
    const { row, text } = lines[n] as ScreenLine;
    let count = 1;
    while (n + count < end && lines[n + count]?.text === text) count++;
    n += count;
    if (!text) {
      blanks = count;
      continue;
    }
    const displaced = shown.length === 0 ? row !== top : blanks >= NUMBERED_AFTER_BLANKS;
    const numbered = row > 0 && (displaced || NUMBERED.test(text));
    // A count says nothing of where the rows are, so two are spelt out.
    const texts = count > 2 ? [withCount(text, count)] : Array<string>(count).fill(text);
    const entry =
      (numbered && displaced ? "" : "\n".repeat(blanks)) +
      texts.map((each, m) => (numbered && (m === 0 || NUMBERED.test(text)) ? `${row + m}|${each}` : each)).join("\n");
    blanks = 0;
    if (sizeOf(entry) > left) {
      const lastRow = lines[end - 1]?.row ?? row;
      if (shown.length > 0) return [...shown, omitted(row, lastRow, "rows")];
      return [
        `${headOf(entry, left - MARK_BYTES)}[cut: use stream]`,
        ...(n < end ? [omitted(lines[n]?.row ?? row, lastRow, "rows")] : []),
      ];
    }
    left -= sizeOf(entry);
    shown.push(entry);
  }
  return shown;
}
