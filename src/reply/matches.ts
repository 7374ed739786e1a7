// What a search found, as `N:text` (`N-text` for context), as many as fit.

import type { Match, Part, ScreenMatch } from "../protocol/results.ts";
import type { CountedMatch } from "./alike-matches.ts";
import { characterAt, cutLine, headOf, type Shown, sizeOf } from "./lines.ts";

/** Of a long line, the text around the match. */
const WINDOW = { bytes: 300, before: 80 };
/** A line up to this long comes whole: cutting it would save less than the call for the rest costs. */
const WHOLE_LINE_BYTES = 600;
const MARK_BYTES = 60;

interface Found extends Extract<Part, { kind: "matches" }> {
  matches: CountedMatch[];
}

export function matchLines({ matches, keep, more }: Found, room: number): Shown {
  const ordered = keep === "start" ? matches : matches.toReversed();
  const shown = fitting(
    ordered,
    (match) => matchLine(match, Number.isFinite(room)) + countOf(match),
    room - sizeOf(matches[0]?.id ?? ""),
  );
  const rest = ordered.slice(shown.length).filter(({ index }) => index !== undefined);
  const count = rest.reduce((sum, { others = 0, repeats = 0 }) => sum + 1 + others + repeats, more);
  const where = matches[0]?.id === undefined ? "" : ` in ${matches[0].id}`;
  const ranges = ordered.slice(0, shown.length).map(({ line }): [number, number] => [line, line]);
  const next = rest[0]?.line ?? (matches.at(-1)?.line ?? 0) + 1;
  const mark =
    count === 0
      ? []
      : [keep === "end" ? `[${count} earlier matches${where}]` : `[${count} more matches${where} from line ${next}]`];
  return { lines: keep === "end" ? [...mark, ...shown.reverse()] : [...shown, ...mark], ranges };
}

function countOf({ others, repeats }: CountedMatch): string {
  return repeats ? ` [x${repeats + 1}]` : others ? `\n[${others} more like it]` : "";
}

export function screenMatchLines(part: Extract<Part, { kind: "screen-matches" }>, room: number): string[] {
  const matches = part.matches.filter(({ row }, n, all) => !part.asRows || row !== all[n - 1]?.row);
  const show = ({ id, row, col, text }: ScreenMatch) => {
    const place = part.asRows ? `${row}|` : `${id === undefined ? "" : `${id}:`}${row}:${col}:`;
    return place + (Number.isFinite(room) && sizeOf(text) > 1000 ? `${headOf(text, 1000)}[cut]` : text);
  };
  const shown = fitting(matches, show, room);
  const next = matches[shown.length];
  return next ? [...shown, `[${matches.length - shown.length} more matches from row ${next.row}]`] : shown;
}

function fitting<T>(items: T[], show: (item: T) => string, room: number): string[] {
  const shown: string[] = [];
  let left = room - MARK_BYTES;
  for (const item of items) {
    const text = show(item);
    left -= sizeOf(text);
    if (left < 0) break;
    shown.push(text);
  }
  return shown;
}

function matchLine(match: Match, cut: boolean): string {
  const { id, line, text, index } = match;
  const label = `${id === undefined ? "" : `${id}:`}${line}${index === undefined ? "-" : ":"}`;
  if (!cut || sizeOf(text) <= WHOLE_LINE_BYTES) return label + text;
  const far = sizeOf(text.slice(0, index ?? 0)) > WINDOW.bytes / 2;
  let start = far ? characterAt(text, Math.max(0, (index ?? 0) - WINDOW.before)) : 0;
  // Wide characters before the match must not use the window up.
  if (far && sizeOf(text.slice(start, index)) > WINDOW.bytes / 2)
    start = characterAt(text, (index ?? 0) - WINDOW.before / 2);
  return `${label}${start > 0 ? `[column ${start + 1}]` : ""}${cutLine(match, WINDOW.bytes, start)}`;
}
