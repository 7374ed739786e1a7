// Takes out of a form the lines that have its words, and yet are news.

import { clockSteps } from "./clock.ts";
import { durationMsIn, isTime, msPerUnit } from "./words.ts";

export interface Parsed {
  at: number;
  /** Its number in the log, which has other lines between those that are mined. */
  line: number;
  text: string;
  words: string[];
  shapes: string[];
}

export interface Range {
  least: number;
  most: number;
}

/** Nearly all of `sorted` lie from `low` to `high`. `spread` is the ratio of those, and infinite for times. */
interface Level {
  sorted: Float64Array;
  low: number;
  high: number;
  spread: number;
  first: number;
  isDecimal: boolean;
}

/** A number this far above nine in ten of its kind is news. */
const OUTLIER = { times: 30, least: 300 };
/** Where nearly all numbers are within `spread` times each other, so is one that is `times` larger or smaller. A drop stands out of a wider spread too. */
const LEVEL = { spread: 2, spreadForDrop: 5, times: 10 };
/** So are a few that lie `widths` times the usual span outside a level of at most this `spread`, and are `times` larger or smaller: 100% among 38% to 47%. */
const APART = { spread: 5, widths: 3, times: 1.25 };
/** So is a step that took this many times as long as nine in ten, and long enough to be felt. */
const SLOW = { times: 20, leastMs: 2000 };
/** A series turns where it is this many usual steps, and this share of its range, from both ends. One with a `jump` of the range has started again. A `spike` is so many large steps. */
const TURN = { steps: 5, spike: 10, share: 0.1, jump: 0.5 };
/** Where several lines come in each of a clock's seconds, it takes so many to show a beat. */
const STREAM = { lines: 140, seconds: 1 };
const DECIMAL = /^-?\d+\.\d+%?$/;
/** More zeros than this are a usual value. */
const MOST_ZEROS = 3;
/** Nearly all. */
export const STEADY = 0.9;
/** More are only tests with other names. */
export const MOST_NEAR_MISSES = 5;
/** More lines than this that do something else are part of the usual work. */
export const MOST_OTHER_STEPS = 20;
/** A long log's numbers go this many times beyond those of its start by chance alone. */
const TAIL = 4;
/** What may stand before a number in its word. A sign is dropped too, as only the size is judged. */
const LABEL = /^(?:\p{L}+:)?[-+$€£]?(?=\d)/u;
const CLOCK = /\d\d:\d\d|^\d{4}-\d\d-\d\d/;
const HTTP_STATUS = /^(?:101|20[0-6]|30[1-8]|4[0-3]\d|50[0-4])$/;
const FEW_STATUSES = 8;
export const FIRST_HTTP_ERROR = 400;
/** A place holds a state, not a measure, only with so many lines for each of its values. */
export const LINES_PER_STATE = 6;
/** A word's only number, which may be part of a name or of a fraction. */
const COUNT = /^\D*(\d+)(?:\/\d+)?\D*$/;

export function withoutOutliers(lines: Parsed[]): Parsed[] {
  return (lines[0] as Parsed).shapes.reduce((usual, _, n) => {
    const level = levelOf(lines, n);
    const ranges = level ? [rangeOf(level), rangeWithoutPeaks(level) ?? []].flat() : [];
    const isUsual = (number: number) => ranges.every(({ least, most }) => number >= least && number <= most);
    return level ? usual.filter((line) => isUsual(numberAt(line, n))) : usual;
  }, lines);
}

const numberAt = ({ words }: Parsed, n: number) => Number.parseFloat(withoutLabel(words[n] ?? "")) || 0;
export const withoutLabel = (word: string) => word.replace(LABEL, "");

