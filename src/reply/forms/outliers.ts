// Takes out of a form the lines that have its words, and yet are news.

import { durationMsIn, isTime, withoutNumbers } from "./words.ts";

export interface Parsed {
  at: number;
  words: string[];
  shapes: string[];
}

/** A number this far above nine in ten of its kind is news. */
const OUTLIER = { times: 30, least: 300 };
/** Where nearly all numbers are within `spread` times each other, so is one that is `times` larger or smaller. A drop stands out of a wider spread too. */
const LEVEL = { spread: 2, spreadForDrop: 5, times: 10 };
/** So is a step that took this many times as long as nine in ten, and long enough to be felt. */
const SLOW = { times: 20, leastMs: 2000 };
/** A series turns where it is this many usual steps, and this share of its range, from both ends. One with a `jump` of the range has started again. */
const TURN = { steps: 5, share: 0.1, jump: 0.5 };
const DECIMAL = /^-?\d+\.\d+%?$/;
/** More zeros than this are a usual value. */
const MOST_ZEROS = 3;
/** Nearly all. */
export const STEADY = 0.9;
/** More are only tests with other names. */
const MOST_NEAR_MISSES = 5;
const PATH = /^(.*\/)[^/]+(\.\w+)$/;
const PART_OF_WHOLE = /\b(\d+)(?:\/| \p{L}+ )(\d+)\b/gu;

export function withoutOutliers(lines: Parsed[]): Parsed[] {
  let usual = lines;
  const { words: first, shapes } = lines[0] as Parsed;
  shapes.forEach((shape, n) => {
    // Among hashes, one that happens to be all digits is no number.
    if (!shape.startsWith("0") || lines.some((line) => /\d\p{L}+\d/u.test(line.words[n] ?? ""))) return;
    const numberIn = ({ words }: Parsed) => Number.parseFloat(words[n] ?? "") || 0;
    const sorted = Float64Array.from(lines, numberIn).sort();
    const low = sorted[Math.ceil((lines.length - 1) * (1 - STEADY))] ?? 0;
    const high = sorted[Math.floor((lines.length - 1) * STEADY)] ?? 0;
    const spread = low > 0 && !isTime(first[n] ?? "", first[n + 1]) ? high / low : Number.POSITIVE_INFINITY;
    // However they spread, a zero stands out where no other number is near it, unless they start from it.
    const lowest = sorted.subarray(0, MOST_ZEROS + 1).find((number) => number > 0) ?? 0;
    const isZeroOdd = Number.isFinite(spread) && lowest >= LEVEL.times && numberIn(lines[0] as Parsed) > 0;
    const least = spread <= LEVEL.spreadForDrop ? low / LEVEL.times : isZeroOdd ? lowest : 0;
    const most = spread <= LEVEL.spread ? high * LEVEL.times : Math.max(OUTLIER.least, high * OUTLIER.times);
    usual = usual.filter((line) => numberIn(line) >= least && numberIn(line) <= most);
  });
  return usual;
}

/** A smooth series of fractions that turns round, as a score in training does, would be misjudged by its two ends. */
export function withoutTurningPoints(lines: Parsed[]): Parsed[] {
  const turns = (lines[0]?.words ?? []).flatMap((word, n, words) => {
    if (!DECIMAL.test(word) || isTime(word, words[n + 1])) return [];
    const values = lines.map((line) => Number.parseFloat(line.words[n] ?? ""));
    const steps = Float64Array.from(values.slice(1), (value, at) => Math.abs(value - (values[at] ?? 0))).sort();
    const [least, most] = [Math.min(...values), Math.max(...values)];
    if ((steps.at(-1) ?? 0) >= (most - least) * TURN.jump) return [];
    const far = Math.max((steps[steps.length >> 1] ?? 0) * TURN.steps, (most - least) * TURN.share);
    const isFar = (extreme: number) => [values[0], values.at(-1)].every((end = 0) => Math.abs(extreme - end) > far);
    return [least, most].filter(isFar).map((extreme) => values.indexOf(extreme));
  });
  return lines.filter((_, at) => !turns.includes(at));
}

