// Log lines in order, as many as fit, with a mark that says where to go on.

import type { Part, Run } from "../protocol/results.ts";
import { lastLineOf, linesBackOf } from "../protocol/runs.ts";
import { CUT_MARK_BYTES, characterAt, cutLine, fold, linesToFold, omitted, sizeOf, withCount } from "./lines.ts";

/** Room for the mark at the end of a page, and a count. */
const MARK_BYTES = 60;

export function page({ runs, keep, column = 1 }: Extract<Part, { kind: "page" }>, room: number): string[] {
  const shown: string[] = [];
  let left = room - MARK_BYTES;
  const lines = keep === "start" ? linesToFold(runs) : linesBackOf(runs);
  for (const folded of fold(lines)) {
    const { line, text, count } = folded;
    const start = shown.length === 0 ? characterAt(text, column - 1) : 0;
    const whole = withCount(text.slice(start), count);
    if (sizeOf(whole) > left && shown.length > 0) {
      shown.push(keep === "start" ? omitted(line, lastLineOf(runs)) : omitted(runs[0]?.first ?? 1, line + count - 1));
      break;
    }
    const fitted = sizeOf(whole) > left ? withCount(cutLine(folded, left - CUT_MARK_BYTES, start), count) : whole;
    shown.push(fitted);
    left -= sizeOf(fitted);
  }
  return keep === "start" ? shown : shown.reverse();
}

/** All the lines, folded, or undefined if that takes more than `room`. */
export function whole(runs: Run[], room: number): string[] | undefined {
  const shown: string[] = [];
  // The last line needs no newline.
  let left = room + 1;
  for (const { text, count } of fold(linesToFold(runs))) {
    if (text.length > left) return undefined;
    shown.push(withCount(text, count));
    left -= sizeOf(shown.at(-1) ?? "");
    if (left < 0) return undefined;
  }
  return shown;
}
