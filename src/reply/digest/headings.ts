// The lines that say which failure another line belongs to. Without them, a change in a rerun would seem to be of the failure above.

import { span } from "./excerpt.ts";
import type { LineIndex } from "./line-index.ts";
import type { Reading } from "./reading.ts";

/** A heading stands this near above what it heads, and may take a few lines. */
const HEADING = { reach: 60, lines: 3 };
/** The values that were compared can stand a little below an explanation, and less indented. */
const AFTER_EXPLANATION = 3;

export function headingsOver(line: number, { errors, index }: Pick<Reading, "errors" | "index">): number[] {
  const error = errors.findLast(({ first }) => first <= line);
  const opening = error && line <= error.last + AFTER_EXPLANATION ? [error.first] : [];
  return [...opening, ...[line, ...opening].flatMap((under) => paragraphOver(under, index))];
}

/** The start of the nearest paragraph that a line is indented under. */
function paragraphOver(line: number, index: LineIndex): number[] {
  const depthOf = (n: number) => index.head(n).search(/\S/);
  let depth = depthOf(line);
  for (let at = line - 1; depth > 0 && at >= line - HEADING.reach; at--) {
    if (depthOf(at) < 0 || depthOf(at) >= depth) continue;
    depth = depthOf(at);
    if (depthOf(at - 1) >= 0) continue;
    const lines = span(at, at + HEADING.lines - 1);
    return lines.filter((_, n) => lines.slice(1, n + 1).every((under) => depthOf(under) > depth));
  }
  return [];
}
