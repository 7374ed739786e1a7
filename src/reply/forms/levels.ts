// Finds the forms whose numbers fall into two groups far apart: batches that rejected nothing and those that did, quick requests and slow ones.

import { isMuchSlower, type Parsed, STEADY } from "./outliers.ts";
import { durationMsIn, isTime } from "./words.ts";

/** Whether a line with these words is of the higher group. */
export type IsHigh = (words: string[]) => boolean;

/** No number lies between two groups that are this many times apart. */
const GAP = 10;
/** Zeros are a group where they are this share, as the commonest of a few states is. */
const ZEROS = 0.4;

/** By the first number that has two groups, if any has. A few far numbers are outliers instead. */
export function levelsOf(lines: Parsed[]): IsHigh | undefined {
  const durations = lines.map(({ words }) => durationMsIn(words));
  const slow = middleOfGap(durations, (lower, higher) => isMuchSlower(higher, lower));
  if (slow) return (words) => durationMsIn(words) >= slow;
  const first = lines[0]?.words ?? [];
  for (const [n, word] of first.entries()) {
    if (!/^\d/.test(word) || isTime(word, first[n + 1])) continue;
    const numbers = lines.map(({ words }) => Number(words[n]));
    if (numbers.some(Number.isNaN)) continue;
    if (isOftenZero(numbers)) return (words) => Number(words[n]) > 0;
    const high = middleOfGap(numbers, (lower, higher) => lower > 0 && higher >= lower * GAP);
    if (high) return (words) => Number(words[n]) >= high;
  }
  return undefined;
}

/** A running total never falls, and its last line tells all. */
function isOftenZero(numbers: number[]): boolean {
  const falls = numbers.some((number, n) => number < (numbers[n - 1] ?? 0));
  return falls && numbers.filter((number) => number === 0).length >= numbers.length * ZEROS;
}

function middleOfGap(numbers: number[], isGap: (lower: number, higher: number) => boolean): number | undefined {
  const few = Math.ceil((numbers.length - 1) * (1 - STEADY));
  const usual = Float64Array.from(numbers)
    .sort()
    .subarray(few, numbers.length - few);
  const n = usual.findIndex((number, at) => at > 0 && isGap(usual[at - 1] ?? 0, number));
  return n < 0 ? undefined : ((usual[n - 1] ?? 0) + (usual[n] ?? 0)) / 2;
}
