// Log lines in order, as many as fit, with a mark that says where to go on.

import type { Part, Run } from "../protocol/results.ts";
import { lastLineOf, linesBackOf, linesOf } from "../protocol/runs.ts";
import {
  CUT_MARK_BYTES,
  characterAt,
  cutLine,
  type Folded,
  fold,
  omitted,
  repeatedLine,
  type Shown,
  sizeOf,
  withCount,
} from "./lines.ts";
import type { Steps } from "./steps.ts";

/** Room for the mark at the end of a page, and a count. */
const MARK_BYTES = 60;

export function* page({ runs, keep, column = 1, last }: Extract<Part, { kind: "page" }>, room: number): Steps<Shown> {
  const shown: string[] = [];
  const range: [number, number] = [runs[0]?.first ?? 1, lastLineOf(runs)];
  let left = room - MARK_BYTES;
  let wanted = last ?? Number.POSITIVE_INFINITY;
  yield* eachFolded(runs, keep, (folded) => {
    const { line, text, count } = folded;
    const start = shown.length === 0 ? characterAt(text, column - 1) : 0;
    const whole = withCount(text.slice(start), count);
    if (wanted <= 0 || (sizeOf(whole) > left && shown.length > 0)) {
      shown.push(keep === "start" ? omitted(line, range[1]) : omitted(range[0], line + count - 1));
      if (keep === "start") range[1] = line - 1;
      else range[0] = line + count;
      return false;
    }
    const fitted = sizeOf(whole) > left ? withCount(cutLine(folded, left - CUT_MARK_BYTES, start), count) : whole;
    shown.push(fitted);
    left -= sizeOf(fitted);
    // Output often ends in a blank line, and nobody asks for the last line to get that.
    if (text || wanted !== last) wanted -= count;
    return true;
  });
  return { lines: keep === "start" ? shown : shown.reverse(), ranges: runs.length > 0 ? [range] : [] };
}

/** All the lines, folded, or undefined if that takes more than `room`. */
export function* whole(runs: Run[], room: number): Steps<Shown | undefined> {
  const shown: string[] = [];
  // The last line needs no newline.
  let left = room + 1;
  yield* eachFolded(runs, "start", ({ text, count }) => {
    shown.push(withCount(text, count));
    left -= sizeOf(shown.at(-1) ?? "");
    return left >= 0;
  });
  return left < 0
    ? undefined
    : { lines: shown, ranges: runs.length > 0 ? [[runs[0]?.first ?? 1, lastLineOf(runs)]] : [] };
}

/** Hands the folded lines to `take`, from one end, until it returns false. */
function* eachFolded(runs: Run[], end: "start" | "end", take: (folded: Folded) => boolean): Steps<void> {
  // The last of one run may go on in the next.
  let held: Folded[] = [];
  for (const { first, count, text } of end === "start" ? runs : runs.toReversed()) {
    const repeated = repeatedLine(text, count);
    const read = end === "start" ? linesOf : linesBackOf;
    const lines = repeated === undefined ? read([{ first, count, text }]) : [{ line: first, text: repeated, count }];
    for (const folded of fold(lines)) {
      held = [...fold([...held, folded])];
      if (held.length > 1 && !take(held.shift() as Folded)) return;
    }
    yield;
  }
  held.forEach(take);
}
