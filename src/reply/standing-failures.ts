// The tests that failed in a watcher's earlier runs and have not been run since. Its last run may be green without them.

import type { Run } from "../protocol/results.ts";
import { type Line, linesOf } from "../protocol/runs.ts";
import { isFine, isVerdict } from "./digest/classify.ts";
import { headOf } from "./lines.ts";

/** More than the runs between two looks print, and little enough to go through at once. */
const MOST_CHARS = 1_000_000;
const NAME_BYTES = 100;
const MARK = /^\s*([✔✓√✖✗✘×]|\((pass|fail)\)|PASS\b|FAIL\b)|\b(ok|PASSED|FAILED)(?= *($|[([]))/;
const TIME_OR_SHARE = /[([] *[\d.]+ ?([mµ]?s|%)[)\]]$/;

/** For a runner that is seen to name a test in the same words when it has been mended. `latestFrom`: the first line of its last run. */
export function standingFailures(runs: Run[], latestFrom: number): string[] {
  if (runs.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARS) return [];
  const failed = new Map<string, Line & { mark: string }>();
  const mendedMarks = new Set<string>();
  for (const { line, text } of linesOf(runs)) {
    const mark = MARK.exec(text)?.[0];
    if (!mark) continue;
    const name = text.replace(MARK, "").replace(TIME_OR_SHARE, "").trim();
    const before = failed.get(name);
    if (isFine(text) && before) mendedMarks.add(before.mark);
    if (isFine(text)) failed.delete(name);
    else if (isVerdict(text.replace(TIME_OR_SHARE, "").trimEnd())) failed.set(name, { line, text, mark: mark.trim() });
  }
  const [first, ...more] = [...failed.values()].filter(({ line, mark }) => line < latestFrom && mendedMarks.has(mark));
  if (!first) return [];
  const name = headOf(first.text.replace(TIME_OR_SHARE, "").trim(), NAME_BYTES);
  return [`[not run again: ${name} at line ${first.line}${more.length > 0 ? `, and ${more.length} more` : ""}]`];
}
