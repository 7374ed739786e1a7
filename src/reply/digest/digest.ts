// A log in fewer lines. Condensed, it is all but the routine lines if that fits. Else it is a selection.

import type { LogFacts, Run } from "../../protocol/results.ts";
import { type Shown, sizeOf, withShortRules } from "../lines.ts";
import type { Steps } from "../steps.ts";
import { addedLines } from "./added.ts";
import { allButRoutine } from "./all-but-routine.ts";
import type { Excerpt } from "./excerpt.ts";
import { withMarks } from "./marks.ts";
import { closingNotes } from "./notes.ts";
import { countOtherOutcomes } from "./odd.ts";
import { rankFindings, UNRANKED } from "./ranks.ts";
import { type Reading, readLog } from "./reading.ts";
import { toldBefore } from "./rerun.ts";
import { select } from "./select.ts";
import type { Told } from "./told.ts";

export interface Occasion {
  room: number;
  failed: boolean;
  condense: boolean;
  /** Nothing in it is routine, or a repeat. */
  asData?: boolean;
  /** Undefined if the reader asks to see it again. */
  told: Told | undefined;
}

export interface Digest extends Shown {
  told?: Told;
  /** It has a gap about which nothing is promised. */
  lacks?: boolean;
}

/** What the fixed parts can take, each with a cut mark and a gap. */
export const SMALLEST_DIGEST_BYTES = 2000;

/** A failure of up to `bytes` may be so much as before that all the rest costs little more than a selection, and saves a call. */
const RERUN = { bytes: 16_000, dearer: 1.25 };

export function* digest(runs: Run[], facts: LogFacts, occasion: Occasion): Steps<Digest> {
  const { condense, failed } = occasion;
  const reading = yield* readLog(runs, facts, failed, occasion.asData);
  const earlier = condense ? occasion.told : undefined;
  const ranking = earlier ? rankFindings(reading, earlier.ranks) : UNRANKED;
  const { added = [], lines = new Map() } = earlier ? addedLines(reading, earlier.lines) : {};
  const write = (excerpt: Excerpt) => written(reading, excerpt, occasion, { ranks: ranking.ranks, lines });
  yield;
  const excerpt = (condense && allButRoutine(reading, occasion)) || (yield* select(reading, occasion, ranking, added));
  yield;
  const usual = write(excerpt);
  if (!usual.lacks || !earlier?.replies.length || reading.errors.length === 0) return usual;
  yield;
  const rerun = allButRoutine(reading, { room: RERUN.bytes, failed }, RERUN.bytes);
  const whole = rerun && write(rerun);
  const bytesOf = ({ lines }: Digest) => sizeOf(lines.join("\n"));
  return whole && bytesOf(whole) <= Math.min(occasion.room, bytesOf(usual) * RERUN.dearer) ? whole : usual;
}

/** `run`: what the reader is to remember of this run, besides the lines shown. */
function written(reading: Reading, excerpt: Excerpt, occasion: Occasion, run: Omit<Told, "replies">): Digest {
  const { index, routine, odd } = reading;
  const { condense, failed } = occasion;
  if (condense) countOtherOutcomes(reading, excerpt);
  const counted = odd.flatMap(([first]) => (first?.form && excerpt.counts.has(first.line) ? [first.form] : []));
  const alike = new Set(
    condense && routine.size > 0 ? [...routine.keys(), ...counted.filter(({ results }) => !results)] : [],
  );
  const compared = condense && occasion.told ? toldBefore(reading, excerpt, occasion.told.replies, failed) : undefined;
  const told = compared && { ...run, replies: compared.replies };
  const { lines, ranges, lacks } = withMarks(index, excerpt, {
    alike,
    told: compared?.repeated ?? new Set(),
    copies: reading.copies,
    condense,
    uncounted: reading.skipped !== undefined,
  });
  const short = condense && !reading.document ? lines.map(withShortRules) : lines;
  return { lines: [...short, ...closingNotes(reading, excerpt, condense)], ranges, told, lacks };
}
