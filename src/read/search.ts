// Finds a pattern in log lines or on a screen, pausing between blocks so that a long search holds nobody up.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Pattern } from "../protocol/pattern.ts";
import type { Match, Part, Run, Screen, ScreenMatch } from "../protocol/results.ts";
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
const TURN_MS = 5;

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

/** A match may run over a soft wrap; it is reported where it starts, with its whole line. */
export function searchScreen({ rows, alternate }: Screen, pattern: Pattern, from = 1): ScreenMatch[] {
  const lines: { row: number; pieces: string[] }[] = [];
  rows.forEach(({ text, wrapped }, y) => {
    const last = lines.at(-1);
    if (last && wrapped && !alternate) last.pieces.push(text);
    else lines.push({ row: y + 1, pieces: [text] });
  });
  const texts = lines.map(({ pieces }) => pieces.join(""));
  const matches = pattern.allIn(texts).map(({ item, index }) => {
    const { row, pieces } = lines[item] ?? { row: 0, pieces: [] };
    let n = 0;
    let at = index;
    while (n < pieces.length - 1 && at >= (pieces[n]?.length ?? 0)) at -= pieces[n++]?.length ?? 0;
    return { row: row + n, col: cellsOf(pieces[n]?.slice(0, at) ?? "") + 1, text: texts[item] ?? "" };
  });
  return matches.filter(({ row }) => row >= from);
}

/** A full-screen program's rows reach the log only as they leave its view, so a search of the log alone would miss them. */
export function searchFullScreen({ emulator, camera }: Output, pattern: Pattern): ScreenMatch[] {
  return emulator.modes.alternate ? searchScreen(camera.take(true), pattern) : [];
}

export function hasMatches(parts: Part[]): boolean {
  return parts.some((part) => (part.kind === "matches" || part.kind === "screen-matches") && part.matches.length > 0);
}
