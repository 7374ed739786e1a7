// Whether a watcher's latest run has made its earlier ones worthless. It may have run other files only, and then has not.

import type { Run } from "../protocol/results.ts";
import { countsTests } from "./forms/passing.ts";
import { withoutNumbers, wordsOf } from "./forms/words.ts";

/** More than the runs between two looks print, and little enough to search at once. */
const MOST_CHARS = 500_000;
const FILE = /[\w.-]{1,100}\.[a-z]\w{0,4}\b/g;
const OF_TESTS = /(^|[._-])(tests?|spec)[._-]|[a-z]Tests?\./;
const LIBRARY_FRAME = /node_modules|site-packages|\bnode:/;
/** To an agent, jest names no file that passes. */
const RAN_ALL = /^Ran all test suites( related to changed files)?\.$/;
/** Two runs of one watcher end in the same so many words. */
const CLOSING_WORDS = 3;

export function supersedes(latest: Run[], earlier: Run[]): boolean {
  const [now, then] = [linesIn(latest), linesIn(earlier)];
  // A program that passes on the output of several puts a label before each line, and another's may be among these.
  const isShared = now.slice(0, 2).every((line) => labelOf(line) === labelOf(now.at(-1)));
  if (isShared || closingOf(now) !== closingOf(then)) return false;
  return (
    now.some((line) => RAN_ALL.test(line)) || (opensAlike(now, then) && isAsLarge(now, then)) || coversTests(now, then)
  );
}

/** Each run begins by naming the same file, as vitest's `RERUN cart.js` does. */
function opensAlike([opening = ""]: string[], then: string[]): boolean {
  const openings = then.filter((line, n) => n === 0 || labelOf(line) === labelOf(opening));
  const withoutCounts = (line: string) => line.replace(/(?<= x?)\d+\b/g, "0");
  return opening.search(FILE) >= 0 && openings.every((line) => withoutCounts(line) === withoutCounts(opening));
}

/** Two edits at once set off one run, which names only one of them. */
function isAsLarge(now: string[], then: string[]): boolean {
  const sizesIn = (lines: string[]) => lines.filter(countsTests).flatMap((line) => /\(\d+\)$/.exec(line) ?? []);
  const sizes = sizesIn(now);
  return sizesIn(then).every((size) => sizes.includes(size));
}

function coversTests(now: string[], then: string[]): boolean {
  const [files, runAgain] = [testFilesIn(then), testFilesIn(now)];
  return files.size > 0 && [...files].every((file) => runAgain.has(file));
}

function linesIn(runs: Run[]): string[] {
  let chars = 0;
  for (const { text } of runs) {
    chars += text.length;
    if (chars > MOST_CHARS) return [];
  }
  return runs.flatMap(({ text }) => text.split("\n").filter((line) => line.trim()));
}

function testFilesIn(lines: string[]): Set<string> {
  const files = lines.flatMap((line) => (LIBRARY_FRAME.test(line) ? [] : (line.match(FILE) ?? [])));
  return new Set(files.filter((file) => OF_TESTS.test(file)));
}

const labelOf = (line = "") => line.trim().split(" ", 1)[0];
const closingOf = (lines: string[]) =>
  withoutNumbers(
    wordsOf(lines.at(-1) ?? "")
      .slice(-CLOSING_WORDS)
      .join(" "),
  );
