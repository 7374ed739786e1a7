// A pattern that was guessed before the output came often catches its routine too. Those matches are only counted.

import { addTo } from "../protocol/objects.ts";
import type { LogFacts, Match } from "../protocol/results.ts";
import { runOf } from "../protocol/runs.ts";
import type { Occasion } from "./digest/digest.ts";
import { readLog } from "./digest/reading.ts";
import type { Form } from "./forms/survey.ts";
import { sizeOf } from "./lines.ts";
import type { Steps } from "./steps.ts";

/** `others`: so many later matches have its form, and are left out. `repeats`: so many of the next have its text. */
export type CountedMatch = Match & { others?: number; repeats?: number };

/** Fewer of one form may be just what was wanted. */
const FEWEST_COUNTED = 25;

/** Where a failed command's matches would not fit anyway, any frequent form gives way to the rare ones. */
export function* withAlikeCounted(
  matches: Match[],
  facts: LogFacts,
  { room, failed }: Occasion,
): Steps<CountedMatch[]> {
  if (matches.length < FEWEST_COUNTED) return matches;
  const runs = matches.map(({ line, text }) => runOf(line, [text]));
  const { index, routine } = yield* readLog(runs, facts, false);
  const crowded = matches.reduce((sum, { line, text }) => sum + sizeOf(`${line}:${text}`), 0) > room;
  const groups = new Map<Form, Match[]>();
  for (const match of matches) {
    const form = index.at(match.line)?.form;
    if (form && (routine.has(form) || (crowded && failed))) addTo(groups, form, match);
  }
  const counted = [...groups.values()].filter((group) => group.length >= FEWEST_COUNTED);
  const examples = new Map(counted.map((group) => [group[0], group.length - 1]));
  const leftOut = new Set(counted.flatMap((group) => group.slice(1)));
  return matches.filter((match) => !leftOut.has(match)).map((match) => ({ ...match, others: examples.get(match) }));
}

/** Tests that fail for one reason each say it. */
export function withRepeatsCounted(matches: CountedMatch[]): CountedMatch[] {
  const counted: CountedMatch[] = [];
  for (const match of matches) {
    const last = counted.at(-1);
    const isRepeat =
      last?.text === match.text && [last, match].every((each) => each.index !== undefined && !each.others);
    if (isRepeat) last.repeats = (last.repeats ?? 0) + 1;
    else counted.push({ ...match });
  }
  return counted;
}
