// Puts errors into an excerpt, each with as much of its explanation as there is room for.

import { addTo } from "../../protocol/objects.ts";
import { wordsOf } from "../forms/words.ts";
import { sizeOf } from "../lines.ts";
import { byCause } from "./causes.ts";
import { isVerdict } from "./classify.ts";
import { CAUSE, isUnderRuledHeading, namingLine, PYTEST_HEADING, placeBelow, restOfMessage } from "./context.ts";
import { type Excerpt, GAP, LINE_BYTES, span } from "./excerpt.ts";
import { runtimeFrames } from "./frames.ts";
import { causeOf } from "./gist.ts";
import { type Alike, testHeading } from "./group.ts";
import { MOST_SPELT_OUT } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

/** An explanation longer than `bytes` keeps its two ends and its causes. A second error like it gets only `again`. */
const EXPLANATION = { bytes: 3000, again: 600, head: 12, tail: 8, afterCause: 2, leadUp: 10 };
/** With less room than this, an error gets only its own line. */
const REPORT_BYTES = 200;
/** Kept back for the names of many failed tests. */
const NAMES_BYTES = 1200;
/** There is room for so many with their stacks, so they are explained as any error is. */
const FEW_VARIANTS = 5;

/** Returns the errors that there was no room for. */
export function showErrors(all: Alike[], excerpt: Excerpt, index: LineIndex): Trouble[] {
  const { causes, names } = byCause(all, index);
  const groups = [...causes, ...names];
  const missed: Trouble[] = [];
  const variants = variantsAmong(groups, index);
  // Kept back from earlier explanations, so that the own line of each error still to come fits.
  const needs = groups.map(({ shown: [first] }) =>
    first && !variants.has(first)
      ? Math.min(REPORT_BYTES, sizeOf(index.head(namingLine(first, index))) + GAP.bytes)
      : 0,
  );
  const sumOf = (some: number[]) => some.reduce((sum, bytes) => sum + bytes, 0);
  // The names of many failed tests must not leave the one with another cause unexplained.
  const beyondNames = Math.max(0, sumOf(needs.slice(causes.length)) - NAMES_BYTES);
  let needed = sumOf(needs);
  const explained = explainedBefore(groups, index);
  const show = (trouble: Trouble, room: number) => {
    const most = explained.has(trouble) ? 0 : room;
    const naming = namingLine(trouble, index);
    const bytesOf = (line: number) => (line === naming ? LINE_BYTES.error : LINE_BYTES.explaining);
    const fits = (lines: number[]) =>
      lines.reduce((sum, line) => sum + Math.min(sizeOf(index.head(line)), bytesOf(line)), 0) <= most;
    const ways = variants.has(trouble) ? withMessage(trouble, index) : explanations(trouble, naming, index);
    const choices = excerpt.left < REPORT_BYTES ? [] : ways.filter(fits);
    const least = variants.has(trouble)
      ? []
      : [[...pytestHeading(trouble, index), naming, placeBelow(naming, index)], [naming]];
    if (![...choices, ...least].some((lines) => excerpt.add(lines, bytesOf))) missed.push(trouble);
  };
  for (const [n, { shown }] of groups.entries()) {
    needed -= needs[n] ?? 0;
    // An explanation can add two gaps of its own.
    const spare =
      excerpt.left - (n === 0 || needed === 0 ? 0 : needed - (n < causes.length ? beyondNames : 0) + 2 * GAP.bytes);
    if (shown[0]) show(shown[0], Math.min(spare, EXPLANATION.bytes));
  }
  // An error of another kind comes before a further place of one that is shown.
  for (const { shown, repeats } of groups) {
    for (const trouble of shown.slice(1)) show(trouble, Math.min(excerpt.left, EXPLANATION.again));
    if (repeats.length === 0) continue;
    const last = shown.at(-1);
    const end = last && span(last.line, last.last).findLast((line) => excerpt.has(line));
    if (end === undefined || !excerpt.count(end, () => excerpt.without(repeats).length)) missed.push(...repeats);
  }
  // Tests that fail alike differ in their names, unless a list has given those.
  const errors = groups.flatMap(({ shown, repeats }) => [...shown, ...repeats]);
  const headings = errors.map((error) => testHeading(error, index)).filter((lines) => lines.length > 0);
  const listed = errors.filter(({ line }) => isVerdict(index.head(line)));
  if (listed.length < headings.length) for (const heading of headings) excerpt.add(heading);
  return missed;
}

