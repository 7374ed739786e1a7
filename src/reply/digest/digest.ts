// A log in fewer lines. Condensed, it is all but the routine lines if that fits. Else it is a selection.

import type { LogFacts, Run } from "../../protocol/results.ts";
import { type Shown, withShortRules } from "../lines.ts";
import type { Steps } from "../steps.ts";
import { allButRoutine } from "./all-but-routine.ts";
import { withMarks } from "./marks.ts";
import { closingNotes } from "./notes.ts";
import { countOtherOutcomes } from "./odd.ts";
import { rankFindings, UNRANKED } from "./ranks.ts";
import { readLog } from "./reading.ts";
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
}

/** What the fixed parts can take, each with a cut mark and a gap. */
export const SMALLEST_DIGEST_BYTES = 2000;

export function* digest(runs: Run[], facts: LogFacts, occasion: Occasion): Steps<Digest> {
  const { condense, failed } = occasion;
  const reading = yield* readLog(runs, facts, failed, occasion.asData);
  const { index, routine, odd } = reading;
  const earlier = condense ? occasion.told : undefined;
  const ranking = earlier ? rankFindings(reading, earlier.ranks) : UNRANKED;
  yield;
  const excerpt = (condense && allButRoutine(reading, occasion)) || (yield* select(reading, occasion, ranking));
  yield;
  if (condense) countOtherOutcomes(reading, excerpt);
  const counted = odd.flatMap(([first]) => (first?.form && excerpt.counts.has(first.line) ? [first.form] : []));
  const alike = new Set(
    condense && routine.size > 0 ? [...routine.keys(), ...counted.filter(({ results }) => !results)] : [],
  );
  const compared = earlier && toldBefore(reading, excerpt, earlier.replies, failed);
  const told = compared && { replies: compared.replies, ranks: ranking.ranks };
  const { lines, ranges } = withMarks(index, excerpt, {
    alike,
    told: compared?.repeated ?? new Set(),
    copies: reading.copies,
    condense,
    uncounted: reading.skipped !== undefined,
  });
  const short = condense && !reading.document ? lines.map(withShortRules) : lines;
  return { lines: [...short, ...closingNotes(reading, excerpt, condense)], ranges, told };
}
