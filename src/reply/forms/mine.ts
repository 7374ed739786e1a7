// Finds the forms that many lines share, much as Drain does (He and others, 2017): the words that stay, and places for
// those that vary. A place that nearly always holds one of a few values is part of the form, so that a 500 among 200s,
// or `skipped` among `ok`s, is a line of another form.

import { addTo } from "../../protocol/objects.ts";
import { type IsHigh, levelsOf } from "./levels.ts";
import {
  type Parsed,
  STEADY,
  withoutJumps,
  withoutNearMisses,
  withoutOtherSteps,
  withoutOutliers,
  withoutShortfalls,
  withoutSlow,
  withoutStrayPaths,
  withoutTurningPoints,
} from "./outliers.ts";
import { countsTests, passPatterns } from "./passing.ts";
import {
  ANY_WORD,
  endingOf,
  isSeparator,
  isTime,
  literally,
  shapeOf,
  withAnyNumbers,
  withoutNumbers,
  wordsOf,
} from "./words.ts";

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
  /** Its words, with "" for each that varies. */
  template: string[];
}

/** Fewer lines than this are no pattern. */
export const FEWEST_OF_A_FORM = 8;
/** A longer line is a text of its own. */
const LONGEST = 1000;
/** Lines of more words than this have names, if anything, in their varying places. */
const MOST_WORDS_BESIDE_A_FREE_ONE = 12;
/** A place holds a state, not a measure, if it has few values and one is frequent. */
const STATE = { values: 8, linesPerValue: 6, topShare: 0.4 };
const HTTP_STATUS = /^(?:101|20[0-6]|30[1-8]|4[0-3]\d|50[0-4])$/;
const FILTERS = [
  withoutSlow,
  withoutOutliers,
  withoutTurningPoints,
  withoutShortfalls,
  withoutJumps,
  withoutStrayPaths,
];

/** `texts` has undefined for the lines that must stay out of any form. */
export function mine(texts: (string | undefined)[]): Mined[] {
  const passing = new Map<string, Parsed[]>();
  const others: Parsed[] = [];
  const shapes = new Map<string, string>();
  const cachedShape = (word: string) => shapes.get(word) ?? (shapes.set(word, shapeOf(word)).get(word) as string);
  const marks = passPatterns(texts);
  texts.forEach((text, at) => {
    if (!text || text.length > LONGEST) return;
    const words = wordsOf(text);
    const line = { at, words, shapes: words.map(cachedShape) };
    const mark = marks[at];
    if (mark) addTo(passing, mark, line);
    else others.push(line);
  });
  const isTestRun = passing.size > 0 && texts.some(countsTests);
  for (const [mark, lines] of passing) {
    // Where nothing counts tests, and nearly all of these are one sentence, they report steps.
    const usual = isTestRun ? undefined : sentences(lines).find(({ length }) => length >= lines.length * STEADY);
    if (usual && countsThings(usual)) {
      passing.delete(mark);
      others.push(...lines);
    } else if (usual) passing.set(mark, withoutOtherSteps(lines, usual));
  }
  return [
    ...[...passing].flatMap(([pattern, lines]) => passingForm(pattern, withoutNearMisses(withoutSlow(lines)))),
    ...sentences(others)
      .filter((lines) => lines.length >= FEWEST_OF_A_FORM)
      .flatMap(splitByState)
      .flatMap(formOfUsual),
  ];
}

/** What stands out is judged within each level. */
function formOfUsual(lines: Parsed[]): Mined[] {
  const isHigh = levelsOf(lines);
  const levels = isHigh ? [false, true].map((high) => lines.filter(({ words }) => isHigh(words) === high)) : [lines];
  const usual = levels.flatMap((level) =>
    FILTERS.reduce((left, filter) => (left.length > 0 ? filter(left) : left), level),
  );
  return usual.length > 0 ? [{ ...describe(usual.sort((a, b) => a.at - b.at)), isHigh }] : [];
}

