// Working with runs of log lines without splitting more of them than is needed.
// A run's text may be unpacked when it is first read, so a run that is wanted whole is passed on untouched.

import type { Run } from "./results.ts";

export interface Line {
  line: number;
  text: string;
}

export function runOf(first: number, texts: readonly string[]): Run {
  return { first, count: texts.length, text: texts.length > 0 ? `${texts.join("\n")}\n` : "" };
}

export function textsOf(run: Run): string[] {
  return run.count > 0 ? run.text.slice(0, -1).split("\n") : [];
}

export function* linesOf(runs: Run[]): Generator<Line> {
  for (const { first, count, text } of runs) {
    for (let line = first, at = 0; line < first + count; line++) {
      const end = text.indexOf("\n", at);
      yield { line, text: text.slice(at, end) };
      at = end + 1;
    }
  }
}

export function* linesBackOf(runs: Run[]): Generator<Line> {
  for (const run of runs.toReversed()) {
    const texts = textsOf(run);
    for (let n = texts.length - 1; n >= 0; n--) yield { line: run.first + n, text: texts[n] ?? "" };
  }
}

/** The part of `runs` from line `from` to line `to`, both included. */
export function sliceRuns(runs: Run[], from: number, to = Number.POSITIVE_INFINITY): Run[] {
  return runs.flatMap((run) => {
    const first = Math.max(from, run.first);
    const count = Math.min(to + 1, run.first + run.count) - first;
    if (count <= 0) return [];
    if (count === run.count) return [run];
    const start = skipLines(run.text, 0, first - run.first);
    return [{ first, count, text: run.text.slice(start, skipLines(run.text, start, count)) }];
  });
}

/** `runs` without the lines numbered in `unwanted`. */
export function withoutLines(runs: Run[], unwanted: Set<number>): Run[] {
  const sorted = [...unwanted].sort((a, b) => a - b);
  return runs.flatMap((run) => {
    const end = run.first + run.count;
    const inside = sorted.filter((n) => n >= run.first && n < end);
    if (inside.length === 0 && run.count > 0) return [run];
    const pieces: Run[] = [];
    let first = run.first;
    let at = 0;
    for (const line of [...inside, end]) {
      const stop = line === end ? run.text.length : skipLines(run.text, at, line - first);
      if (line > first) pieces.push({ first, count: line - first, text: run.text.slice(at, stop) });
      first = line + 1;
      at = skipLines(run.text, stop, 1);
    }
    return pieces;
  });
}

export function lastLineOf(runs: Run[]): number {
  const run = runs.at(-1);
  return run ? run.first + run.count - 1 : 0;
}

function skipLines(text: string, from: number, lines: number): number {
  let at = from;
  for (let n = 0; n < lines; n++) at = text.indexOf("\n", at) + 1;
  return at;
}