/** Both sides of a jump in a number that otherwise goes up by one, as where pings were lost. */
export function withoutJumps(lines: Parsed[]): Parsed[] {
  const jumps = (lines[0]?.words ?? []).flatMap((word, n) => {
    if (!/^\d+$/.test(word)) return [];
    const steps = lines.slice(1).map((line, at) => Number(line.words[n]) - Number(lines[at]?.words[n]));
    if (steps.filter((step) => step === 1).length < steps.length * STEADY) return [];
    // Another line in between may have had the missing number.
    return steps.flatMap((step, at) => (step > 1 && lines[at + 1]?.at === (lines[at]?.at ?? 0) + 1 ? at : []));
  });
  if (jumps.length > MOST_NEAR_MISSES) return lines;
  return lines.filter((_, at) => !jumps.includes(at) && !jumps.includes(at - 1));
}

/** A few paths that have neither the folder nor the ending of all the others: `src/secrets.env` among `build/*.o`. */
export function withoutStrayPaths(lines: Parsed[]): Parsed[] {
  const strays = (lines[0]?.words ?? []).flatMap((word, n) => {
    const [, folder, ending] = PATH.exec(word) ?? [];
    if (!folder || !ending) return [];
    const sharing = ({ words }: Parsed) => Number(words[n]?.startsWith(folder)) + Number(words[n]?.endsWith(ending));
    const others = lines.filter((line) => sharing(line) < 2);
    const numbered = lines.filter(({ words }) => withoutNumbers(words[n] ?? "") === withoutNumbers(word));
    const areNumbered = numbered.length + others.length === lines.length;
    return others.length > Math.min(MOST_NEAR_MISSES, lines.length * (1 - STEADY))
      ? []
      : others.filter((line) => sharing(line) === 0 || (areNumbered && !line.words[n]?.startsWith(folder)));
  });
  return lines.filter((line) => !strays.includes(line));
}

export function withoutSlow(lines: Parsed[]): Parsed[] {
  const times = lines.map(({ words }) => durationMsIn(words));
  const usual = Float64Array.from(times).sort()[Math.floor((lines.length - 1) * STEADY)] ?? 0;
  return lines.filter((_, n) => !isMuchSlower(times[n] ?? 0, usual));
}

export function isMuchSlower(ms: number, usualMs: number): boolean {
  return ms > Math.max(SLOW.leastMs, usualMs * SLOW.times);
}

/** `7/10` or `7 of 10`, where nearly all lines have the same number twice. */
export function withoutShortfalls(lines: Parsed[]): Parsed[] {
  const equalities = ({ words }: Parsed) =>
    [...words.join(" ").matchAll(PART_OF_WHOLE)].map(([, part, whole]) => part === whole);
  // Of two lines, one as a rule shows that the numbers differ, and spares the rest.
  if (!lines.slice(0, 2).some((line) => equalities(line).includes(true))) return lines;
  const all = lines.map(equalities);
  const isUsual = (all[0] ?? []).map((_, n) => all.filter((each) => each[n]).length >= lines.length * STEADY);
  return lines.filter((_, line) => isUsual.every((usual, n) => !usual || all[line]?.[n]));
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

/** A few that lack one of the `usual` sentence's own words do something else: `DROP TABLE a` among `CREATE TABLE b`. */
export function withoutOtherSteps(lines: Parsed[], usual: Parsed[]): Parsed[] {
  const own = (usual[0]?.words ?? []).filter((word, n) => usual.every(({ words }) => words[n] === word));
  const rest = lines.filter(({ words }) => own.every((word) => words.includes(word)));
  return lines.length - rest.length > MOST_NEAR_MISSES ? lines : rest;
}
