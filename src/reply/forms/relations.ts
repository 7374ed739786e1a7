// Lines that break a relation which nearly all of their form keep: between two of their values, or with the other lines.

import { MOST_NEAR_MISSES, type Parsed, STEADY, withoutOutliers } from "./outliers.ts";
import { isTime } from "./words.ts";

const PART_OF_WHOLE = /\b(\d+)(?:\/| \p{L}+ )(?=(\d+)\b)/gu;
/** No value that changes from line to line stays for so many by chance. */
const FROZEN_LINES = 20;
/** Each costs a look at every line. */
const MOST_TWINS = 4;
/** An outage may break an equality for a long stretch. */
const USUALLY = 0.75;

/** For each `7/10` or `7 of 10` in it, whether the two numbers are the same. */
function wholeParts(words: string[]): boolean[] {
  return [...words.join(" ").matchAll(PART_OF_WHOLE)].map(([, part, whole]) => part === whole);
}

const valueAt = (words: string[], n: number) => words[n]?.replace(/[.:]$/, "");
const isValue = (words: string[], n: number) => /\d/.test(words[n] ?? "") && !isTime(words[n] ?? "", words[n + 1]);

type Relation = (words: string[]) => boolean | undefined;

/** The equalities that hold in this line: of a part and its whole, and of two values, as in `sent=93 stored=93`. */
function equalitiesIn(words: string[], lines: Parsed[]): Relation[] {
  const parts = wholeParts(words).flatMap((isWhole, n) => (isWhole ? (each: string[]) => wholeParts(each)[n] : []));
  const values = words.map((_, n) => (isValue(words, n) ? valueAt(words, n) : undefined));
  const twins = values
    .flatMap((value, n) => (value && values.indexOf(value) < n ? { first: values.indexOf(value), n } : []))
    .slice(0, MOST_TWINS)
    // Two counts that are zero as a rule have nothing to do with each other.
    .filter(({ n }) => new Set(lines.map((line) => line.words[n])).size > MOST_NEAR_MISSES)
    .map(
      ({ first, n }) =>
        (each: string[]) =>
          valueAt(each, first) === valueAt(each, n),
    );
  return [...parts, ...twins];
}

/** Those that hold in at least this `share` of `lines`. As a rule neither end has any, which spares the rest. */
export function usualEqualities(lines: Parsed[], share: number): Relation[] {
  const usualIn = ({ words }: Parsed) =>
    equalitiesIn(words, lines).filter(
      (holds) => lines.filter((line) => holds(line.words)).length >= lines.length * share,
    );
  const ofFirst = lines.slice(0, 1).flatMap(usualIn);
  return ofFirst.length > 0 ? ofFirst : lines.slice(-1).flatMap(usualIn);
}

export function withoutShortfalls(lines: Parsed[]): Parsed[] {
  const equalities = usualEqualities(lines, USUALLY);
  return equalities.length === 0 ? lines : lines.filter(({ words }) => equalities.every((holds) => holds(words)));
}

/** Both ends of a few long stretches in which a value stands still that otherwise changes with nearly every line. */
export function withoutFreezes(lines: Parsed[]): Parsed[] {
  const ends = (lines[0]?.words ?? []).flatMap((_, n, words) => {
    if (lines.length < 2 * FROZEN_LINES || !isValue(words, n)) return [];
    const starts = [...lines.keys()].filter((at) => lines[at]?.words[n] !== lines[at - 1]?.words[n]);
    const frozen = starts
      .map((from, k) => ({ from, length: (starts[k + 1] ?? lines.length) - from }))
      .filter(({ length }) => length >= FROZEN_LINES);
    const moving = frozen.reduce((rest, { length }) => rest - length, lines.length);
    const isRare = frozen.length <= MOST_NEAR_MISSES && starts.length >= Math.max(FROZEN_LINES, moving * STEADY);
    return isRare ? frozen.flatMap(({ from, length }) => [from, from + length - 1]) : [];
  });
  return ends.length === 0 ? lines : lines.filter((_, at) => !ends.includes(at));
}

/** A passing test may have any name. But where nearly all lines are one sentence, they report steps, and a changed word or number counts. */
export function withoutNearMisses(lines: Parsed[]): Parsed[] {
  const skeletons = lines.map(({ shapes }) => shapes.join("\n"));
  const middle = skeletons.toSorted()[lines.length >> 1];
  const usual = lines.filter((_, n) => skeletons[n] === middle);
  const { shapes } = usual[0] ?? {};
  if (!shapes || usual.length < lines.length * STEADY) return lines;
  const kept = new Set(withoutShortfalls(withoutOutliers(usual)));
  const isNear = (line: Parsed) => {
    const changed = shapes.filter((shape, n) => shape !== line.shapes[n]);
    return (
      line.shapes.length === shapes.length && changed.length <= 1 && changed.every((shape) => /^\p{L}+$/u.test(shape))
    );
  };
  const rest = lines.filter((line) => kept.has(line) || !isNear(line));
  return lines.length - rest.length > MOST_NEAR_MISSES ? lines : rest;
}