/** Tests whose names differ only in a number are counted, but which of a few have failed is the first question. */
export function nameCountedTests(groups: Alike[], excerpt: Excerpt, index: LineIndex): void {
  const lists = groups
    .filter(({ repeats }) => repeats.length > 0)
    .map(({ shown, repeats }) => [...shown, ...repeats].map(({ line }) => line))
    .filter((lines) => lines.length <= MOST_SPELT_OUT && lines.every((line) => isVerdict(index.head(line))))
    .filter((lines) => new Set(lines.map((line) => index.head(line))).size === lines.length);
  // A runner names the same tests up to three times. A list of them costs no gaps.
  const unbroken = lists.filter((lines) => Math.max(...lines) - Math.min(...lines) < lines.length);
  const named = new Set<string>();
  for (const lines of (unbroken.length > 0 ? unbroken : lists).toReversed()) {
    lines.sort((a, b) => a - b);
    const [longestWord] = wordsOf(index.head(lines[0] ?? 0)).sort((a, b) => b.length - a.length);
    const tests = `${lines.length} ${longestWord}`;
    if (!named.has(tests) && excerpt.add(lines)) named.add(tests);
  }
}

/** Where many tests fail in the very same words, all but the first. Their names are all that is new. */
function explainedBefore(groups: Alike[], index: LineIndex): Set<Trouble> {
  const alike = new Map<string, Trouble[]>();
  for (const trouble of groups.flatMap(({ shown }) => shown)) addTo(alike, causeOf(trouble, index), trouble);
  return new Set([...alike].flatMap(([cause, all]) => (cause && all.length > FEW_VARIANTS ? all.slice(1) : [])));
}

/** Many errors that open as an earlier one does, and differ further down in their message. Their own line would tell nothing. */
function variantsAmong(groups: Alike[], index: LineIndex): Set<Trouble> {
  const firsts = groups.flatMap(({ shown }) => shown.slice(0, 1));
  const openings = new Set<string>();
  const variants = new Set<Trouble>();
  for (const trouble of firsts) {
    const opening = index.head(trouble.line);
    if (openings.has(opening) && restOfMessage(index, trouble.line, trouble.first - 1).length > 0)
      variants.add(trouble);
    openings.add(opening);
  }
  return variants.size > FEW_VARIANTS ? variants : new Set();
}

/** A variant is shown with all of its message, or not at all. The first of its kind has shown the rest of such a report. */
function withMessage(trouble: Trouble, index: LineIndex): number[][] {
  const { line, first } = trouble;
  return [[...testHeading(trouble, index), line, ...restOfMessage(index, line, first - 1)]];
}

/** It stands far above the error, which without it would seem to be the last test's. */
function pytestHeading({ first }: Trouble, index: LineIndex): number[] {
  return PYTEST_HEADING.test(index.head(first)) ? [first] : [];
}

/** The ways to explain an error, fullest first. */
function explanations(trouble: Trouble, naming: number, index: LineIndex): number[][] {
  const { line, first, last } = trouble;
  const matching = (lines: number[], pattern: RegExp) => lines.filter((n) => pattern.test(index.head(n)));
  const isOtherFinding = (n: number) => index.at(n)?.wording === "warning" && index.fileAbove(n) === first;
  const leadUp = span(first, line - 1).filter((n) => !isOtherFinding(n));
  // Of a long lead-up: its heading, and the lines that give a place, a failing statement or its arguments.
  const pointers = new Set([first, ...matching(leadUp, /^> |^\w+ = |^\S+:\d+:( in \S+| +required from here)?$/)]);
  const above = leadUp.length <= EXPLANATION.leadUp ? leadUp : leadUp.filter((n) => pointers.has(n) || n >= line - 3);
  const internal = runtimeFrames(span(line + 2, last).flatMap((n) => index.at(n) ?? []));
  const below = span(line, last).filter((n) => !internal.has(n) && !index.isInLibrary(n));
  const causes = matching(below, CAUSE);
  const ends = below.filter(
    (n) =>
      n <= line + EXPLANATION.head ||
      n > last - EXPLANATION.tail ||
      (n > naming - EXPLANATION.tail && n <= naming) ||
      causes.some((cause) => n >= cause && n <= cause + EXPLANATION.afterCause),
  );
  const core = naming > line ? span(Math.max(line, naming - 3), naming) : below.slice(0, 3);
  const heading = [...testHeading(trouble, index), ...pytestHeading(trouble, index)];
  const short = [[...above.slice(-1), ...core, ...causes.slice(-1)], core].map((lines) => [...heading, ...lines]);
  // That heading may only be counted.
  const name = isUnderRuledHeading(trouble, index) ? [line - 2, line - 1] : [];
  return [[...above, ...below], [...above, ...ends], ...short].map((lines) => [...name, ...lines]);
}
