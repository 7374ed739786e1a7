// Finds a pattern in log lines or on a screen, pausing between blocks so that a long search holds nobody up.

import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Pattern } from "../protocol/pattern.ts";
import type { Match, Part, Run, Screen, ScreenMatch, ScreenRow } from "../protocol/results.ts";
import { linesOf, sliceRuns, textsOf } from "../protocol/runs.ts";
import type { Output } from "../terminal/output.ts";
import { cellsOf } from "../terminal/width.ts";

export interface Search {
  pattern: Pattern;
  /** Lines to give on either side of each match. */
  context?: number;
  /** Only the last this many matches. */
  last?: number;
  /** Without `context`, a match of this kind comes with the lines that are indented under it. */
  explained?: (text: string) => boolean;
}

/** Enough for a failed test's reason, where the failures are few. */
const EXPLANATION = { lines: 3, matches: 10 };

/** More than the shortest matches that fit in a reply. */
const PAGE_MATCHES = 2000;
const UNCUT_MATCHES = 1_000_000;
/** The other sessions get a turn this often. */
const TURN_MS = 5;
const HIGHLIGHT_MARKS = /[«»]/g;

const plain = ({ text }: ScreenRow) => text;

export async function searchLog(
  runs: Run[],
  search: Search,
  { uncut, signal }: { uncut: boolean; signal: AbortSignal },
): Promise<Extract<Part, { kind: "matches" }>> {
  const most = Math.min(search.last ?? UNCUT_MATCHES, uncut ? UNCUT_MATCHES : PAGE_MATCHES);
  const keep = search.last === undefined ? "start" : "end";
  let matches: Match[] = [];
  let total = 0;
  let turn = performance.now();
  for (const run of runs) {
    const texts = textsOf(run);
    const hits = search.pattern.firstIn(texts);
    total += hits.length;
    const wanted = keep === "end" ? hits.slice(-most) : hits.slice(0, most - matches.length);
    for (const { item, index } of wanted) matches.push({ line: run.first + item, text: texts[item] ?? "", index });
    if (matches.length > most) matches = matches.slice(-most);
    if (performance.now() - turn < TURN_MS) continue;
    await nextTurn();
    signal.throwIfAborted();
    turn = performance.now();
  }
  const more = total - matches.length;
  return {
    kind: "matches",
    matches: search.context ? withContext(matches, runs, search.context) : withExplanations(matches, runs, search),
    keep,
    more,
  };
}

function withExplanations(matches: Match[], runs: Run[], { explained }: Search): Match[] {
  if (!explained || matches.length > EXPLANATION.matches) return matches;
  return matches.flatMap((match, n) => {
    if (!explained(match.text)) return match;
    const last = Math.min(match.line + EXPLANATION.lines, (matches[n + 1]?.line ?? Number.POSITIVE_INFINITY) - 1);
    const below = [...linesOf(sliceRuns(runs, match.line + 1, last))];
    const end = below.findIndex(({ text }) => text.search(/\S/) <= match.text.search(/\S/));
    return [match, ...below.slice(0, end < 0 ? undefined : end)];
  });
}

function withContext(matches: Match[], runs: Run[], context: number): Match[] {
  const byLine = new Map(matches.map((match) => [match.line, match]));
  const near = (line: number, n: number) => Math.abs(line - (matches[n]?.line ?? Number.NaN)) <= context;
  const lines: Match[] = [];
  let next = 0;
  for (const line of linesOf(
    sliceRuns(runs, (matches[0]?.line ?? 0) - context, (matches.at(-1)?.line ?? 0) + context),
  )) {
    while ((matches[next]?.line ?? line.line) < line.line) next++;
    if (near(line.line, next) || near(line.line, next - 1)) lines.push(byLine.get(line.line) ?? line);
  }
  return lines;
}

/**
 * A match may run over a soft wrap; it is reported where it starts, with its whole line. `shown` gives a row as the
 * reader is to get it, and a pattern that names a highlight's marks is tried on that.
 */
export function searchScreen({ rows, alternate }: Screen, pattern: Pattern, from = 1, shown = plain): ScreenMatch[] {
  const lines: { row: number; rows: ScreenRow[] }[] = [];
  rows.forEach((row, y) => {
    const last = lines.at(-1);
    if (last && row.wrapped && !alternate) last.rows.push(row);
    else lines.push({ row: y + 1, rows: [row] });
  });
  const searched = pattern.source.search(HIGHLIGHT_MARKS) >= 0 ? shown : plain;
  const texts = lines.map(({ row, rows }) => ({ row, pieces: rows.map(searched), text: rows.map(shown).join("") }));
  const matches = pattern.allIn(texts.map(({ pieces }) => pieces.join(""))).map(({ item, index }) => {
    const { row, pieces, text } = texts[item] ?? { row: 0, pieces: [], text: "" };
    let n = 0;
    let at = index;
    while (n < pieces.length - 1 && at >= (pieces[n]?.length ?? 0)) at -= pieces[n++]?.length ?? 0;
    const before = pieces[n]?.slice(0, at) ?? "";
    const col = cellsOf(searched === plain ? before : before.replace(HIGHLIGHT_MARKS, "")) + 1;
    return { row: row + n, col, text };
  });
  return matches.filter(({ row }) => row >= from);
}

/** No screen has it, so the next diff gives that row. */
const UNKNOWN_ROW: ScreenRow = { text: "\0", wrapped: false, highlights: [] };

/** The screen that a reader knew, but for the rows that a search has shown it otherwise. They may change back. */
export function afterSearch(known: Screen, searched: Screen, matches: ScreenMatch[]): Screen {
  const isReplaced = (old: ScreenRow, y: number) =>
    matches.some(({ row }) => row === y + 1) && !isDeepStrictEqual(old, searched.rows[y]);
  return { ...known, rows: known.rows.map((old, y) => (isReplaced(old, y) ? UNKNOWN_ROW : old)) };
}

/** A full-screen program's rows reach the log only as they leave its view, so a search of the log alone would miss them. */
export function searchFullScreen({ emulator, camera }: Output, pattern: Pattern): ScreenMatch[] {
  return emulator.modes.alternate ? searchScreen(camera.take(true), pattern) : [];
}

export function hasMatches(parts: Part[]): boolean {
  return parts.some((part) => (part.kind === "matches" || part.kind === "screen-matches") && part.matches.length > 0);
}
