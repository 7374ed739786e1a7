// Chooses from a log that is too long to show, in order of need: its ends, errors, totals, odd lines and warnings, and
// then what may explain a failure, or else the first page.

import { LIMITS } from "../../protocol/limits.ts";
import { addTo } from "../../protocol/objects.ts";
import { countsTests } from "../forms/passing.ts";
import type { Entry, Form } from "../forms/survey.ts";
import { CUT_MARK_BYTES, sizeOf } from "../lines.ts";
import type { Steps } from "../steps.ts";
import { PLACED } from "./classify.ts";
import { placeBelow, warningLines } from "./context.ts";
import type { Occasion } from "./digest.ts";
import { ends, lastLines, lastTotals } from "./ends.ts";
import { nameCountedTests, showErrors } from "./errors.ts";
import { Excerpt, GAP, LINE_BYTES, span } from "./excerpt.ts";
import { runtimeFrames } from "./frames.ts";
import { explanationOf } from "./gist.ts";
import { type Alike, bareMessage, exactRepeats, groupAlike, withoutAnyNumbers } from "./group.ts";
import { examplesOf, MOST_SPELT_OUT, mayBeData } from "./kinds.ts";
import { type LineIndex, leadOf } from "./line-index.ts";
import { fileList, MANY_WARNINGS, NOTES_BYTES } from "./notes.ts";
import { inTurn, showOdd, showWarnings } from "./odd.ts";
import { freshAmong, type Ranking } from "./ranks.ts";
import type { Reading } from "./reading.ts";
import { oddAmongRows, recordOpening } from "./records.ts";
import { headingsOver, reportOf } from "./reports.ts";
import { outOfSequence } from "./sequence.ts";
import { stepsAbove, testOpeners } from "./steps-above.ts";
import { Surroundings } from "./surroundings.ts";
import type { Trouble } from "./trouble.ts";

/** Lines that only mention trouble: more of them are shown where nothing reports it outright. */
const MENTIONS = { alone: 4, besideErrors: 2 };
/** The commonest routine forms get an example. */
const EXAMPLES = { calm: 8, troubled: 2 };
/** What each kind of line may add, in tokens. */
const ODD_TOKENS = { calm: 900, amongRows: 400, troubled: 120 };
/** One warning of each kind comes while the whole costs less than `kindsUpTo`. */
const WARNING_TOKENS = { calm: 400, troubled: 60, kindsUpTo: 550 };
/** A failure's end comes first, then its errors, and then their surroundings until the whole costs `tokens`. */
const FAILURE = { endTokens: 100, errorBytes: 3900, loggedBytes: 500, nameBytes: 1200, tokens: 730 };
/** What is new in a rerun. More new `lines` than this differ in every run, or are a text of their own. */
const FRESH = { errors: 6, warnings: 5, lines: 40, bytes: 2400 };
/** With this share of routine lines or of warnings it is a log, whose end says more than its start. */
const LOG_SHARE = 0.3;
const WARNINGS_SHARE = 0.02;
/** So many lines of data in a row, and this share of those that aren't routine, are what the work was for. */
const RESULT = { lines: 40, share: 0.5 };
/** Nobody reads on through more than a few pages, so of more data than that a sample will do. So it will of the table that ends every run of some tests. */
const SAMPLE = { above: 100_000, bytes: 1500 };
/** A first line is cut rather than left out, and so is a later one if this much of it can be shown. */
const WORTH_CUTTING_BYTES = 1000;

