// Whether a watcher's latest run has made its earlier ones worthless. It may have run other files only, and then has not.

import type { Run } from "../protocol/results.ts";
import { textsOf } from "../protocol/runs.ts";
import { classify, isError, isFine, isVerdict, OF_TESTS } from "./digest/classify.ts";
import { hasChanged, timesIn, withoutTimes } from "./digest/times.ts";
import { countsTests } from "./forms/passing.ts";
import { withoutNumbers, wordsOf } from "./forms/words.ts";

/** More than the runs between two looks print or name, and little enough to compare at once. */
const MOST_CHARS = 500_000;
const MOST_FILES = 1000;
const FILE = /(?<![\w./@[\]-])[\w./@[\]-]{1,300}\.[a-z]\w{0,4}\b/g;
const LIBRARY_FRAME = /node_modules|site-packages|\bnode:/;
/** To an agent, jest names no file that passes. */
const RAN_ALL = /^Ran all test suites\.$/;
const COUNT_OF_ERRORS = /\b(\d+) errors?\b/;
/** An error with a code, as in `a.ts:3:1 - error TS2322: `. */
const FINDING = /^(\S.*[\d)]( -|:) )?error [A-Z]+\d+: /;
/** After an error of syntax or in its options, tsc checks no types. */
const ENDS_CHECK = /error TS(1\d{3}|17\d{3}|5\d{3}):/;
const QUOTED_SOURCE = /^\s|^\d+ /;
const LEADING_CLOCK = /^\[?\d\d?:\d\d:\d\d\S*( [AP]M\]?)?( -)? /;
const OPENS_WATCH = /\bwatch/i;
/** Two runs of one watcher end in the same so many words. */
const CLOSING_WORDS = 3;

export function supersedes(latest: Run[], earlier: Run[]): boolean {
  const [now, then] = [linesIn(latest), linesIn(earlier)];
  if (onlyRepeats(then, now)) return true;
  // A program that passes on the output of several puts a label before each line, and another's may be among these.
  const sourceOf = (line = "") => labelOf(line.replace(LEADING_CLOCK, ""));
  const isShared = now.slice(0, 2).every((line) => sourceOf(line) === sourceOf(now.at(-1)));
  if (isShared || closingOf(now) !== closingOf(then)) return false;
  if (listsAllErrors(now)) return onlyChecks(then, now);
  if (saysMore(then, now)) return false;
  if (now.some((line) => RAN_ALL.test(line))) return true;
  const sizes = sizesIn(now);
  if (sizes.length === 0) return coversTests(now, then);
  // vitest also lists failed files that it has not run again. Two edits at once set off one run, which names only one of them.
  return opensAlike(now, then) && sizesIn(then).every((size) => sizes.includes(size));
}

/** The same run once or more, but for its times, as when one edit writes several files. */
function onlyRepeats(then: string[], now: string[]): boolean {
  const isSame = (line: string, later = "") =>
    withoutTimes(line, false) === withoutTimes(later, false) && !hasChanged(line, timesIn(line).ms, timesIn(later).ms);
  const isWhole = then.length > 0 && then.length % now.length === 0;
  return isWhole && then.every((line, n) => isSame(line, now[n % now.length]));
}

/** A checker's closing line counts the project's errors, and the run lists as many. */
function listsAllErrors(run: string[]): boolean {
  const count = COUNT_OF_ERRORS.exec(run.at(-1) ?? "")?.[1];
  const findings = run.filter((line) => FINDING.test(line));
  return count !== undefined && Number(count) === findings.length && !findings.some((line) => ENDS_CHECK.test(line));
}

/** Apart from the two ends of each run, all is findings and what follows them. */
function onlyChecks(then: string[], now: string[]): boolean {
  const ends = [now[0], now.at(-1)].map((line) => withoutNumbers(line ?? ""));
  const closing = closingOf(now);
  let inReport = false;
  return then.every((line, n) => {
    const isEnd = ends.includes(withoutNumbers(line)) || closingOf([line]) === closing;
    inReport = !isEnd && (inReport || FINDING.test(line));
    const isOtherError = isError(line) && !FINDING.test(line) && !QUOTED_SOURCE.test(line);
    // The first run opens in words of its own.
    return isEnd || (inReport && !isOtherError) || (n === 0 && !classify(line) && OPENS_WATCH.test(line));
  });
}

/** Some line is neither in the latest run nor about a test: the work of a step before the tests, or of a job beside them. */
function saysMore(then: string[], now: string[]): boolean {
  const redone = new Set(now.map(outlineOf));
  let inReport = false;
  return then.some((line, n) => {
    // Runners indent what a test threw or printed, or put it right under the test's name.
    const isOtherError = isError(line) && !isVerdict(line) && !isVerdict(then[n - 1] ?? "");
    const atMargin = /^\S/.test(line);
    const opensReport = isVerdict(line) || (!isOtherError && !isFine(line) && testFilesIn([line]).length > 0);
    const isOfTests = isOtherError
      ? inReport && !atMargin
      : inReport || opensReport || !atMargin || countsTests(line) || isFine(line);
    inReport = (opensReport || inReport) && closingOf([line]) !== closingOf(now);
    return !isOfTests && !redone.has(outlineOf(line));
  });
}

/** Each run begins by naming the same file, as vitest's `RERUN cart.js` does. */
function opensAlike([opening = ""]: string[], then: string[]): boolean {
  const openings = then.filter((line, n) => n === 0 || labelOf(line) === labelOf(opening));
  const withoutCounts = (line: string) => line.replace(/(?<= x?)\d+\b/g, "0");
  return opening.search(FILE) >= 0 && openings.every((line) => withoutCounts(line) === withoutCounts(opening));
}

/** As in `Tests  1 failed | 4 passed (5)`. */
function sizesIn(lines: string[]): string[] {
  return lines.filter(countsTests).flatMap((line) => /\(\d+\)$/.exec(line) ?? []);
}

/** A stack has a file's whole path. */
function coversTests(now: string[], then: string[]): boolean {
  const [files, runAgain] = [testFilesIn(then), testFilesIn(now)];
  const isRunAgain = (file: string) =>
    runAgain.some((other) => other === file || (file.startsWith("/") && file.endsWith(`/${other}`)));
  return files.length > 0 && runAgain.length <= MOST_FILES && files.every(isRunAgain);
}

function linesIn(runs: Run[]): string[] {
  let chars = 0;
  for (const { text } of runs) {
    chars += text.length;
    if (chars > MOST_CHARS) return [];
  }
  return runs.flatMap(textsOf).filter((line) => line.trim());
}

function testFilesIn(lines: string[]): string[] {
  const files = lines.flatMap((line) => (LIBRARY_FRAME.test(line) ? [] : (line.match(FILE) ?? [])));
  return [...new Set(files.filter((file) => OF_TESTS.test(file)).map((file) => file.replace(/^\.\//, "")))];
}

/** A later run may have other values in a line, but not in one that speaks of trouble. */
const outlineOf = (line: string) =>
  withoutNumbers(classify(line) ? line : `${labelOf(line)} ${wordsOf(line).map(() => "_")}`);
const labelOf = (line = "") => line.trim().split(" ", 1)[0];
const closingOf = (lines: string[]) =>
  withoutNumbers(
    wordsOf(lines.at(-1) ?? "")
      .slice(-CLOSING_WORDS)
      .join(" "),
  );
