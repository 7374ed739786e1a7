// New log lines within a budget. What a call caused is never crowded out by older output.

import { LIMITS } from "../protocol/limits.ts";
import type { Part, Run } from "../protocol/results.ts";
import { lastLineOf, sliceRuns } from "../protocol/runs.ts";
import { type Digest, digest, type Occasion, SMALLEST_DIGEST_BYTES } from "./digest/digest.ts";
import { omitted, sizeOf } from "./lines.ts";
import { whole } from "./page.ts";
import type { Steps } from "./steps.ts";
import { supersedes } from "./superseded.ts";

type Log = Extract<Part, { kind: "log" }>;

/** In so few lines no mark saves anything. */
const FEW_LINES = 3;
const MARK_BYTES = 50;

export function* logLines(log: Log, occasion: Occasion): Steps<Digest> {
  const { givenTo = 0, causedFrom = 0, latestFrom = 0 } = log;
  const given = occasion.condense ? sliceRuns(log.runs, 1, givenTo) : [];
  if (given.length > 0) {
    const rest = yield* logLines(
      { ...log, runs: sliceRuns(log.runs, givenTo + 1), givenTo: 0 },
      less(occasion, MARK_BYTES),
    );
    return joined(leftOut(given), rest);
  }
  const earlier = occasion.condense ? sliceRuns(log.runs, 1, latestFrom - 1) : [];
  if (earlier.length > 0) {
    const latest = sliceRuns(log.runs, latestFrom);
    if (supersedes(latest, earlier))
      return joined(leftOut(earlier, "earlier runs"), yield* fitted(latest, log, less(occasion, MARK_BYTES)));
  }
  const older = sliceRuns(log.runs, 1, causedFrom - 1);
  const caused = sliceRuns(log.runs, causedFrom);
  if (older.length === 0 || caused.length === 0) return yield* fitted(log.runs, log, occasion);
  if (yield* whole(log.runs, Math.min(occasion.room, LIMITS.wholeBytes))) return yield* fitted(log.runs, log, occasion);

  const own = yield* fitted(caused, log, less(occasion, MARK_BYTES));
  const left = less(occasion, sizeOf(own.lines.join("\n")));
  if (left.room < SMALLEST_DIGEST_BYTES / 2) return joined(leftOut(older), own);
  const room = Math.min(left.room, SMALLEST_DIGEST_BYTES);
  return joined(yield* fitted(older, log, { ...left, room, told: undefined }), own);
}

function* fitted(runs: Run[], log: Log, occasion: Occasion): Steps<Digest> {
  const { room, condense } = occasion;
  const budget = condense ? room : Math.min(room, LIMITS.wholeBytes);
  // A flood of one line is whole, too, in a few bytes.
  const all = yield* whole(runs, budget);
  if (all && (!condense || all.lines.length <= FEW_LINES)) return all;
  return yield* digest(runs, log, { ...occasion, room: budget });
}

const less = (occasion: Occasion, bytes: number): Occasion => ({ ...occasion, room: occasion.room - bytes });

function leftOut(runs: Run[], kind?: string): Digest {
  return { lines: [omitted(runs[0]?.first ?? 1, lastLineOf(runs), "lines", kind)], ranges: [] };
}

function joined(first: Digest, second: Digest): Digest {
  return { lines: [...first.lines, ...second.lines], ranges: [...first.ranges, ...second.ranges], told: second.told };
}