/** Groups the lines that differ only in numbers, names and one free word. */
function sentences(lines: Parsed[]): Parsed[][] {
  const bySkeleton = new Map<string, Parsed[]>();
  for (const line of lines) addTo(bySkeleton, line.shapes.join("\n"), line);
  return withFreeWords([...bySkeleton.values()]);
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
    : [{ pattern, open: true, members, places: [], passing: true, template: [] }];
}

/** Joins the small groups that differ in one plain word, where there are many of them: `Compiling serde v1.0`. */
function withFreeWords(groups: Parsed[][]): Parsed[][] {
  const families = new Map<string, Parsed[][]>();
  for (const group of groups) {
    const { shapes } = group[0] as Parsed;
    if (shapes.length < 2 || shapes.length > MOST_WORDS_BESIDE_A_FREE_ONE) continue;
    shapes.forEach((shape, n) => {
      if (!isSeparator(shape)) addTo(families, shapes.with(n, "").join("\n"), group);
    });
  }
  const left = new Set(groups);
  const joined: Parsed[][] = [];
  const large = [...families.values()].filter((family) => family.length >= FEWEST_OF_A_FORM);
  for (const family of large.sort((a, b) => b.length - a.length)) {
    const free = family.filter((group) => left.has(group));
    if (free.length < FEWEST_OF_A_FORM) continue;
    for (const group of free) left.delete(group);
    joined.push(free.flat().sort((a, b) => a.at - b.at));
  }
  return [...joined, ...left];
}

function splitByState(lines: Parsed[]): Parsed[][] {
  const { words } = lines[0] as Parsed;
  const states = words.flatMap((word, n) => {
    const values = isTime(word, words[n + 1]) ? undefined : statesOf(lines.map((line) => line.words[n] ?? ""));
    return values ? [values] : [];
  });
  if (states.length === 0) return [lines];
  const groups = new Map<string, Parsed[]>();
  for (const [n, line] of lines.entries()) addTo(groups, states.map((values) => values[n]).join(" "), line);
  return [...groups.values()];
}

/** For the words in one place, what of each is a state: all of it, its ending, or that it is an error among mixed HTTP statuses. */
function statesOf(words: string[]): string[] | undefined {
  if (words.every((word) => word === words[0])) return undefined;
  if (areStates(words)) return words;
  if (words.every((word) => HTTP_STATUS.test(word)) && new Set(words).size <= words.length / STATE.linesPerValue)
    return words.map((word) => (+word >= 400 ? word : ""));
  const endings = words.slice(0, 2).some(endingOf) ? words.map(endingOf) : [];
  return areStates(endings) ? endings : undefined;
}

function areStates(values: string[]): boolean {
  const counts = new Map<string, number>();
  const most = Math.min(STATE.values, Math.max(2, values.length / STATE.linesPerValue));
  for (const value of values) if (counts.set(value, (counts.get(value) ?? 0) + 1).size > most) return false;
  return counts.size > 1 && Math.max(...counts.values()) >= values.length * STATE.topShare;
}

function describe(lines: Parsed[]): Mined {
  const { words } = lines[0] as Parsed;
  const form: Mined = {
    pattern: "",
    open: false,
    members: lines.map(({ at }) => at),
    places: [],
    passing: false,
    template: [],
  };
  words.forEach((word, n) => {
    const values = lines.map((line) => line.words[n] ?? "");
    const timed = isTime(word, words[n + 1]);
    const stays = !timed && values.every((value) => value === word);
    const bare = withoutNumbers(word);
    const open = !stays && values.some((value) => withoutNumbers(value) !== bare);
    if (!stays && !timed) form.places.push(values);
    form.template.push(stays ? word : "");
    form.open ||= open;
    form.pattern += n === 0 || isSeparator(word) || isSeparator(words[n - 1] ?? "") ? "[ \\t]*" : "[ \\t]+";
    form.pattern += stays ? literally(word) : open ? anyWordLike(values) : withAnyNumbers(word);
  });
  return form;
}

function anyWordLike(words: string[]): string {
  const ending = endingOf(words[0] ?? "");
  return ANY_WORD + (ending && words.every((word) => word.endsWith(ending)) ? literally(ending) : "");
}
