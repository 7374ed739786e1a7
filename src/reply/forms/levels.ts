// Splits a form whose numbers fall into two groups far apart: batches that rejected nothing and those that did, quick requests and slow ones.

import { isMuchSlower, type Parsed, STEADY } from "./outliers.ts";
import { durationMsIn, isTime } from "./words.ts";

/** No number lies between two groups that are this many times apart. */
const GAP = 10;
/** Zeros are a group where they are this share, as the commonest of a few states is. */
const ZEROS = 0.4;

/** The commoner group and the rarer, by the first number that has two; or else all as one. A few far numbers are outliers instead. */
export function splitByLevel(lines: Parsed[]): Parsed[][] {
  const durations = lines.map(({ words }) => durationMsIn(words));
  const slow = aboveGap(durations, (lower, higher) => isMuchSlower(higher, lower));
  if (slow) return split(lines, durations, slow);
  const { words } = lines[0] as Parsed;
  for (const [n, word] of words.entries()) {
    if (!/^\d/.test(word) || isTime(word, words[n + 1])) continue;
    const numbers = lines.map((line) => Number(line.words[n]));
    if (numbers.some(Number.isNaN)) continue;
    const least = aboveZeros(numbers) ?? aboveGap(numbers, (lower, higher) => lower > 0 && higher >= lower * GAP);
    if (least) return split(lines, numbers, least);
  }
  return [lines];
}

function split(lines: Parsed[], numbers: number[], least: number): Parsed[][] {
  const isHigh = (n: number) => (numbers[n] ?? 0) >= least;
  return [lines.filter((_, n) => !isHigh(n)), lines.filter((_, n) => isHigh(n))].sort((a, b) => b.length - a.length);
}

function aboveZeros(numbers: number[]): number | undefined {
  const others = numbers.filter((number) => number > 0);
  return others.length > 0 && others.length <= numbers.length * (1 - ZEROS) ? Math.min(...others) : undefined;
}

function aboveGap(numbers: number[], isGap: (lower: number, higher: number) => boolean): number | undefined {
  const few = Math.ceil((numbers.length - 1) * (1 - STEADY));
  const usual = Float64Array.from(numbers)
    .sort()
    .subarray(few, numbers.length - few);
  return usual.find((number, n) => n > 0 && isGap(usual[n - 1] ?? 0, number));
}
