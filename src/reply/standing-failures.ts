// The tests that failed in a watcher's earlier runs and have not been run since. Its last run may be green without them.

import type { Run } from "../protocol/results.ts";
import { type Line, linesOf } from "../protocol/runs.ts";
import { headOf } from "./lines.ts";

/** More than the runs between two looks print, and little enough to go through at once. */
const MOST_CHARS = 1_000_000;
const NAME_BYTES = 100;
const DURATION = / [([][\d.]+ ?[mµ]?s[)\]]$/;
/** Before a duration, in the runners that give every test a line of its own. */
const PASSED = /^(✔|\(pass\)) | \.\.\. ok$/;
const FAILED = /^(✖|\(fail\)) | \.\.\. FAILED$/;
/** One that does not load fails under its own name, and has no line once it does. */
const FILE = /^\S+\.\w+$/;

/** A closing note, if there are any. `latestFrom`: the first line of the last run. */
export function standingFailures(runs: Run[], latestFrom: number): string[] {
  if (runs.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARS) return [];
  const failed = new Map<string, Line>();
  let namesPasses = false;
  for (const { line, text: timed } of linesOf(runs)) {
    if (!DURATION.test(timed)) continue;
    const text = timed.replace(DURATION, "").trim();
    const name = text.replace(PASSED, "").replace(FAILED, "");
    if (FAILED.test(text) && !FILE.test(name)) failed.set(name, { line, text });
    else if (PASSED.test(text)) {
      failed.delete(name);
      namesPasses ||= line >= latestFrom;
    }
  }
  const [first, ...more] = [...failed.values()].filter(({ line }) => line < latestFrom);
  if (!first || !namesPasses) return [];
  const others = more.length > 0 ? `, and ${more.length} more` : "";
  return [`[not run again: ${headOf(first.text, NAME_BYTES)} at line ${first.line}${others}]`];
}
