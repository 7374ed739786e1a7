// Puts odd lines and warnings into an excerpt: each distinct one, and a count for one that keeps coming.

import { addTo } from "../../protocol/objects.ts";
import { mine } from "../forms/mine.ts";
import type { Entry } from "../forms/survey.ts";
import { withoutNumbers, withoutQuoted } from "../forms/words.ts";
import { explanationEnd, placeAbove, placeBelow } from "./context.ts";
import { type Excerpt, LINE_BYTES, span } from "./excerpt.ts";
import { MOST_SPELT_OUT, SAMPLE_PLACES } from "./kinds.ts";
import type { Reading } from "./reading.ts";

/** The first few warnings come with the source that they quote. */
const EXPLAINED_WARNINGS = { count: 2, lines: 4 };
/** So many take some milliseconds. */
const MINED_WARNINGS = 1000;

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
  for (const [form, lines] of routine) {
    const hasRival = form.otherOutcome || (form.otherLevel && routine.has(form.otherLevel));
    const example = hasRival ? lines.find(({ line }) => excerpt.has(line)) : undefined;
    if (example) excerpt.count(example.line, () => form.count - excerpt.shownOf(form));
  }
}

/** One of each wording until the excerpt costs `forKinds`, then the others until it costs `tokens`. */
export function showWarnings(
  { warnings, index }: Reading,
  excerpt: Excerpt,
  { tokens, forKinds }: { tokens: number; forKinds: number },
  explain: boolean,
): void {
  const groups = new Map<string, Entry[]>();
  const repeats = new Set(floodsAmong(warnings).flatMap((same) => same.slice(SAMPLE_PLACES)));
  const others = warnings.filter((warning) => !repeats.has(warning));
  const wordings = others.map((warning) => withoutQuoted(messageOf(warning)));
  // A message need not quote the name that it is about.
  for (const { pattern, members } of mine(wordings.slice(0, MINED_WARNINGS)))
    for (const n of members) wordings[n] = pattern;
  for (const [n, warning] of others.entries()) addTo(groups, wordings[n] ?? "", warning);
  excerpt.warningKinds = [...groups.values()];
  for (const [n, { line }] of inTurn(excerpt.warningKinds).entries()) {
    if (excerpt.tokens >= (n < groups.size ? forKinds : tokens)) return;
    const explained = explain && n < Math.min(groups.size, EXPLAINED_WARNINGS.count);
    const placed = placeBelow(line, index);
    const last = explained ? Math.min(explanationEnd(index, line, line - 1), line + EXPLAINED_WARNINGS.lines) : placed;
    excerpt.add(span(index.placeHeading(line) ?? placeAbove(line, index), last), LINE_BYTES.explaining);
  }
}

/** The lines of each message that keeps coming. */
export function floodsAmong(warnings: Entry[]): Entry[][] {
  const messages = new Map<string, Entry[]>();
  for (const warning of warnings) addTo(messages, messageOf(warning), warning);
  return [...messages.values()].filter((same) => same.length > MOST_SPELT_OUT);
}

const messageOf = ({ text }: Entry) =>
  withoutNumbers(text.slice(Math.max(0, text.search(/warn|\b[CRW]\d{4}: /i)), 300));

/** The first of each group, then the second of each, and so on. */
export function inTurn<T>(groups: T[][]): T[] {
  return groups
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
