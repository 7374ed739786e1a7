// The lines that explain no failure, however near to one they stand.

import type { Entry } from "../forms/survey.ts";
import { isFine, isFinelyTimed, isVerdict } from "./classify.ts";
import { UNDERLINE, warningLines } from "./context.ts";
import { LINE_BYTES, span } from "./excerpt.ts";
import { isFlood } from "./findings.ts";
import { runtimeFrames } from "./frames.ts";
import { isCounted } from "./odd.ts";
import type { Reading } from "./reading.ts";
import type { Trouble } from "./trouble.ts";

/** What a program says in its first lines, before it sets to work, is its banner. */
const BANNER_LINES = 16;
/** The source that a compiler quotes. Beside an error, a warning can do without it. */
const GUTTER = /^\s*\d* \|/;
/** Up to so many lines between two findings may be source that they quote or, under a heading with their place, advice. */
const FINDING_LINES = 8;
/** The map of memory under a sanitizer's report, and its legend. */
const SHADOW = { opens: /^Shadow bytes around/, goesOn: /^( {2}|=>|Shadow byte)/ };
/** A form with this many lines, and this share of the log, is noise. */
const FLOOD = { lines: 100, share: 0.1 };

export function fillerIn(reading: Reading): (entry: Entry) => boolean {
  const { index, routine, odd, errors, warnings } = reading;
  const lines = new Set([...runtimeFrames(index.entries), ...copiedLines(reading)]);
  const besideErrors = errors.length > 0 ? warnings : [];
  for (const { line } of besideErrors) {
    for (let n = line + 1; GUTTER.test(index.at(n)?.text ?? ""); n++) lines.add(n);
  }
  // A finding that is shown brings its file's name along.
  for (const { line } of [...warnings, ...errors]) lines.add(index.fileAbove(line) ?? 0);
  const flooding = new Set(reading.warningKinds.filter(isFlood).flatMap(({ all }) => all));
  for (const [n, warning] of warnings.entries()) {
    if (!flooding.has(warning)) continue;
    const { line } = warning;
    const next = warnings[n + 1]?.line ?? Number.POSITIVE_INFINITY;
    const between = next - line <= FINDING_LINES ? span(line + 1, next - 1) : [];
    const isQuoted = (at: number) => [at, at + 1].some((n) => UNDERLINE.test(index.head(n)));
    const isAdvised = index.placeHeading(line) !== undefined && !between.some((at) => index.at(at)?.wording === "sure");
    const own = isAdvised ? between : between.filter(isQuoted);
    for (const each of [...span(index.placeHeading(line) ?? line, line), ...warningLines(line, index), ...own])
      lines.add(each);
  }
  for (const { line } of index.entries.filter(({ text }) => SHADOW.opens.test(text)))
    for (let n = line; SHADOW.goesOn.test(index.at(n)?.text ?? ""); n++) lines.add(n);
  const work = Math.min(...[...routine.values()].map(([first]) => first?.line ?? 0));
  // A test's verdict is not explained by what came before the tests.
  const cause = errors.find(({ line }) => !isVerdict(index.head(line)))?.first ?? Number.POSITIVE_INFINITY;
  const banner = errors.length > 0 && work < index.first + BANNER_LINES && work < cause ? work : 0;
  const counted = new Set(odd.filter(isCounted).map(([first]) => first?.form));
  const flood = Math.max(FLOOD.lines, index.entries.length * FLOOD.share);
  return ({ form, text, line, wording }) =>
    text !== "" &&
    (lines.has(line) ||
      line < banner ||
      (wording === undefined && form !== undefined && (routine.has(form) || counted.has(form) || form.count > flood)) ||
      (wording !== "warning" && isFine(text.slice(0, LINE_BYTES.plain))));
}

/** Many tools report each failed test twice. These are the lines of the second report that are the same as the first's. */
export function* copiedLines({ index, errors }: Pick<Reading, "index" | "errors">): Generator<number> {
  const originals = new Map<string, Trouble>();
  for (const error of errors) {
    const { line, first } = error;
    // Within a suite, the first report is indented.
    const text = index.head(line).trimStart();
    if (!isVerdict(text)) continue;
    const original = originals.get(text) ?? error;
    originals.set(text, original);
    // The last report in a log can seem to go on into what follows it.
    const report = span(line, Math.min(error.last, line + original.last - original.line));
    const same = report.every(
      (n) => index.at(n)?.text.trimStart() === index.at(original.line + n - line)?.text.trimStart(),
    );
    // Node 24 only names a test at first, and explains it here.
    const addsExplanation = hasIndentedLine(line, index) && !hasIndentedLine(original.line, index);
    // It may be from a later run, and then its own line is news.
    if (original !== error && same && !addsExplanation)
      yield* isFinelyTimed(text) ? [...span(first, line - 1), ...report] : report.slice(1);
  }
}

function hasIndentedLine(under: number, index: Reading["index"]): boolean {
  return index.head(under + 1).search(/\S/) > index.head(under).search(/\S/);
}

/** Of those, the ones that are sure to tell of the same run. */
export function secondReports({
  index,
  errors,
  document,
}: Pick<Reading, "index" | "errors" | "document">): Set<number> {
  const timed = errors.filter(({ line }) => !document && isFinelyTimed(index.head(line)));
  return new Set(copiedLines({ index, errors: timed }));
}