/** Of the numbers that word `n` begins with. */
function levelOf(lines: Parsed[], n: number): Level | undefined {
  const { words: first, shapes } = lines[0] as Parsed;
  // Among hashes, one that happens to be all digits is no number.
  if (!withoutLabel(shapes[n] ?? "").startsWith("0") || lines.some((line) => /\d\p{L}+\d/u.test(line.words[n] ?? "")))
    return undefined;
  const sorted = Float64Array.from(lines, (line) => numberAt(line, n)).sort();
  const low = sorted[Math.ceil((lines.length - 1) * (1 - STEADY))] ?? 0;
  const high = sorted[Math.floor((lines.length - 1) * STEADY)] ?? 0;
  const spread = low > 0 && !isTime(first[n] ?? "", first[n + 1]) ? high / low : Number.POSITIVE_INFINITY;
  return { sorted, low, high, spread, first: numberAt(lines[0] as Parsed, n), isDecimal: DECIMAL.test(first[n] ?? "") };
}

/** Outside it, a number is news. */
function rangeOf({ sorted, low, high, spread, first, isDecimal }: Level): Range {
  // However they spread, a zero stands out where no other number is near it, unless they start from it.
  const lowest = sorted.subarray(0, MOST_ZEROS + 1).find((number) => number > 0) ?? 0;
  const isZeroOdd = Number.isFinite(spread) && lowest >= LEVEL.times && first > 0;
  const areSpikesFew = (sorted.at(-1 - MOST_OTHER_STEPS) ?? 0) <= high * LEVEL.times;
  // A small count may well be many times another, but a score may not, except on its way down from the first.
  const floor = isDecimal && Number.isFinite(spread) && areSpikesFew ? first : OUTLIER.least;
  return {
    least: spread <= LEVEL.spreadForDrop ? low / LEVEL.times : isZeroOdd ? lowest / LEVEL.times : 0,
    most: spread <= LEVEL.spread ? high * LEVEL.times : Math.max(floor, high * OUTLIER.times),
  };
}

/** The range outside which a few numbers lie well apart from a narrow level, unless many do. A series that starts there is on its way. */
function rangeWithoutPeaks({ sorted, low, high, spread, first }: Level): Range | undefined {
  if (spread > APART.spread) return undefined;
  const margin = (high - low) * APART.widths;
  const [least, most] = [Math.min(low - margin, low / APART.times), Math.max(high + margin, high * APART.times)];
  const isApart = (number: number) => number < least || number > most;
  const few = isApart(first) ? MOST_NEAR_MISSES : MOST_OTHER_STEPS;
  return sorted.filter(isApart).length > few ? undefined : { least, most };
}

/** What word `n` of further lines is held to, given the usual ones. A counter or a clock is held to nothing. */
export function usualRange(lines: Parsed[], n: number): Range | undefined {
  const words = lines.map((line) => withoutLabel(line.words[n] ?? ""));
  const level = words.every((word) => /^\d/.test(word) && !CLOCK.test(word)) ? levelOf(lines, n) : undefined;
  if (!level) return undefined;
  const range = rangeOf(level);
  const numbers = lines.map((line) => numberAt(line, n));
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const unit = msPerUnit(words[0] ?? "", lines[0]?.words[n + 1]);
  if (unit) return { least: 0, most: Math.max(most * TAIL, Math.min(range.most, slowFromMs(lines) / unit)) };
  if (numbers.every((number, at) => number > (numbers[at - 1] ?? -1))) return undefined;
  if (areStatuses(words) && most < FIRST_HTTP_ERROR) return { least: 0, most: FIRST_HTTP_ERROR - 1 };
  return { least: Math.min(least / TAIL, range.least), most: Math.max(most * TAIL, range.most) };
}

/** They are mixed HTTP statuses. */
export function areStatuses(words: string[]): boolean {
  const most = Math.max(words.length / LINES_PER_STATE, Math.min(FEW_STATUSES, words.length / 2));
  return words.every((word) => HTTP_STATUS.test(word)) && new Set(words).size <= most;
}

