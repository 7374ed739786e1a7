// The last lines of a failed command are often routine, or only say that it failed. This puts the cause before them.

import type { Part } from "../protocol/results.ts";
import { sliceRuns } from "../protocol/runs.ts";
import { isVerdict } from "./digest/classify.ts";
import { span } from "./digest/excerpt.ts";
import { namingLine } from "./digest/group.ts";
import { readLog } from "./digest/reading.ts";
import { cutLine, omitted, type Shown, sizeOf } from "./lines.ts";
import type { Steps } from "./steps.ts";

/** The caller asked for little: an error's own line, and the start of its reason. */
const CAUSE = { lines: 3, lineBytes: 300 };
/** What make and package managers add to any failure of the command that they ran. */
const WRAPPER = /^\S+: \*\*\* |^npm (error|ERR!)|^error Command failed|ELIFECYCLE/;

/** `end`: the last lines of `runs`, after a mark for the others. It stays as it is if it tells what failed, or has no room. */
export function* withCause(
  { runs, causedFrom = 1 }: Extract<Part, { kind: "page" }>,
  end: Shown,
  room: number,
): Steps<Shown> {
  const first = runs[0]?.first ?? 1;
  const endsFrom = end.ranges[0]?.[0] ?? first;
  if (endsFrom <= Math.max(first, causedFrom)) return end;
  const { errors, index } = yield* readLog(sliceRuns(runs, causedFrom), {}, true);
  const reported = errors.filter(({ line, logged }) => !logged && !WRAPPER.test(index.head(line)));
  const tests = reported.filter(({ line }) => isVerdict(index.head(line)));
  const causes = tests.length > 0 ? tests : reported;
  const [cause, next] = causes;
  if (!cause || causes.some((each) => namingLine(each, index) >= endsFrom)) return end;

  const naming = namingLine(cause, index);
  const from = Math.max(cause.line, naming - CAUSE.lines + 1);
  const entries = span(from, Math.min(cause.last, from + CAUSE.lines - 1, endsFrom - 1)).flatMap(
    (line) => index.at(line) ?? [],
  );
  const to = from + entries.length - 1;
  const lines = [
    ...(from > first ? [omitted(first, from - 1)] : []),
    ...entries.map((entry) => cutLine(entry, CAUSE.lineBytes)),
    ...(to + 1 < endsFrom ? [omitted(to + 1, endsFrom - 1)] : []),
    ...end.lines.slice(1),
    ...(next ? [`[${causes.length - 1} more errors from line ${next.line}]`] : []),
  ];
  return sizeOf(lines.join("\n")) > room ? end : { lines, ranges: [[from, to], ...end.ranges] };
}
