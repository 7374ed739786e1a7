// Finds the forms that many lines share, much as Drain does (He and others, 2017): their sentences, less the lines that stand out.

import { addTo } from "../../protocol/objects.ts";
import { type IsHigh, levelsOf } from "./levels.ts";
import {
  MOST_NEAR_MISSES,
  MOST_OTHER_STEPS,
  type Parsed,
  STEADY,
  withoutJumps,
  withoutOutliers,
  withoutSlow,
  withoutStalls,
  withoutTurningPoints,
} from "./outliers.ts";
import { countsTests, passPatterns } from "./passing.ts";
import { withoutRareRoutes, withoutStrayPaths } from "./paths.ts";
import { withoutFreezes, withoutNearMisses, withoutShortfalls } from "./relations.ts";
import { FEWEST_OF_A_FORM, sentences, splitByState, wordPatterns } from "./sentences.ts";
import { withoutMissingValues, withoutStrayParts } from "./strays.ts";
import { isTime, SOME_NAME, shapeOf, wordsOf } from "./words.ts";

export interface Mined {
  /** Regex source for a whole line of this form. */
  pattern: string;
  /** Where a number in it has two levels, each counts as a form. */
  isHigh?: IsHigh;
  /** It has a place for any word, so a line that matches may yet report an error. */
  open: boolean;
  /** Indexes of its lines, in order. */
  members: number[];
  /** For each place that varies, apart from times, what the lines have there. */
  places: string[][];
  /** Its lines begin or end with the mark of a test that passed, and the rest is the test's name. */
  passing: boolean;
  /** How many lines have that mark, if they are of several forms. */
  marked?: number;
  /** Its words, with "" for each that varies. None where its lines share nothing but that mark. */
  template: string[];
  lines: Parsed[];
  /** The parts of `pattern`, one for each word of `template`. */
  words: ReturnType<typeof wordPatterns>;
}

/** A longer line is a text of its own. */
const LONGEST = 1000;
const FILTERS = [
  withoutSlow,
  withoutOutliers,
  withoutTurningPoints,
  withoutShortfalls,
  withoutJumps,
  withoutStalls,
  withoutFreezes,
  withoutStrayPaths,
  withoutStrayParts,
  withoutMissingValues,
  withoutRareRoutes,
];

/**
 * `texts` has undefined for the lines that must stay out of any form. `endsInCount`: the log that they are from ends by counting tests.
 * `numbers`: theirs in that log. `green`: those that only their colour marks as passing tests.
 */
export function mine(
  texts: (string | undefined)[],
  endsInCount = false,
  numbers: number[] = [],
  green?: Set<string>,
): Mined[] {
  const passing = new Map<string, Parsed[]>();
  const others: Parsed[] = [];
  const shapes = new Map<string, string>();
  const cachedShape = (word: string) => shapes.get(word) ?? (shapes.set(word, shapeOf(word)).get(word) as string);
  const marks = passPatterns(texts, green);
  texts.forEach((text, at) => {
    if (!text || text.length > LONGEST) return;
    const words = wordsOf(text);
    const line = { at, line: numbers[at] ?? at, text, words, shapes: words.map(cachedShape) };
    const mark = marks[at];
    if (mark) addTo(passing, mark, line);
    else others.push(line);
  });
  const isTestRun = passing.size > 0 && (endsInCount || texts.some(countsTests));
  const ticked = [...passing].flatMap(([mark, lines]) => {
    const steps = isTestRun ? undefined : asSteps(lines);
    if (!steps) return passingForm(mark, withoutNearMisses(withoutSlow(lines)));
    if (steps.some((usual) => usual.length >= lines.length * STEADY && countsThings(usual))) {
      others.push(...lines);
      return [];
    }
    const forms = formsOf(steps, true).filter(({ members }) => members.length >= FEWEST_OF_A_FORM);
    return forms.map((form) => ({ ...form, open: true, places: [], passing: true, marked: lines.length }));
  });
  return [...ticked, ...formsOf(sentences(others))];
}

