// Output too long to show whole: its first lines, its distinct errors with what explains them, and its last lines.

import type { Run } from "../protocol/results.ts";
import type { Line } from "../protocol/runs.ts";
import { LineIndex } from "./line-index.ts";
import { cutLine, fold, omitted, sizeOf, withCount } from "./lines.ts";
import { findTrouble, type Trouble } from "./trouble.ts";

const FIRST_LINES = 2;
const LAST_LINES = 3;
/** Enough to recognise a line, and for an error's message. */
const LINE_BYTES = { plain: 200, error: 500 };
/** An explanation longer than this keeps its two ends and its causes. */
const EXPLANATION = { bytes: 3000, head: 12, tail: 8, afterCause: 2 };
/** Errors worded alike at different places each need fixing; in a flood of them, a few show the pattern. */
const ALIKE_WITH_PLACE = 5;
/** Lines that only mention trouble are shown where nothing reports it outright. */
const MOST_MENTIONS = 4;
const GAP_BYTES = 36;
const NOTE_BYTES = 50;
/** What the fixed parts can take, each with a cut mark and a gap. */
export const SMALLEST_DIGEST_BYTES = 2000;

export function digest(runs: Run[], room: number): string[] {
  const index = new LineIndex(runs);
  const chosen = new Map<number, string>();
  const notes = new Map<number, string>();
  let left = room - 2 * NOTE_BYTES;
  const choose = (lines: number[], bytes: number, mustFit: boolean) => {
    const fresh = lines.flatMap((line): Line[] => {
      const text = index.at(line);
      return text === undefined ? [] : [{ line, text: cutLine({ line, text }, bytes) }];
    });
    const gaps = fresh.filter(({ line }, n) => fresh[n - 1]?.line !== line - 1).length;
    const cost = fresh.reduce((sum, { text }) => sum + sizeOf(text), gaps * GAP_BYTES + (mustFit ? NOTE_BYTES : 0));
    if (mustFit && cost > left) return false;
    left -= cost;
    for (const { line, text } of fresh) chosen.set(line, text);
    return true;
  };
  choose([...span(index.first, index.first + FIRST_LINES - 1), ...lastLines(index)], LINE_BYTES.plain, false);

  const { found, complete } = findTrouble(index);
  const sure = found.filter((trouble) => trouble.sure);
  const groups = groupAlike(sure.length > 0 ? sure : found, index);
  const unshown: Trouble[] = [];
  const considered = sure.length > 0 ? groups : groups.slice(0, MOST_MENTIONS);
  for (const [n, { shown, repeats }] of considered.entries()) {
    // While many errors compete for the room, each one's own line comes before anybody's explanation.
    const spare = left - Math.min(left / 2, (considered.length - n - 1) * 150);
    for (const trouble of shown) {
      const lines = explanation(trouble, index, n === 0 ? left : spare);
      if (!choose(lines, LINE_BYTES.error, true) && !choose([trouble.line], LINE_BYTES.error, true))
        unshown.push(trouble);
    }
    const last = shown.at(-1);
    const others = repeats.filter(({ line }) => !chosen.has(line));
    if (last && chosen.has(last.line) && others.length > 0) {
      notes.set(
        span(last.line, last.last).findLast((line) => chosen.has(line)) ?? last.line,
        `[${others.length}${complete ? "" : "+"} more like it]`,
      );
    } else unshown.push(...others);
  }
  const body = assemble(index, chosen, notes);
  const missed = unshown.filter(({ line }) => !chosen.has(line));
  const from = missed.reduce(
    (least, { line }) => Math.min(least, line),
    complete ? Number.POSITIVE_INFINITY : (found.at(-1)?.line ?? index.first),
  );
  if (missed.length > 0) body.push(`[${missed.length}${complete ? "" : "+"} more errors from line ${from}]`);
  else if (!complete) body.push(`[not searched for errors after line ${from}]`);
  return body;
}

function span(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, n) => first + n);
}

function lastLines(index: LineIndex): number[] {
  let first = index.last;
  for (let count = 0; first > Math.max(index.first, index.last - 3 * LAST_LINES); first--) {
    if (index.at(first) && ++count === LAST_LINES) break;
  }
  return span(Math.max(first, index.first + FIRST_LINES), index.last);
}

function groupAlike(found: Trouble[], index: LineIndex): { shown: Trouble[]; repeats: Trouble[] }[] {
  const groups = new Map<string, { shown: Trouble[]; repeats: Trouble[]; places: Set<string> }>();
  for (const trouble of found) {
    const report = index.at(trouble.line)?.slice(0, 300) ?? "";
    // A traceback is named by its last line; a test runner's heading, by the line under it.
    const detail =
      trouble.last > trouble.line ? [trouble.line + 1, trouble.last].map((line) => index.at(line)?.slice(0, 300)) : [];
    const place = /[\w/]\.[a-z]\w*[:(]\d+/i.test(report) || /^\s*(not ok|[✖✗✘×●]|FAIL|--- FAIL|E )/.test(report);
    const key = [report, ...(place ? [] : detail)].join("\n").replace(/\b(0x)?[\da-f]*\d[\da-f]*\b|\d+/gi, "0");
    const group = groups.get(key) ?? { shown: [], repeats: [], places: new Set() };
    groups.set(key, group);
    const exact = report.replace(/ \([\d.]+m?s\)$/, "") + detail.join("");
    const isNew =
      group.shown.length === 0 || (place && !group.places.has(exact) && group.shown.length < ALIKE_WITH_PLACE);
    (isNew ? group.shown : group.repeats).push(trouble);
    if (isNew) group.places.add(exact);
  }
  return [...groups.values()];
}

function explanation({ line, first, last }: Trouble, index: LineIndex, room: number): number[] {
  const all = span(first, last);
  const sizeOfAll = (lines: number[]) =>
    lines.reduce((sum, n) => sum + Math.min(sizeOf(index.at(n) ?? ""), LINE_BYTES.error), 0);
  // The frames of Node's own machinery say nothing about the program.
  const own = all.filter((n) => !/^\s+at (.* \()?node:/.test(index.at(n) ?? "") || n <= line + 1);
  const lines = all.length - own.length > 2 ? own : all;
  if (sizeOfAll(lines) <= Math.min(room, EXPLANATION.bytes)) return lines;
  const causes = lines.filter((n) => /^\s*Caused by/.test(index.at(n) ?? ""));
  const kept = lines.filter(
    (n) =>
      n <= line + EXPLANATION.head ||
      n > last - EXPLANATION.tail ||
      causes.some((cause) => n >= cause && n <= cause + EXPLANATION.afterCause),
  );
  return sizeOfAll(kept) <= room
    ? kept
    : /Traceback/.test(index.at(line) ?? "")
      ? [line, ...span(Math.max(line + 1, last - 3), last)]
      : [line];
}

function assemble(index: LineIndex, chosen: Map<number, string>, notes: Map<number, string>): string[] {
  const body: string[] = [];
  const lines = [...chosen].sort(([a], [b]) => a - b).map(([line, text]) => ({ line, text }));
  let next = index.first;
  for (const { line, text, count } of fold(lines)) {
    if (line > next) {
      // A few short lines cost less than saying that they are left out.
      const between = line - next <= 3 ? span(next, line - 1).flatMap((n) => index.at(n) ?? []) : undefined;
      body.push(...(between && sizeOf(between.join("\n")) <= 24 ? between : [omitted(next, line - 1)]));
    }
    body.push(withCount(text, count), ...span(line, line + count - 1).flatMap((n) => notes.get(n) ?? []));
    next = line + count;
  }
  return body;
}
