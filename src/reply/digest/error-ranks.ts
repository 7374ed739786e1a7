// Which of a rerun's errors get room first: those that the last run lacked, then those that have changed. An error keeps
// its rank in later runs, or the one that the reader is working on would drop out of sight and seem mended.

import { createHash } from "node:crypto";
import { span } from "./excerpt.ts";
import { withoutAnyNumbers } from "./group.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

/** By a hash of an error's text, and by one of its wording. The lowest comes first. */
export type Ranks = ReadonlyMap<number, number>;

export interface Ranking {
  rankOf(error: Trouble): number;
  ranks: Ranks;
}

/** These bound the time and the memory. A log with more errors keeps its own order. */
const MOST = { errors: 500, linesAround: 20, chars: 200 };
/** What changes though the error does not: times, line numbers, addresses, and a failure's number in a list. */
const INCIDENTAL =
  /[\d.]+ ?[mµ]?s\b|\d\d:\d\d:[\d.,]+|(?::|, line )\d+|^[\s>]*\d+(?: *[|│]|\))|^not ok \d+|0x[\da-f]+/gm;

/** `earlier`: the latest first. */
export function rankErrors(errors: Trouble[], index: LineIndex, earlier: Ranks[]): Ranking {
  const some = errors.length > MOST.errors ? errors.filter(({ logged }) => !logged) : errors;
  const known = new Map(earlier.toReversed().flatMap((ranks) => [...ranks]));
  const lowest = Math.min(0, ...known.values());
  const ranks = new Map<number, number>();
  const byError = new Map<Trouble, number>();
  for (const error of some.length > MOST.errors ? [] : some) {
    const text = reportOf(error, index).replace(INCIDENTAL, "");
    const [exact, wording] = [hashOf(text), hashOf(`\n${withoutAnyNumbers(text)}`)];
    const rank = known.get(exact) ?? lowest - (known.has(wording) ? 1 : 2);
    ranks.set(exact, rank).set(wording, rank);
    byError.set(error, rank);
  }
  return { rankOf: (error) => byError.get(error) ?? 0, ranks };
}

function reportOf({ line, first, last }: Trouble, index: LineIndex): string {
  const around = span(Math.max(first + 1, line - MOST.linesAround), Math.min(last, line + MOST.linesAround));
  return [first, ...around].map((n) => index.at(n)?.text.slice(0, MOST.chars)).join("\n");
}

function hashOf(text: string): number {
  return createHash("sha256").update(text).digest().readInt32BE();
}