function formsOf(groups: Parsed[][], passing = false): Mined[] {
  return groups
    .filter((lines) => lines.length >= FEWEST_OF_A_FORM)
    .flatMap((lines) => splitByState(lines, passing))
    .flatMap(formOfUsual);
}

/** Lines with a passing mark report steps where nearly all are a few sentences. Tests have names of their own. */
function asSteps(lines: Parsed[]): Parsed[][] | undefined {
  const all = sentences(lines);
  const usual = all.filter(({ length }) => length >= FEWEST_OF_A_FORM);
  const rest = all.filter(({ length }) => length < FEWEST_OF_A_FORM);
  const [only, second] = usual;
  if (!only || usual.flat().length < lines.length * STEADY) return undefined;
  if (second) {
    const areMany = Math.max(usual.length, rest.length) > MOST_NEAR_MISSES;
    return areMany || usual.some(hasFreeWord) ? undefined : usual;
  }
  const own = wordPatterns(only).map(({ stays, values }) => (stays ? values[0] : undefined));
  const fits = ({ words }: Parsed) => words.length === own.length && own.every((word, n) => !word || word === words[n]);
  const namesAny = only[0]?.shapes.includes(SOME_NAME) || hasFreeWord(only);
  const steps = namesAny ? lines.filter(fits) : only;
  return rest.length > MOST_NEAR_MISSES && lines.length - steps.length > MOST_OTHER_STEPS ? undefined : [steps];
}

const hasFreeWord = (sentence: Parsed[]) => new Set(sentence.map(({ shapes }) => shapes.join("\n"))).size > 1;

/** What stands out is judged within each level. */
function formOfUsual(lines: Parsed[]): Mined[] {
  const isHigh = levelsOf(lines);
  const levels = isHigh ? [false, true].map((high) => lines.filter(({ words }) => isHigh(words) === high)) : [lines];
  const usual = levels.flatMap((level) =>
    FILTERS.reduce((left, filter) => (left.length > 0 ? filter(left) : left), level),
  );
  return usual.length > 0 ? [{ ...describe(usual.sort((a, b) => a.at - b.at)), isHigh }] : [];
}

/** The sentence has an amount in it, as in `✓ users: 537 rows copied`. Those are results, and no tests' names. */
function countsThings(usual: Parsed[]): boolean {
  return (usual[0]?.words ?? []).some((word, n, words) => {
    const unit = words[n + 1] ?? "";
    if (!/^\p{L}+$/u.test(unit) || isTime(word, unit)) return false;
    const amounts = usual.map((line) => (line.words[n + 1] === unit ? Number(line.words[n]) : Number.NaN));
    const jumps = amounts.filter((amount, at) => Math.abs(amount - (amounts[at - 1] ?? amount)) > 1);
    return !amounts.some(Number.isNaN) && jumps.length > usual.length / 2;
  });
}

/** Where the names are all of one length, a line that has more to say is left out. */
function passingForm(pattern: string, lines: Parsed[]): Mined[] {
  const lengths = lines.map(({ words }) => words.length).sort((a, b) => a - b);
  const usual = lengths[Math.floor(lines.length * STEADY)] ?? 0;
  const steady = pattern.endsWith(".*") && usual === lengths[Math.floor(lines.length * (1 - STEADY))];
  const members = lines.filter(({ words }) => !steady || words.length <= usual).map(({ at }) => at);
  return members.length < FEWEST_OF_A_FORM
    ? []
    : [{ pattern, open: true, members, lines, places: [], passing: true, template: [], words: [] }];
}

function describe(lines: Parsed[]): Mined {
  const words = wordPatterns(lines);
  return {
    pattern: words.map(({ space, word }) => space + word).join(""),
    open: words.some(({ open }) => open),
    members: lines.map(({ at }) => at),
    places: words.filter(({ stays, timed }) => !stays && !timed).map(({ values }) => values),
    passing: false,
    template: words.map(({ stays, values }) => (stays ? (values[0] as string) : "")),
    lines,
    words,
  };
}
