// Puts odd lines and warnings into an excerpt: each distinct one, and a count for one that keeps coming.

import type { Entry } from "../forms/survey.ts";
import { explanationEnd, placeAbove, placeBelow } from "./context.ts";
import { type Excerpt, LINE_BYTES, span } from "./excerpt.ts";
import { isFlood } from "./findings.ts";
import { MOST_SPELT_OUT } from "./kinds.ts";
import type { Reading } from "./reading.ts";

/** The first few warnings come with the source that they quote. */
const EXPLAINED_WARNINGS = { count: 2, lines: 4 };

export const isCounted = (group: Entry[]) => group[0]?.form !== undefined && group[0].form.count > MOST_SPELT_OUT;

/**
 * The rarest first, until the excerpt costs `tokens`. `placed`: a count says where its lines begin. `above`: what comes with a line.
 * Returns whether all are shown or counted.
 */
export function showOdd(
  groups: Entry[][],
  excerpt: Excerpt,
  { tokens = Number.POSITIVE_INFINITY, placed = true, above = (_: Entry): number[] => [] } = {},
): boolean {
  const show = (lines: Entry[]) =>
    excerpt.tokens < tokens &&
    excerpt.add(
      lines.flatMap((entry) => [...above(entry), entry.line]),
      LINE_BYTES.explaining,
    );
  const done = groups
    .toSorted((a, b) => a.length - b.length)
    .map((group) => {
      const first = group[0] as Entry;
      if (group.length <= MOST_SPELT_OUT && !isCounted(group)) return show(group);
      const { line, form } = first;
      const unshown = () => (form ? form.count - excerpt.shownOf(form) : excerpt.without(group).length);
      return show([first]) && excerpt.count(line, unshown, placed ? group : []);
    });
  return done.every(Boolean);
}

/** One example of a step that went otherwise would pass for the only one. */
export function countOtherOutcomes({ routine }: Reading, excerpt: Excerpt): void {
  const most = [...routine.keys()].reduce((count, form) => Math.max(count, form.count), 0);
  for (const [form, lines] of routine) {
    // One and the same line, which only some of the steps have brought.
    const isException = form.fixed && form.count <= most / 2;
    const hasRival = isException || form.otherOutcome || (form.otherLevel && routine.has(form.otherLevel));
    const example = hasRival ? lines.find(({ line }) => excerpt.has(line)) : undefined;
    if (example) excerpt.count(example.line, () => form.count - excerpt.shownOf(form));
  }
}

/** One of each wording until the excerpt costs `forKinds`, then the others until it costs `tokens`. */
export function showWarnings(
  { warningKinds, index }: Reading,
  excerpt: Excerpt,
  { tokens, forKinds }: { tokens: number; forKinds: number },
  explain: boolean,
): void {
  // A rare kind among floods is the news.
  const kinds = warningKinds.toSorted((a, b) => Number(isFlood(a)) - Number(isFlood(b)));
  for (const [n, { line }] of inTurn(kinds.map(({ listed }) => listed)).entries()) {
    if (excerpt.tokens >= (n < kinds.length ? forKinds : tokens)) return;
    const explained = explain && n < Math.min(kinds.length, EXPLAINED_WARNINGS.count);
    const placed = placeBelow(line, index);
    const last = explained ? Math.min(explanationEnd(index, line, line - 1), line + EXPLAINED_WARNINGS.lines) : placed;
    excerpt.add(span(index.placeHeading(line) ?? placeAbove(line, index), last), LINE_BYTES.explaining);
  }
}

/** The first of each group, then the second of each, and so on. */
export function inTurn<T>(groups: T[][]): T[] {
  return groups
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
