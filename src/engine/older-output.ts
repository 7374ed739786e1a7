// A call that types is also given what was unread before. With the echo left out, that would pass for the effect of its input.

import type { Part, Run, Status } from "../protocol/results.ts";
import { lastLineOf, sliceRuns, textsOf } from "../protocol/runs.ts";
import { isError } from "../reply/digest/classify.ts";
import { hasFailed } from "../reply/status.ts";

/** Lines looked at on each side of the input. A longer answer is not mistaken for what stands above it. */
const NEAR_LINES = 200;

/** For the status line. `causedFrom`: the log line on which the call began to type. */
export function olderOutputNotes(parts: Part[], causedFrom: number, status: Status): string[] {
  // A failure need not sound like one, as `File exists` does not.
  const failedNow = hasFailed({ ...status, earlierFailures: [] });
  for (const part of parts) {
    if (
      part.kind === "matches" &&
      part.facts &&
      !part.facts.typedAhead &&
      (part.matches[0]?.line ?? causedFrom) < causedFrom
    )
      return [`typed at line ${causedFrom}`];
    if (failedNow || part.kind !== "log" || part.typedAhead || lastLineOf(part.runs) > causedFrom + NEAR_LINES)
      continue;
    const older = sliceRuns(part.runs, causedFrom - NEAR_LINES, causedFrom - 1);
    if (hasError(older) && !hasError(sliceRuns(part.runs, causedFrom))) return ["the error is older than the input"];
  }
  return [];
}

const hasError = (runs: Run[]) => runs.flatMap(textsOf).some(isError);
