// What changed between two screens: a scroll, if one explains much of it, then the rows that differ, as `12|text`.

import type { Part, ScreenRow } from "../protocol/results.ts";
import { trailingComments, withoutBlock } from "./comments.ts";
import { omitted, sizeOf } from "./lines.ts";
import { joinHighlights, marked, rowText, withoutPadding } from "./rows.ts";
import { layOut, NUMBERED } from "./screen.ts";

/** Rows `top` to `bottom`, counted from 0, move up by `by` (down if negative), and the rows they leave are blank. */
interface Scroll {
  top: number;
  bottom: number;
  by: number;
}

export interface Repaint {
  lines: string[];
  notes: string[];
}

const MARK_BYTES = 30;
/** Row numbers cost a model more than their bytes, and a new page is hard to read without the rows that happen to be the same. */
const DIFF_SHARE = 0.8;
/** Rows with words. Where only borders and a title have moved, it is another dialog, which a scroll would make hard to read. */
const FEWEST_MOVED = 2;

export function repaint(
  { screen, before, from, last }: Extract<Part, { kind: "repaint" }>,
  room: number,
  condense: boolean,
): Repaint {
  if (!Number.isFinite(room))
    return {
      lines: [
        screen.rows
          .map((row) => marked(row).trimEnd())
          .join("\n")
          .trimEnd(),
      ],
      notes: [],
    };
  const textOf = (row: ScreenRow) => (condense ? withoutPadding(rowText(joinHighlights(row))) : rowText(row));
  const rows = screen.rows.map(textOf);
  const resized = before !== undefined && (before.cols !== screen.cols || before.rows.length !== rows.length);
  const old = before && !resized ? before.rows.map(textOf) : undefined;
  const all = rows.map((text, y) => ({ row: y + 1, text }));
  const comments = condense ? trailingComments(screen, rows) : undefined;
  const whole = layOut(withoutBlock(all.slice(before ? 0 : from - 1), comments), room);
  const changes = old && diff(old, rows);
  const size = (lines: string[]) => sizeOf(lines.join("\n"));
  // A diff is told from a whole screen by having a number on every row.
  const distinct = whole
    .join("\n")
    .split("\n")
    .some((line) => line && !NUMBERED.test(line) && !line.startsWith("["));
  // One that starts further down than the last would leave the rows above it standing in the reader's mind.
  const top = rows.findIndex(Boolean);
  const misleads = !distinct || old?.slice(0, top).some(Boolean);
  const usesDiff = changes && (size(changes) <= size(whole) * (condense ? DIFF_SHARE : 1) || misleads);
  const cut = last === undefined ? undefined : lastChanges(old ?? rows.slice(0, before ? 0 : from - 1), rows, last);
  const usesCut = cut && size(cut) < Math.min(room, size(usesDiff ? changes : whole));
  const lines = usesCut ? cut : usesDiff ? fitted(changes, room) : whole;

  const notes = resized ? [`${screen.cols}x${rows.length}`] : [];
  const { row, col, visible } = screen.cursor;
  // A first screen starts with the cursor at home.
  const was = before?.cursor ?? { row: 1, col: 1, visible: true };
  const moved = !was.visible || was.row !== row || was.col !== col;
  // Where the cursor simply follows the last text shown, or sits on the selection, its place says nothing.
  const lastShown = usesDiff ? Number.parseInt(changes.at(-1) ?? "", 10) : rows.findLastIndex(Boolean) + 1;
  const here = screen.rows[row - 1];
  const follows = row === lastShown && col > (here?.text.trimEnd().length ?? 0);
  const selects =
    here?.highlights.some(({ start, end }) => col - 1 >= start - 1 && col - 1 <= end) &&
    here.highlights.some(({ start, end }) => end - start > 1);
  if (visible && moved && (lines.length === 0 || !(follows || selects))) notes.push(`cursor ${row}:${col}`);
  if (lines.length === 0 && notes.length === 0) notes.push(before || from > 1 ? "no change" : "blank screen");
  return { lines, notes };
}

export function diff(old: string[], rows: string[]): string[] {
  const candidates = [undefined, ...likelyScrolls(old, rows)].map((scroll) => {
    const base = scroll ? scrolled(old, scroll) : old;
    const changed = rows.flatMap((text, y) => (text === base[y] ? [] : [`${y + 1}|${text}`]));
    return scroll ? [describe(scroll, rows.length), ...changed] : changed;
  });
  return candidates.reduce((best, lines) => (lines.join("\n").length < best.join("\n").length ? lines : best));
}

/** The shift that most changed text agrees on, over just the rows it explains and over the whole screen. */
function likelyScrolls(old: string[], rows: string[]): Scroll[] {
  const places = new Map<string, number[]>();
  for (const [y, text] of old.entries()) if (text) places.set(text, [...(places.get(text) ?? []).slice(-3), y]);
  const votes = new Map<number, number>();
  rows.forEach((text, y) => {
    if (text === old[y]) return;
    for (const was of places.get(text) ?? []) votes.set(was - y, (votes.get(was - y) ?? 0) + text.length + 3);
  });
  const [by] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (by === undefined) return [];
  const moved = rows.flatMap((text, y) => (text && text !== old[y] && text === old[y + by] ? [{ text, y }] : []));
  if (moved.filter(({ text }) => /[\p{L}\d]/u.test(text)).length < FEWEST_MOVED) return [];
  const explained = moved.flatMap(({ y }) => [y, y + by]);
  return [
    { top: 0, bottom: rows.length - 1, by },
    { top: Math.min(...explained), bottom: Math.max(...explained), by },
  ];
}

function scrolled(rows: string[], { top, bottom, by }: Scroll): string[] {
  return rows.map((text, y) =>
    y < top || y > bottom ? text : y + by >= top && y + by <= bottom ? (rows[y + by] ?? "") : "",
  );
}

function describe({ top, bottom, by }: Scroll, height: number): string {
  const range = top === 0 && bottom === height - 1 ? "" : `rows ${top + 1}-${bottom + 1} `;
  return `[${range}scrolled ${by > 0 ? "up" : "down"} ${Math.abs(by)}]`;
}

/** The last `count` rows with text that have changed, after a mark for the others; undefined if there are no others. */
function lastChanges(old: string[], rows: string[], count: number): string[] | undefined {
  const changed = rows.flatMap((text, y) => (text === (old[y] ?? "") ? [] : [y + 1]));
  const first = changed.filter((row) => rows[row - 1]).at(-count) ?? 0;
  const left = changed.filter((row) => row < first);
  if (left.length < 2) return undefined;
  const shown = changed.slice(left.length).map((row) => `${row}|${rows[row - 1]}`);
  return [omitted(left[0] as number, left.at(-1) as number, "rows"), ...shown];
}

function fitted(changes: string[], room: number): string[] {
  let left = room - MARK_BYTES;
  const end = changes.findIndex((line) => {
    left -= sizeOf(line);
    return left < 0;
  });
  if (end < 0) return changes;
  const rowOf = (line: string | undefined) => Number.parseInt(line ?? "", 10);
  return [...changes.slice(0, end), omitted(rowOf(changes[end]), rowOf(changes.at(-1)), "rows")];
}
