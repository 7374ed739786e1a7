// Which chosen lines may be marked as before. Data, failures' own lines and totals come each time.

import { isData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import { isFine, isVerdict } from "./classify.ts";
import type { Ranks } from "./error-ranks.ts";
import { type Excerpt, span } from "./excerpt.ts";
import { namingLine } from "./group.ts";
import { headingsOver } from "./headings.ts";
import { examplesOf } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Reading } from "./reading.ts";
import { lastLines } from "./select.ts";
import { compareWithTold, type Told } from "./told.ts";
import type { Trouble } from "./trouble.ts";

const ASSERTION = /^E |^\s*[\w.]*Assertion\w*Error\b/;
/** Source and diffs this soon after an error or a warning are what it quotes. */
const QUOTED_LINES = 30;
/** But a quotation has a margin or a line number. */
const STATEMENT = /^[a-z].*[;{]$/i;

const BANNER = { lines: 12, chars: 250, least: 3 };

interface Rerun {
  told: Told;
  ranks: Ranks;
  failed: boolean;
}

export function toldBefore(reading: Reading, excerpt: Excerpt, { told, ranks, failed }: Rerun) {
  const { index, errors, warnings, totals, routine, document } = reading;
  const isWhole = ({ line, text, length }: Entry) => text.length === length && excerpt.chosen.get(line) === text;
  const opening = index.entries.slice(0, BANNER.lines);
  const isBanner = ({ line, text, form, wording }: Entry) =>
    !document && !excerpt.has(line) && !form && !wording && text.length <= BANNER.chars;
  const explaining = new Set(errors.flatMap((error) => (excerpt.has(error.line) ? linesUnder(error, index) : [])));
  const whole = index.entries.filter(isWhole);
  const compared = compareWithTold({ shown: whole, banner: opening.filter(isBanner), explaining, ranks }, told);
  // A passing run has room for the banner that a failing one left out, but it is no more wanted.
  const spared = opening.filter(({ line }) => compared.spared.has(line) && line < index.last);
  if (!document && spared.length >= BANNER.least) for (const { line } of spared) excerpt.chosen.delete(line);
  const { repeated } = compared;
  if (document || !(failed || errors.length + warnings.length + routine.size > 0)) repeated.clear();
  if (repeated.size === 0) return compared;

  // Where tests are named as failed, what they asserted only explains that.
  const named = errors.some(({ line }) => isVerdict(index.head(line)));
  const isOwn = ({ line }: Trouble) => !named || !ASSERTION.test(index.head(line));
  const changed = whole.filter(({ line, text }) => text && !repeated.has(line)).map(({ line }) => line);
  const always = new Set([
    ...changed.flatMap((line) => headingsOver(line, reading)),
    ...errors.filter(isOwn).flatMap((error) => [error.line, namingLine(error, index)]),
    ...[...totals, ...[...routine.values()].flatMap(examplesOf)].map(({ line }) => line),
    ...excerpt.counts.keys(),
    ...lastLines(index, 1),
  ]);
  const reports = [...errors, ...warnings.map(({ line }) => ({ line, first: line, last: line }))];
  const shown = reports.filter(({ line }) => excerpt.has(line));
  const near = new Set(shown.flatMap(({ first, last }) => span(first, last + QUOTED_LINES)));
  for (const line of repeated) {
    const { text, inDiff } = index.at(line) as Entry;
    const source = inDiff || isData(text) || /^\s/.test(text) || /^\S+$/.test(text);
    const quoted = near.has(line) && !STATEMENT.test(text);
    if (always.has(line) || (source && !quoted)) repeated.delete(line);
  }
  return compared;
}

/** Its explanation, and whatever else is indented under it, however common such lines are. */
function linesUnder({ line, last }: Trouble, index: LineIndex): number[] {
  const depth = index.head(line).search(/\S/);
  const isUnder = (text: string) => text.search(/\S/) > depth && !isFine(text) && !isVerdict(text);
  let end = last;
  while (end < last + QUOTED_LINES && isUnder(index.head(end + 1))) end++;
  return span(line + 1, end);
}