/** A smooth series of fractions that turns round, as a score in training does, would be misjudged by its two ends. */
export function withoutTurningPoints(lines: Parsed[]): Parsed[] {
  const turns = (lines[0]?.words ?? []).flatMap((word, n, words) => {
    if (!DECIMAL.test(word) || isTime(word, words[n + 1])) return [];
    const values = lines.map((line) => Number.parseFloat(line.words[n] ?? ""));
    const steps = Float64Array.from(values.slice(1), (value, at) => Math.abs(value - (values[at] ?? 0))).sort();
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const spikes = spikesIn(
      values,
      (steps[Math.floor(steps.length * STEADY)] ?? 0) * TURN.spike,
      (most - least) * TURN.share,
    );
    if ((steps.at(-1) ?? 0) >= (most - least) * TURN.jump) return spikes;
    const far = Math.max((steps[steps.length >> 1] ?? 0) * TURN.steps, (most - least) * TURN.share);
    const isFar = (extreme: number) => [values[0], values.at(-1)].every((end = 0) => Math.abs(extreme - end) > far);
    return [...spikes, ...[least, most].filter(isFar).map((extreme) => values.indexOf(extreme))];
  });
  return lines.filter((_, at) => !turns.includes(at));
}

/** The few values that leave a series by more than each of `margins`, and for one step only. */
function spikesIn(values: number[], ...margins: number[]): number[] {
  const margin = Math.max(...margins);
  const spikes = values.flatMap((value, at) => {
    const [up, down] = [value - (values[at - 1] ?? value), value - (values[at + 1] ?? value)];
    return Math.min(up, down) > margin || Math.max(up, down) < -margin ? at : [];
  });
  return spikes.length > MOST_NEAR_MISSES ? [] : spikes;
}

/** Both sides of a jump in a number that otherwise goes up by one, as where pings were lost. */
export function withoutJumps(lines: Parsed[]): Parsed[] {
  const jumps = (lines[0]?.words ?? []).flatMap((word, n) => {
    if (!COUNT.test(word)) return [];
    const counts = lines.map((line) => Number(COUNT.exec(line.words[n] ?? "")?.[1]));
    const steps = counts.slice(1).map((count, at) => count - (counts[at] ?? 0));
    if (steps.filter((step) => step === 1).length < steps.length * STEADY) return [];
    return stepsOver(lines, steps, 1);
  });
  return withoutSidesOf(lines, jumps);
}

/** Both sides of a long pause in lines that otherwise come at a steady beat, or in a long stream, by their own clock. */
export function withoutStalls(lines: Parsed[]): Parsed[] {
  const steps = clockSteps(lines.map(({ text }) => text));
  const sorted = Float64Array.from(steps).sort();
  const [beat = 0, long = 0] = [sorted[steps.length >> 1], sorted[Math.floor(steps.length * STEADY)]];
  const isStream = steps.length >= STREAM.lines && long <= STREAM.seconds;
  if (!isStream && !(beat > 0 && long <= beat * LEVEL.spread)) return lines;
  return withoutSidesOf(lines, stepsOver(lines, steps, Math.max(long * LEVEL.times, SLOW.leastMs / 1000)));
}

/** Where one of `steps`, from each line to the next, is over `most` for each line of the log: others may have had what is missing. */
function stepsOver(lines: Parsed[], steps: number[], most: number): number[] {
  return steps.flatMap((step, at) => (step > most * ((lines[at + 1]?.line ?? 0) - (lines[at]?.line ?? 0)) ? at : []));
}

function withoutSidesOf(lines: Parsed[], jumps: number[]): Parsed[] {
  return jumps.length > MOST_NEAR_MISSES
    ? lines
    : lines.filter((_, at) => !jumps.includes(at) && !jumps.includes(at - 1));
}

export function withoutSlow(lines: Parsed[]): Parsed[] {
  const times = durationsOf(lines);
  const usual = usualMsOf(times);
  return lines.filter((_, n) => !isMuchSlower(times[n] ?? 0, usual));
}

export const slowFromMs = (lines: Parsed[]) => slowAbove(usualMsOf(durationsOf(lines)));
export const isMuchSlower = (ms: number, usualMs: number) => ms > slowAbove(usualMs);

const durationsOf = (lines: Parsed[]) => lines.map(({ words }) => durationMsIn(words));
const usualMsOf = (times: number[]) => Float64Array.from(times).sort()[Math.floor((times.length - 1) * STEADY)] ?? 0;
const slowAbove = (usualMs: number) => Math.max(SLOW.leastMs, usualMs * SLOW.times);
