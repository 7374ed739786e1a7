// Which chosen lines may be marked as before. Data, failures' own lines and totals come each time.

import { isData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import { isFine, isVerdict, PLACED } from "./classify.ts";
import { namingLine, OF_A_WARNING, placeBelow } from "./context.ts";
import { lastLines } from "./ends.ts";
import { type Excerpt, span } from "./excerpt.ts";
import { testHeading } from "./group.ts";
import { examplesOf } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Reading } from "./reading.ts";
import { headingsOver } from "./reports.ts";
import { compareWithTold, type Replies } from "./told.ts";
import type { Trouble } from "./trouble.ts";

const ASSERTION = /^E |^\s*[\w.]*Assertion\w*Error\b/;
/** Source and diffs this soon after an error are what it quotes. */
const QUOTED_LINES = 30;
const DIFFERENCE = /^(E )?\s*[-+] /;
/** But a quotation has a margin or a line number. */
const STATEMENT = /^[a-z].*[;{]$/i;

/** Prose has `words` in a row in this `share` of its first lines, fewer errors than `troubleShare`, and no totals in its `closingLines`. */
const PROSE = {
  sample: 400,
  chars: 300,
  share: 0.2,
  troubleShare: 0.05,
  closingLines: 12,
  words: /(?: \p{L}+[,.;:]?){6}/u,
};

const BANNER = { lines: 12, chars: 250, least: 3 };

export function toldBefore(reading: Reading, excerpt: Excerpt, told: Replies, failed: boolean) {
  const { index, errors, warnings, totals, routine, document, paced } = reading;
  const isWhole = ({ line, label, text, length }: Entry) =>
    text.length === length && excerpt.chosen.get(line) === label + text;
  const opening = index.entries.slice(0, BANNER.lines);
  const isBanner = ({ line, text, form, wording }: Entry) =>
    !document && !excerpt.has(line) && !form && !wording && text.length <= BANNER.chars;
  const shown = errors.filter(({ line }) => excerpt.has(line));
  const assertions = shown.filter(({ line }) => ASSERTION.test(index.head(line))).map(({ line }) => line);
  const exact = new Set([...assertions, ...shown.flatMap((error) => linesUnder(error, index))]);
  const whole = index.entries.filter(isWhole);
  const compared = compareWithTold(whole, opening.filter(isBanner), told, { exact, paced });
  // A passing run has room for the banner that a failing one left out, but it is no more wanted.
  const spared = opening.filter(({ line }) => compared.spared.has(line) && line < index.last);
  if (!document && spared.length >= BANNER.least) for (const { line } of spared) excerpt.chosen.delete(line);
  const { repeated } = compared;
  const warned = new Set(warnings.flatMap(({ line }) => (excerpt.has(line) ? quotationOf(line, index) : [])));
  const isReport = errors.length + warnings.length + routine.size > 0 && (paced || !isProse(reading));
  const mayRepeat = !document && (failed || isReport);
  for (const line of repeated) if (!mayRepeat && !warned.has(line)) repeated.delete(line);
  if (repeated.size === 0) return compared;

  // Where tests are named as failed, what they asserted only explains that.
  const named = errors.some(({ line }) => isVerdict(index.head(line)));
  const isOwn = ({ line }: Trouble) => !named || !ASSERTION.test(index.head(line));
  const isTotal = new Set(totals);
  const changed = whole.filter((entry) => entry.text && !repeated.has(entry.line) && !isTotal.has(entry));
  const always = new Set([
    ...changed.flatMap(({ line }) => headingsOver(line, reading)),
    ...changed.flatMap(({ line }) => differencesBeside(line, reading)),
    ...errors.filter(isOwn).flatMap((error) => [...testHeading(error, index), error.line, namingLine(error, index)]),
    ...[...totals, ...[...routine.values()].flatMap(examplesOf)].map(({ line }) => line),
    ...(failed && errors.length === 0 ? unwordedFailures(reading, whole) : []),
    ...[...reading.listings].map(({ line }) => line),
    ...excerpt.counts.keys(),
    ...lastLines(index, 1),
  ]);
  for (const line of [...always, ...changed.map((entry) => entry.line)]) always.add(index.fileAbove(line) ?? line);
  // A diff of files is another command's.
  const diffFrom =
    index.entries.find(({ text, inDiff }) => inDiff && text.startsWith("diff -"))?.line ?? index.last + 1;
  const quotedBy = ({ first, last }: Trouble) =>
    span(first, Math.min(last + QUOTED_LINES, first < diffFrom ? diffFrom : index.last));
  const near = new Set(shown.flatMap(quotedBy));
  for (const line of repeated) {
    const { text, inDiff } = index.at(line) as Entry;
    const source = inDiff || isData(text) || /^\s/.test(text) || /^\S+$/.test(text);
    const quoted = warned.has(line) || (near.has(line) && !STATEMENT.test(text));
    if (always.has(line) || (source && !quoted)) repeated.delete(line);
  }
  return compared;
}

/** Where a test's diff has changed, its context alone would pass for what is wrong now. */
function differencesBeside(line: number, { index, errors }: Reading): number[] {
  const n = errors.findLastIndex((error) => error.line <= line);
  // A failure's own line comes each time, and every edit moves the lines that a stack names.
  if (n < 0 || errors[n]?.line === line || PLACED.test(index.head(line)) || /^\s*File "/.test(index.head(line)))
    return [];
  const first = Math.max(errors[n]?.line ?? 0, line - QUOTED_LINES);
  const last = Math.min((errors[n + 1]?.first ?? Number.POSITIVE_INFINITY) - 1, line + QUOTED_LINES);
  const differences = span(first, last).filter((each) => DIFFERENCE.test(index.head(each)));
  const isBeside = (each: number) => span(Math.min(each, line), Math.max(each, line)).every((at) => index.head(at));
  return differences.some(isBeside) ? differences : [];
}

/** A text may speak of errors and warnings, or quote a few. A run counts them, or has many. */
function isProse({ index: { entries }, totals, errors, warnings }: Reading): boolean {
  const isClosing = ({ line }: Entry) => line > (entries.at(-1)?.line ?? 0) - PROSE.closingLines;
  if (totals.some(isClosing) || errors.length + warnings.length > entries.length * PROSE.troubleShare) return false;
  const lines = entries.slice(0, PROSE.sample).filter(({ text }) => text);
  const sentences = lines.filter(
    ({ text, wording, form }) => !wording && !form && PROSE.words.test(text.slice(0, PROSE.chars)),
  );
  return sentences.length >= lines.length * PROSE.share;
}

/** Where no known word reports a failure, its own lines are those at the margin that are odd, or have an explanation under them. */
function unwordedFailures({ index, odd }: Reading, shown: Entry[]): number[] {
  const explained = shown.filter(({ line }) => /^\s/.test(index.head(line + 1)));
  return [...odd.flat(), ...explained].filter(({ text }) => /^\S/.test(text)).map(({ line }) => line);
}

/** A warning, with the source that it quotes and the blank line after it. */
function quotationOf(line: number, index: LineIndex): number[] {
  if (placeBelow(line, index) === line && !PLACED.test(index.head(line))) return [];
  if (index.head(line).search(/\S/) > 0 && /^\s/.test(index.head(line + 1))) return paragraphOf(line, index);
  let last = line;
  while (OF_A_WARNING.test(index.head(last + 1)) && !index.at(last + 1)?.inDiff) last++;
  return last === line ? [] : span(line, last + Number(index.head(last + 1) === ""));
}

/** Of an indented warning, which stands under the names of the tests that have set it off. */
function paragraphOf(line: number, index: LineIndex): number[] {
  let [first, last] = [line, line];
  while (first > line - QUOTED_LINES && /^\S+$/.test(index.head(first - 1))) first--;
  while (last < line + QUOTED_LINES && /^\s/.test(index.head(last + 1))) last++;
  return span(first, last + Number(index.head(last + 1) === ""));
}

/** Its explanation, and whatever else is indented under it, however common such lines are. */
function linesUnder({ line, last }: Trouble, index: LineIndex): number[] {
  const depth = index.head(line).search(/\S/);
  const isUnder = (text: string) => text.search(/\S/) > depth && !isFine(text) && !isVerdict(text);
  let end = last;
  while (end < last + QUOTED_LINES && isUnder(index.head(end + 1))) end++;
  return span(line + 1, end);
}