export function* select(reading: Reading, occasion: Occasion, ranking: Ranking, added: Entry[]): Steps<Excerpt> {
  const { room, failed, condense } = occasion;
  const { index, errors, mentions, routine, warnings, document } = reading;
  const troubled = failed || errors.length > 0;
  const warns = warnings.length >= Math.max(MANY_WARNINGS, index.entries.length * WARNINGS_SHARE);
  // A checker that watches has no status by which to fail.
  const finds = errors.filter(({ line }) => PLACED.test(index.head(placeBelow(line, index)))).length > MOST_SPELT_OUT;
  const isLog = failed || reading.paced || warns || finds || reading.routineShare >= LOG_SHARE;
  const paged = condense && (document || !isLog || (!troubled && !warns && hasDataBesideRoutine(reading)));
  const budget = paged ? room : Math.min(room, LIMITS.wholeBytes);
  const excerpt = new Excerpt(index, budget - NOTES_BYTES);
  if (condense) excerpt.left -= sizeOf(fileList(reading, excerpt).join(""));
  const add = (lines: Entry[]) => lines.map(({ line }) => excerpt.add([line]));
  const mood = troubled ? "troubled" : "calm";

  for (const line of ends(reading, condense, paged)) excerpt.add([line], paged ? LINE_BYTES.explaining : undefined);
  add(lastTotals(reading, condense));
  const surroundings = new Surroundings(reading, excerpt);
  yield;
  if (failed && !(paged && index.entries.at(-1)?.inDiff)) surroundings.showEnd(FAILURE.endTokens);
  excerpt.within(FRESH.bytes, () => {
    showAdded(reading, excerpt, added);
    showFresh(reading, excerpt, ranking);
    // Most of them may have been in the reports of new errors.
    if (added.length > FRESH.lines) showAdded(reading, excerpt, excerpt.without(added));
  });
  const once = errors.filter(({ line }) => !(condense && reading.copies.has(line)));
  const byRank = (a?: Trouble, b?: Trouble) => (a && b ? ranking.rankOf(a.line) - ranking.rankOf(b.line) : 0);
  const groups = varied(groupAlike(once.toSorted(byRank), index), index).sort((a, b) => byRank(a.shown[0], b.shown[0]));
  yield;
  // Tests log errors on purpose. Where something is reported to have failed, that comes first.
  const reported = groups.filter(({ shown }) => !shown[0]?.logged);
  const logged = groups.filter(({ shown }) => shown[0]?.logged);
  const show = (some: Alike[], bytes: number) => excerpt.within(bytes, () => showErrors(some, excerpt, index));
  const most = failed ? FAILURE.errorBytes : room;
  excerpt.missed = [
    ...show(reported, most),
    ...show(logged, failed && reported.length > 0 ? FAILURE.loggedBytes : most),
  ];
  excerpt.within(FAILURE.nameBytes, () => nameCountedTests(reported, excerpt, index));
  yield;
  if (excerpt.missed.length === 0 && !paged && !(failed && reported.length > 0)) {
    const addsSomething = (text: string) => errors.length === 0 || (/\S +\S/.test(text) && !index.isCommon(text));
    const unseen = mentions.filter(({ line }) => !excerpt.has(line) && addsSomething(index.head(line)));
    const most = errors.length > 0 ? MENTIONS.besideErrors : MENTIONS.alone;
    showErrors(groupAlike(unseen, index).slice(0, most), excerpt, index);
  }
  showOdd(reading.odd, excerpt, { tokens: excerpt.tokens + ODD_TOKENS[mood], placed: condense });
  if (condense) {
    add(headingOfCopies(reading));
    add([...routine.values()].slice(0, EXAMPLES[mood]).flatMap(examplesOf));
    if (!failed) add(outOfSequence(reading));
    const areTheFailure = failed && errors.length === 0 && reading.listsFindings;
    const tokens = Math.max(excerpt.tokens + WARNING_TOKENS[mood], areTheFailure ? FAILURE.tokens : 0);
    showWarnings(reading, excerpt, { tokens, forKinds: Math.max(tokens, WARNING_TOKENS.kindsUpTo) }, !troubled);
    for (const lines of stepsAbove(reading)) excerpt.add(lines);
  }
  if (paged || routine.size === 0) {
    excerpt.oddRows = oddAmongRows(index);
    const tokens = condense && !troubled ? ODD_TOKENS.amongRows : ODD_TOKENS.troubled;
    showOdd(excerpt.oddRows, excerpt, { tokens: excerpt.tokens + tokens, above: (row) => recordOpening(row, index) });
  }
  if (condense && !failed)
    showOdd(unshownForms(reading, excerpt, paged), excerpt, { tokens: excerpt.tokens + ODD_TOKENS.troubled });
  if (!paged && isLog && (troubled || (condense && !warns)))
    surroundings.fillTo(FAILURE.tokens, exactRepeats(groups, index));
  add(testOpeners(reading, ({ line }) => excerpt.has(line)));
  excerpt.left += room - budget;
  showPage([...reading.listings], excerpt);
  if (paged) showFirstPage(reading, excerpt);
  return excerpt;
}

/** A job that reports its progress and then prints its result. */
function hasDataBesideRoutine({ index, routine }: Reading): boolean {
  if (routine.size === 0) return false;
  const rest = index.entries.filter(({ text, form }) => text && !(form && routine.has(form)));
  const data = rest.filter(mayBeData);
  const lines = new Set(data.map(({ line }) => line));
  const together = data.filter(({ line }) => lines.has(line - 1) || lines.has(line - 2));
  return together.length >= Math.max(RESULT.lines, rest.length * RESULT.share);
}

