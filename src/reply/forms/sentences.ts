// Groups lines into sentences: the words that stay, and places for those that vary. A place that nearly always holds one of a
// few values is part of the sentence, so that a 500 among 200s, or `skipped` among `ok`s, is a line of another.

import { addTo } from "../../protocol/objects.ts";
import { areStatuses, FIRST_HTTP_ERROR, LINES_PER_STATE, type Parsed, withoutLabel } from "./outliers.ts";
import {
  ANY_WORD,
  domainOf,
  endingOf,
  isSeparator,
  isTime,
  literally,
  originOf,
  withAnyNumbers,
  withoutNumbers,
} from "./words.ts";

/** Fewer lines than this are no pattern. */
export const FEWEST_OF_A_FORM = 8;
/** Lines of more words than this have names, if anything, in their varying places. */
const MOST_WORDS_BESIDE_A_FREE_ONE = 12;
/** A place holds a state, not a measure, if it has few values and one is frequent. */
const STATE = { values: 8, topShare: 0.4 };

/** Groups the lines that differ only in numbers, names and one free word. */
export function sentences(lines: Parsed[]): Parsed[][] {
  const bySkeleton = new Map<string, Parsed[]>();
  for (const line of lines) addTo(bySkeleton, line.shapes.join("\n"), line);
  return withFreeWords([...bySkeleton.values()]);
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

/** `passing`: their outcome is their mark, and the dots before that are no state. */
export function splitByState(lines: Parsed[], passing: boolean): Parsed[][] {
  const { words } = lines[0] as Parsed;
  const states = words.flatMap((word, n) => {
    const mayBe = !(passing && word.startsWith("..")) && !isTime(word, words[n + 1]);
    const values = mayBe ? statesOf(lines.map((line) => line.words[n] ?? "")) : undefined;
    return values ? [values] : [];
  });
  if (states.length === 0) return [lines];
  const groups = new Map<string, Parsed[]>();
  for (const [n, line] of lines.entries()) addTo(groups, states.map((values) => values[n]).join(" "), line);
  return [...groups.values()];
}

/** For the words in one place, what of each is a state: all of it, its ending, a URL's origin, or that it is an error among mixed HTTP statuses. */
function statesOf(words: string[]): string[] | undefined {
  if (words.every((word) => word === words[0])) return undefined;
  if (areStates(words)) return words;
  const bare = words.map(withoutLabel);
  if (areStatuses(bare)) return bare.map((word) => (+word >= FIRST_HTTP_ERROR ? word : ""));
  return [endingOf, originOf]
    .map((partOf) => (words.slice(0, 2).some(partOf) ? words.map(partOf) : []))
    .find(areStates);
}

function areStates(values: string[]): boolean {
  const counts = new Map<string, number>();
  const most = Math.min(STATE.values, Math.max(2, values.length / LINES_PER_STATE));
  for (const value of values) if (counts.set(value, (counts.get(value) ?? 0) + 1).size > most) return false;
  return counts.size > 1 && Math.max(...counts.values()) >= values.length * STATE.topShare;
}

/** For each word of a sentence's lines, regex source for it and for the space before it. */
export function wordPatterns(lines: Parsed[]) {
  return (lines[0] as Parsed).words.map((first, n, words) => {
    const values = lines.map((line) => line.words[n] ?? "");
    const timed = isTime(first, words[n + 1]);
    const stays = !timed && values.every((value) => value === first);
    const bare = withoutNumbers(first);
    const open = !stays && values.some((value) => withoutNumbers(value) !== bare);
    const space = n === 0 || isSeparator(first) || isSeparator(words[n - 1] ?? "") ? "[ \\t]*" : "[ \\t]+";
    const word = stays ? literally(first) : open ? anyWordLike(values) : withAnyNumbers(first);
    return { space, word, values, stays, timed, open };
  });
}

function anyWordLike(words: string[]): string {
  const [first = ""] = words;
  const [origin, ending] = [originOf(first), endingOf(first) || domainOf(first)];
  const before = words.every((word) => word.startsWith(origin) && word !== origin) ? literally(origin) : "";
  return before + ANY_WORD + (ending && words.every((word) => word.endsWith(ending)) ? literally(ending) : "");
}
