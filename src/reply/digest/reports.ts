// All that a tool prints about one failure. That is more than the explanation: a heading with the test's name may stand
// above it, and values or a diff below, in forms that are not known.

import { isFine, isVerdict } from "./classify.ts";
import { span } from "./excerpt.ts";
import { testHeading } from "./group.ts";
import type { LineIndex } from "./line-index.ts";
import type { Reading } from "./reading.ts";
import type { Trouble } from "./trouble.ts";

type Log = Pick<Reading, "index" | "errors" | "totals">;

/** How far a report reaches beyond its explanation, and how many of a paragraph's lines are its heading. */
const REACH = { above: 30, below: 15 };
const HEADING_LINES = 2;

/** The lines of the report of `errors[n]`. It ends where the next one, a passing test or the totals begin. */
export function reportOf(n: number, log: Log): number[] {
  const { line, last } = log.errors[n] as Trouble;
  const next = n + 1 < log.errors.length ? startOf(n + 1, log) : log.index.last + 1;
  const totals = log.totals.find((total) => total.line > last)?.line ?? next;
  const passing = span(last + 1, last + REACH.below).find((below) => isFine(log.index.head(below))) ?? next;
  return span(startOf(n, log), Math.max(line, Math.min(next - 1, totals - 1, passing - 1, last + REACH.below)));
}

/** The lines that say which failure a line is about. Without them, a change in a rerun would seem to be of the failure above. */
export function headingsOver(line: number, log: Log): number[] {
  const { errors, index } = log;
  const n = errors.findLastIndex(({ first }) => first <= line);
  const [error, next] = [errors[n], errors[n + 1]];
  if (!error || line > error.last + REACH.below) return [];
  const opening = (start: number, below: number) => span(start, Math.min(start + HEADING_LINES, below) - 1);
  const ofError =
    error.first < error.line ? [error.first, ...testHeading(error, index)] : opening(startOf(n, log), error.line);
  // It may as well be what the next error's test printed.
  const start = next ? paragraphStart(next.line, error, index) : line;
  return [...ofError, ...opening(start, line)];
}

function startOf(n: number, { errors, index }: Log): number {
  const { line, first } = errors[n] as Trouble;
  return first < line || isVerdict(index.head(line)) ? first : paragraphStart(line, errors[n - 1], index);
}

/** Of the paragraph that has the nearest text above `line`. Where no blank line parts that from the error above, it begins after its explanation. */
function paragraphStart(line: number, above: Trouble | undefined, index: LineIndex): number {
  let start = line;
  for (let at = line - 1; at > line - REACH.above; at--) {
    if (at === above?.line) return Math.min(line, above.last + 1);
    if (index.at(at)?.text) start = at;
    else if (start < line) break;
  }
  return start;
}
