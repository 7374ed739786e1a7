// A log in fewer lines. Condensed, it is all but the routine lines if that fits. Else it is a selection.

import type { LogFacts, Run } from "../../protocol/results.ts";
import { isData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import type { Shown } from "../lines.ts";
import type { Steps } from "../steps.ts";
import { allButRoutine } from "./all-but-routine.ts";
import { isVerdict } from "./classify.ts";
import type { Excerpt } from "./excerpt.ts";
import { namingLine } from "./group.ts";
import { withMarks } from "./marks.ts";
import { closingNotes } from "./notes.ts";
import { type Reading, readLog } from "./reading.ts";
import { lastLines, select } from "./select.ts";
import { compareWithTold, type Told } from "./told.ts";
import type { Trouble } from "./trouble.ts";

export interface Occasion {
  room: number;
  failed: boolean;
  condense: boolean;
  /** Undefined if the reader asks to see it again. */
  told: Told | undefined;
}

export interface Digest extends Shown {
  told?: Told;
}

/** What the fixed parts can take, each with a cut mark and a gap. */
export const SMALLEST_DIGEST_BYTES = 2000;

const ASSERTION = /^E |^\s*[\w.]*Assertion\w*Error\b/;
/** A model pays up to two tokens for each character of such a rule. */
const RULE = /([⎯─━═╌┄])\1{11,}/g;

export function* digest(runs: Run[], facts: LogFacts, occasion: Occasion): Steps<Digest> {
  const { condense, failed } = occasion;
  const reading = yield* readLog(runs, facts, failed);
  const { index, routine, odd } = reading;
  const excerpt = (condense && allButRoutine(reading, occasion)) || (yield* select(reading, occasion));
  yield;
  const counted = odd.flatMap(([first]) => (first?.form && excerpt.counts.has(first.line) ? [first.form] : []));
  const alike = new Set(condense && routine.size > 0 ? [...routine.keys(), ...counted] : []);
  const { repeated, told } = condense && occasion.told ? toldBefore(reading, excerpt, occasion.told, failed) : {};
  const { lines, ranges } = withMarks(index, excerpt, {
    alike,
    told: repeated ?? new Set(),
    uncounted: reading.skipped !== undefined,
  });
  const short = condense && !reading.document ? lines.map((line) => line.replace(RULE, "$1…")) : lines;
  return { lines: [...short, ...closingNotes(reading, excerpt, condense)], ranges, told };
}

/** Only the report of a run is compared with the last: data, failures' own lines and totals come each time. */
function toldBefore(reading: Reading, excerpt: Excerpt, told: Told, failed: boolean) {
  const { index, errors, warnings, totals, routine, document } = reading;
  const isWhole = ({ line, text, length }: Entry) => text.length === length && excerpt.chosen.get(line) === text;
  const compared = compareWithTold(index.entries.filter(isWhole), told);
  if (document || !(failed || errors.length + warnings.length + routine.size > 0))
    return { repeated: new Set<number>(), told: compared.told };
  // Where tests are named as failed, what they asserted only explains that.
  const named = errors.some(({ line }) => isVerdict(index.head(line)));
  const isOwn = ({ line }: Trouble) => !named || !ASSERTION.test(index.head(line));
  const always = new Set([
    ...errors.filter(isOwn).flatMap((error) => [error.line, namingLine(error, index)]),
    ...[...totals, ...[...routine.values()].flatMap((lines) => lines.slice(0, 1))].map(({ line }) => line),
    ...excerpt.counts.keys(),
    ...lastLines(index, 1),
  ]);
  const reported = Math.min(
    errors[0]?.first ?? Number.POSITIVE_INFINITY,
    warnings[0]?.line ?? Number.POSITIVE_INFINITY,
  );
  for (const line of compared.repeated) {
    const { text, inDiff } = index.at(line) as Entry;
    const data =
      line < reported && text !== "" && (inDiff || isData(text) || /^\s/.test(text) || !/\S\s+\S/.test(text));
    if (data || always.has(line)) compared.repeated.delete(line);
  }
  return compared;
}
