// New log lines within a budget. What a call caused, or a watcher's latest run, is never crowded out by older output.

import { LIMITS } from "../protocol/limits.ts";
import type { Part, Run } from "../protocol/results.ts";
import { type Line, lastLineOf, linesBackOf, sliceRuns, textsOf } from "../protocol/runs.ts";
import { LATER_LINES, withoutContradicted } from "./digest/contradicted.ts";
import { type Digest, digest, type Occasion, SMALLEST_DIGEST_BYTES } from "./digest/digest.ts";
import { characterAt, fold, omitted, sizeOf, withCount } from "./lines.ts";
import { whole } from "./page.ts";
import { standingFailures } from "./standing-failures.ts";
import type { Steps } from "./steps.ts";
import { supersedes } from "./superseded.ts";

type Log = Extract<Part, { kind: "log" }>;

/** In so few lines no mark saves anything. */
const FEW_LINES = 3;
const MARK_BYTES = 50;
const LINE_END = { chars: 120, ofLonger: 2000 };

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
  if (earlier.length === 0) return yield* newsFirst(log, causedFrom, occasion);
  const latest = sliceRuns(log.runs, latestFrom);
  if (supersedes(latest, earlier))
    return joined(leftOut(earlier, "earlier runs"), yield* fitted(latest, log, less(occasion, MARK_BYTES)));
  const standing = standingFailures(log.runs, latestFrom);
  const all = yield* newsFirst(log, Math.max(causedFrom, latestFrom), less(occasion, sizeOf(standing.join())));
  return { ...all, lines: [...all.lines, ...standing] };
}

/** Where not all fits, the lines before `newsFrom` get what room is left, and no more than a small digest's. */
function* newsFirst(log: Log, newsFrom: number, occasion: Occasion): Steps<Digest> {
  const older = sliceRuns(log.runs, 1, newsFrom - 1);
  const caused = sliceRuns(log.runs, newsFrom);
  if (older.length === 0 || caused.length === 0) return yield* fitted(log.runs, log, occasion);
  if (yield* whole(log.runs, Math.min(occasion.room, LIMITS.wholeBytes))) return yield* fitted(log.runs, log, occasion);

  const between = sliceRuns(older, newsFrom - LATER_LINES).flatMap(textsOf);
  const told = occasion.told && {
    ...occasion.told,
    replies: withoutContradicted(occasion.told.replies, between),
  };
  const own = yield* fitted(caused, log, less({ ...occasion, told }, MARK_BYTES));
  const left = less(occasion, sizeOf(own.lines.join("\n")));
  if (left.room < SMALLEST_DIGEST_BYTES / 2) return joined(leftOut(older), own);
  const room = log.typedAhead ? left.room : Math.min(left.room, SMALLEST_DIGEST_BYTES);
  return joined(yield* fitted(older, log, { ...left, room, told: undefined }), own);
}

/** The like answers to a call's lines have their echoes between them, and so are no neighbours in the log. */
function* fitted(runs: Run[], log: Log, occasion: Occasion): Steps<Digest> {
  const shown = yield* wholeOrDigest(runs, log, occasion);
  if (!occasion.condense || runs.length < FEW_LINES) return shown;
  const folded = [...fold(shown.lines.map((text, line) => ({ line, text })))].flatMap(({ text, count }) =>
    count > FEW_LINES && text && !text.endsWith("]") ? withCount(text, count) : Array<string>(count).fill(text),
  );
  return { ...shown, lines: folded };
}

function* wholeOrDigest(runs: Run[], log: Log, occasion: Occasion): Steps<Digest> {
  const { room, condense } = occasion;
  const budget = condense ? room : Math.min(room, LIMITS.wholeBytes);
  // A flood of one line is whole, too, in a few bytes.
  const all = yield* whole(runs, budget);
  if (all && (!condense || all.lines.length <= FEW_LINES)) return all;
  const end = condense && (occasion.failed || log.endsIn) ? endOfLongLine(runs) : undefined;
  const failed = occasion.failed && !log.lists?.only;
  const result = yield* digest(runs, log, { ...occasion, failed, room: budget - (end ? sizeOf(end.text) : 0) });
  const cutAt = end ? result.lines.findLastIndex((text) => text.includes(`[line ${end.line} cut at column `)) : -1;
  return end && cutAt >= 0 ? { ...result, lines: result.lines.toSpliced(cutAt + 1, 0, end.text) } : result;
}

/** After output with no final newline, an error or a prompt stands at the far end of that line. */
function endOfLongLine(runs: Run[]): Line | undefined {
  for (const { line, text } of linesBackOf(runs.slice(-2))) {
    if (text === "") continue;
    const start = characterAt(text, text.length - LINE_END.chars);
    return text.length > LINE_END.ofLonger ? { line, text: `[column ${start + 1}]${text.slice(start)}` } : undefined;
  }
  return undefined;
}

const less = (occasion: Occasion, bytes: number): Occasion => ({ ...occasion, room: occasion.room - bytes });

function leftOut(runs: Run[], kind?: string): Digest {
  return { lines: [omitted(runs[0]?.first ?? 1, lastLineOf(runs), "lines", kind)], ranges: [] };
}

function joined(first: Digest, second: Digest): Digest {
  return { lines: [...first.lines, ...second.lines], ranges: [...first.ranges, ...second.ranges], told: second.told };
}