function showAdded(reading: Reading, excerpt: Excerpt, added: Entry[]): void {
  if (added.length <= FRESH.lines) for (const { line } of added) excerpt.add([...headingsOver(line, reading), line]);
}

/** A rerun's few new errors come with all of their report, whatever it costs the old ones. */
function showFresh(reading: Reading, excerpt: Excerpt, ranking: Ranking): void {
  const { errors, warnings, index } = reading;
  const reported = errors.filter(({ line, logged }) => !logged && !reading.copies.has(line));
  for (const error of freshAmong(reported, ranking).slice(0, FRESH.errors)) {
    const report = reportOf(errors.indexOf(error), reading).flatMap((line) => index.at(line) ?? []);
    const frames = runtimeFrames(report);
    const lines = report.filter(
      ({ line, form }) => !frames.has(line) && !index.isInLibrary(line) && !(form && reading.routine.has(form)),
    );
    excerpt.add(
      lines.map(({ line }) => line),
      LINE_BYTES.explaining,
    );
  }
  for (const { line } of freshAmong(warnings, ranking).slice(0, FRESH.warnings))
    excerpt.add(span(line, placeBelow(line, index)), LINE_BYTES.explaining);
}

/** With it shown, the mark below can say that the rest is as above. */
function headingOfCopies({ index, copies }: Reading): Entry[] {
  const [first = 0] = copies;
  const heading = index.entries.findLast(({ line, text }) => line < first && text !== "");
  if (!heading?.text.endsWith(":")) return [];
  const above = index.at(heading.line - 1);
  return above?.text === "" ? [above, heading] : [heading];
}

/** A flood of errors from one source, of one message in many files, or of one cause in many tests, must not crowd out the one that differs. */
function varied(groups: Alike[], index: LineIndex): Alike[] {
  const inTurnBy = (some: Alike[], keyOf: (text: string, error: Trouble) => string) => {
    const byKey = new Map<string, Alike[]>();
    for (const group of some)
      for (const error of group.shown.slice(0, 1)) addTo(byKey, keyOf(index.head(error.line), error), group);
    return inTurn([...byKey.values()]);
  };
  return inTurnBy(
    inTurnBy(groups, leadOf),
    (text, error) => withoutAnyNumbers(explanationOf(error, index).words) || bareMessage(text),
  );
}

/** The lines of each frequent form that nothing stands for yet. Among data, only a log's entries count, and its first come anyway. */
function unshownForms({ index, routine, warnings }: Reading, excerpt: Excerpt, paged: boolean): Entry[][] {
  const isOfWarning = ({ line }: Entry) => {
    const warning = warnings.findLast((each) => each.line < line);
    return warning !== undefined && warningLines(warning.line, index).includes(line);
  };
  const groups = new Map<Form, Entry[]>();
  for (const entry of index.entries) {
    const { form } = entry;
    if (form && form.count > MOST_SPELT_OUT && !routine.has(form) && (form.stamped || !paged))
      addTo(groups, form, entry);
  }
  return [...groups.values()].filter(
    (lines) =>
      !lines.some(({ line }) => excerpt.has(line)) && ![...lines.slice(0, 1), ...lines.slice(-1)].every(isOfWarning),
  );
}

function showFirstPage({ index, routine, totals }: Reading, excerpt: Excerpt): void {
  const size = index.entries.reduce((sum, { length }) => sum + length + 1, 0);
  const lines = index.last - index.first + 1;
  const ranTests = routine.size > 0 && totals.some(({ text }) => countsTests(text));
  const sampled = ranTests || (size * lines) / index.entries.length > SAMPLE.above;
  if (sampled) for (const line of lastLines(index)) excerpt.add([line]);
  const floor = sampled ? Math.max(0, excerpt.left - SAMPLE.bytes) : 0;
  showPage(
    index.entries.filter(({ form }) => !(form && routine.has(form))),
    excerpt,
    floor,
  );
}

/** In order, until only `floor` bytes are left. */
function showPage(entries: Entry[], excerpt: Excerpt, floor = 0): void {
  for (const entry of entries) {
    const left = excerpt.left - floor - GAP.bytes - Buffer.byteLength(entry.label);
    const fits = sizeOf(entry.text) <= left && entry.text.length === entry.length;
    if (fits) excerpt.add([entry.line], left);
    else if (left > WORTH_CUTTING_BYTES) excerpt.add([entry.line], left - CUT_MARK_BYTES);
    if (!fits) return;
  }
}
