// The last lines of a failed command are often routine, or only say that it failed. This puts the cause before them.

import type { Part } from "../protocol/results.ts";
import { sliceRuns } from "../protocol/runs.ts";
import { namesFailure } from "./digest/classify.ts";
import { showErrors } from "./digest/errors.ts";
import { Excerpt } from "./digest/excerpt.ts";
import { groupAlike } from "./digest/group.ts";
import { withMarks } from "./digest/marks.ts";
import { closingNotes } from "./digest/notes.ts";
import { showOdd } from "./digest/odd.ts";
import { readLog } from "./digest/reading.ts";
import { omitted, type Shown, sizeOf } from "./lines.ts";
import type { Steps } from "./steps.ts";

/** The caller asked for little. */
const CAUSE = { errors: 3, bytes: 900 };

/** `end`: the page's last lines, after a mark for the others. It stays as it is if it tells what failed, or has no room. */
export function* withCause(page: Extract<Part, { kind: "page" }>, end: Shown, room: number): Steps<Shown> {
  const { runs, causedFrom = 1 } = page;
  const before = sliceRuns(runs, causedFrom, (end.ranges[0]?.[0] ?? 1) - 1);
  if (before.length === 0 || end.lines.some(namesFailure)) return end;
  const reading = yield* readLog(before, {}, true);
  const { index, errors, odd } = reading;
  const excerpt = new Excerpt(index, CAUSE.bytes);
  const reported = errors.filter(({ logged }) => !logged);
  const groups = groupAlike(reported.length > 0 ? reported : errors, index);
  const later = groups.splice(CAUSE.errors).flatMap(({ shown, repeats }) => [...shown, ...repeats]);
  excerpt.missed = [...showErrors(groups, excerpt, index), ...later];
  if (errors.length === 0) showOdd(odd, excerpt);
  if (excerpt.chosen.size === 0) return end;

  const uncounted = reading.skipped !== undefined;
  const cause = withMarks(index, excerpt, { alike: new Set(), told: new Set(), uncounted, condense: true });
  const first = runs[0]?.first ?? 1;
  const lines = [
    ...(first < index.first ? [omitted(first, index.first - 1)] : []),
    ...cause.lines,
    ...end.lines.slice(1),
    ...closingNotes(reading, excerpt, false),
  ];
  return sizeOf(lines.join("\n")) > room ? end : { lines, ranges: [...cause.ranges, ...end.ranges] };
}
