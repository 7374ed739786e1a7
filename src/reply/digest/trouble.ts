// Finds the lines of a log that report an error, each with the lines around it that explain it.

import type { Run } from "../../protocol/results.ts";
import { sliceRuns } from "../../protocol/runs.ts";
import { CANDIDATE, classify, isFine } from "./classify.ts";
import { explanationEnd, explanationStart } from "./context.ts";
import type { LineIndex } from "./line-index.ts";

export interface Trouble {
  /** The line that reports it, and the whole explanation. */
  line: number;
  first: number;
  last: number;
  /** It is worded as tools word errors, and does not merely mention one. */
  sure: boolean;
}

export interface Findings {
  found: Trouble[];
  /** Lines that were passed over, in a log with too many candidates to judge them all. */
  skipped?: { first: number; last: number };
}

/** Judging runs on the thread that serves every session; this much takes about 0.2 s, and covers thousands of errors. */
const MOST_EFFORT = 3_000_000;
/** The error that ended a run is near its end, so that much is always searched. */
const FINAL_LINES = 1000;
/** How far back from the end to look for odd lines, and how many to take. */
const ODD = { reach: 20_000, lines: 12 };

export function findTrouble(index: LineIndex): Findings {
  const found: Trouble[] = [];
  let covered = 0;
  const judge = (line: number) => {
    const kind = line > covered ? classify(index.head(line)) : undefined;
    if (kind === "mention") found.push({ line, first: line, last: line, sure: false });
    if (kind !== "sure") return;
    const first = explanationStart(index, line, covered);
    covered = explanationEnd(index, line, covered);
    found.push({ line, first, last: covered, sure: true });
  };
  const resume = index.last - FINAL_LINES + 1;
  for (const line of candidatesIn(index.runs)) {
    if (index.effort > MOST_EFFORT && line < resume) {
      for (const final of candidatesIn(sliceRuns(index.runs, resume))) judge(final);
      return { found, skipped: { first: line, last: resume - 1 } };
    }
    judge(line);
  }
  return { found };
}

/**
 * For a run that failed in words that are not known: the last stretch of odd lines among routine ones, before `end`.
 * In a log that has no routine, nothing is odd.
 */
export function lastInterruption(index: LineIndex, end: number): Trouble | undefined {
  const isOdd = (line: number) => {
    const text = index.head(line);
    return text !== "" && !index.isRoutine(text) && !isFine(text);
  };
  const floor = Math.max(index.first, end - ODD.reach);
  let last = end;
  while (last >= floor && !isOdd(last)) last--;
  let first = last;
  while (first >= floor && (isOdd(first) || (index.head(first) === "" && isOdd(first - 1)))) first--;
  if (first < floor || last - first > 10 * ODD.lines) return undefined;
  return { line: first + 1, first: first + 1, last: Math.min(last, first + ODD.lines), sure: true };
}

function* candidatesIn(runs: Run[]): Generator<number> {
  const pattern = new RegExp(CANDIDATE);
  for (const { first, text } of runs) {
    let line = first;
    let start = 0;
    for (pattern.lastIndex = 0; pattern.test(text); pattern.lastIndex = start) {
      let end = text.indexOf("\n", start);
      for (; end < pattern.lastIndex - 1; end = text.indexOf("\n", start), line++) start = end + 1;
      yield line++;
      start = end + 1;
    }
  }
}
