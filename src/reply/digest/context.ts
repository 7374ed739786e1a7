// How far the explanation of an error reaches, above and below the line that reports it.
// Known forms are followed by their structure. For the rest: where an error interrupts routine lines, so does its explanation.

import { isError, isFine, isVerdict } from "./classify.ts";
import { span } from "./excerpt.ts";
import { IN_FILE_ABOVE, type LineIndex, leadOf } from "./line-index.ts";

/** Stack frames, source excerpts and notes: these explain an error wherever they stand. */
const EXPLAINS =
  /^\s+at |^\s*(Caused by|Suppressed):|^\s+\.\.\. \d+ (more|common)|^\s+File "|^\s*(> )?(\d+ *)?[|│]( |$)|^\s*(-->|= (note|help)|[~^][~^ ]*$)|(^|: )(note|help):|^E( |$)|^npm (error|ERR!)|^\.\.\.$|^\s*(left|right):|^goroutine \d|^\S+\.py:\d+: \w+$|^(Require stack|stack backtrace):|^\s+#\d+ +0x|^==\d+== |^# {3,}(?!Failed)\S|^╵$/;
const LEADS_UP =
  /^╷$|^In file included from |^\s+from \S+:\d+|: (In (\w+ )*(function|constructor|instantiation)|in function|At top level)|:\s+required from/;
/** A program may go on to print data after a warning, so only lines with a compiler's margin or notes are sure to belong to it. */
export const OF_A_WARNING = /^\s*(?:\d+ *[|~+-](?: |$)|\||--> |= |\.\.\.$)|(?:^|: )(?:help|note): /;
export const CAUSE = /^\s*(Caused by|\[cause\])/;
/** At the margin under an error, as in Bun. */
export const COMPARED = /^(Expected|Received)( \w+)?: /;
export const GOOGLE_TEST_FAILURE = /^(\S+:\d+|unknown file): Failure$/;
/** Reports in any form, and the line that closes them: a sanitizer's and GoogleTest's. */
const ENCLOSED = [
  { opens: /^==\d+==(ERROR|WARNING): \w+Sanitizer/, closes: /^SUMMARY: / },
  { opens: GOOGLE_TEST_FAILURE, closes: /^\[ +FAILED +\] / },
];
export const BEGINS_WITH_PLACE = /^[^\s:]+:\d+:\d+ /;
/** A failed test's name, behind its number in a list or before its place. */
const TEST_HEADING = /^\s*\d+\) \S|^\S.* => \S+:\d+:\d+$/;
export const PYTEST_HEADING = /^_+ [^_ ].* _+$/;
export const PYTEST_ERROR = /^E {2,}/;
const HEADING_REACH = 6;
const ASSERTION = /^\s*(error: )?AssertionError\b.*:/;
const EXCEPTION = /^\s*(error: )?\w*Error\b.*:/;
/** The message of a test's failure can go on over this many lines, in any form, before its stack. */
const MESSAGE_LINES = 40;
/** The marks under quoted source, which may have a gutter. */
export const UNDERLINE = /^[\s|]*[~^][~^ ]*$/;
const CARETS = /^\s*[~^]+$/;
/** Further than any real traceback. */
const REACH = 400;
/** pytest prints the source of each function between a test's heading and its error. */
const PYTEST_REACH = 150;
/** Odd lines count as an interruption if routine ones come within `reach`; `lines` and `chars` of them are taken. */
const ABOVE = { reach: 4, lines: 4, chars: 600 };
const BELOW = { reach: 60, lines: 20, chars: 1000 };

/** `floor`: the lines up to it belong to an earlier error. */
export function explanationStart(index: LineIndex, line: number, floor: number): number {
  const known = line - knownLeadUp(index, line, floor);
  return Math.max(floor + 1, known < line ? known : interruption(index, line, -1, ABOVE));
}

export function explanationEnd(index: LineIndex, line: number, floor: number): number {
  return enclosedEnd(index, line) ?? interruption(index, knownEnd(index, line, floor), 1, BELOW);
}

function enclosedEnd(index: LineIndex, line: number): number | undefined {
  const text = index.head(line);
  const closes = ENCLOSED.find(({ opens }) => opens.test(text))?.closes;
  return closes && span(line, Math.min(line + REACH, index.last)).find((at) => closes.test(index.head(at)));
}

/** A warning's line, and those below that quote its source or add a note. */
export function warningLines(line: number, index: LineIndex): number[] {
  const depth = index.head(line).search(/\S/);
  const belongs = (at: number) =>
    !/^(sure|warning)$/.test(index.at(at)?.wording ?? "") &&
    !index.at(at)?.form?.progress &&
    (index.head(at).search(/\S/) > depth || OF_A_WARNING.test(index.head(at)));
  let last = line;
  while (last < line + BELOW.lines && belongs(last + 1)) last++;
  return span(line, last);
}

/** The line that heads a report with its place and its rule, as Biome's does, or else the report's own. */
export function placeAbove(line: number, index: LineIndex): number {
  const isHeaded = index.head(line - 1) === "" && BEGINS_WITH_PLACE.test(index.head(line - 2));
  return isHeaded && /^\s/.test(index.head(line)) ? line - 2 : line;
}

/** The line that gives a report's place: the next one, or else its own. */
export function placeBelow(line: number, index: LineIndex): number {
  return line + Number(/^\s*--> /.test(index.head(line + 1)));
}

/** A number at the margin may be a menu's, so its report must be indented under it. */
export function isTestHeading(index: LineIndex, line: number): boolean {
  const text = index.head(line);
  return TEST_HEADING.test(text) && (!/^\d+\) /.test(text) || /^\s+\S/.test(index.head(line + 1)));
}

/** unittest's heading, two lines above, is an error of its own. */
export function isUnderRuledHeading({ line }: { line: number }, index: LineIndex): boolean {
  return /^-+$/.test(index.head(line - 1)) && /^(FAIL|ERROR): /.test(index.head(line - 2));
}

/** The further lines of a message that reaches to its stack, without the source that is quoted there. */
export function restOfMessage(index: LineIndex, line: number, floor: number): number[] {
  const isQuoted = (at: number) => CARETS.test(index.head(at)) || CARETS.test(index.head(at + 1));
  return span(line + 1, messageEnd(index, line, floor) - 1).filter((at) => !isQuoted(at));
}

/** How many lines above an error its test's heading stands, or 0. */
function headingAbove(index: LineIndex, line: number, floor: number): number {
  if (isVerdict(index.head(line)) || isTestHeading(index, line)) return 0;
  return span(1, Math.min(HEADING_REACH, line - floor - 1)).find((n) => isTestHeading(index, line - n)) ?? 0;
}

/** A list in an error's own message is numbered too, but has no errors under its items. */
function opensReport(index: LineIndex, line: number): boolean {
  if (!isTestHeading(index, line)) return false;
  const next = span(line + 1, line + HEADING_REACH).find((at) => isTestHeading(index, at) || isError(index.head(at)));
  return next !== undefined && !isTestHeading(index, next) && /^\s/.test(index.head(next));
}

function knownLeadUp(index: LineIndex, line: number, floor: number): number {
  const text = index.head(line);
  const above = (n: number) => index.head(line - n);
  const nearest = (pattern: RegExp, reach: number) => {
    for (let n = 1; n <= Math.min(reach, line - floor - 1); n++) if (pattern.test(above(n))) return n;
    return 0;
  };
  // pytest: the test's heading, or else the failing statement.
  if (PYTEST_ERROR.test(text)) return nearest(PYTEST_HEADING, PYTEST_REACH) || nearest(/^> /, 12);
  // Node: the place, the source line, a caret and a blank line.
  if (above(1) === "" && CARETS.test(above(2))) return 4;
  // Python prints a syntax error's place with no `Traceback` above it.
  if (/^(Syntax|Indentation|Tab)Error/.test(text)) return nearest(/^\s+File "/, 3);
  if (/^test at \S+:\d+/.test(above(1))) return 1;
  if (placeAbove(line, index) < line) return 2;
  const file = index.fileAbove(line);
  if (file !== undefined) return file > floor ? line - file : 0;
  const heading = headingAbove(index, line, floor);
  if (heading > 0) return heading;
  let n = 0;
  while (n < 20 && LEADS_UP.test(above(n + 1))) n++;
  return n;
}

function knownEnd(index: LineIndex, line: number, floor: number): number {
  const text = index.head(line);
  const depth = text.search(/\S/);
  const traceback = /Traceback \(most recent/.test(text);
  // Rust says what went wrong on the line after the place.
  let last = /panicked at .*:$/.test(text) ? line + 1 : messageEnd(index, line, floor);
  for (let at = last + 1; at <= Math.min(line + REACH, last + 2, index.last); at++) {
    const next = index.head(at);
    if (next === "") continue;
    const indented = next.search(/\S/) > depth;
    if (traceback && !indented) return at;
    if (opensReport(index, at) || (IN_FILE_ABOVE.test(next) && IN_FILE_ABOVE.test(text))) break;
    // An excerpt without a gutter shows itself by the marks under it.
    const underlined = at <= line + 3 && CARETS.test(index.head(at + 1));
    const closes = /^\s*[}\]]$/.test(next) && at === last + 1 && last > line;
    const goFrame = /^\t\S+\.go:\d+/.test(index.head(at + 1));
    const requirer = next.startsWith("- ") && /^(- |Require stack:)/.test(index.head(at - 1)) && last > line;
    const nested =
      indented && (traceback || !(isFine(next) || isVerdict(next) || resumesRoutine(index, at, line, floor)));
    if (!(EXPLAINS.test(next) || COMPARED.test(next) || underlined || closes || goFrame || requirer || nested)) break;
    last = at;
  }
  return Math.min(last, index.last);
}

/** After an exception that was only logged, the lines before the next stack may be anybody's. */
function messageEnd(index: LineIndex, line: number, floor: number): number {
  const report = index.head(line);
  if (!ASSERTION.test(report) && !(EXCEPTION.test(report) && headingAbove(index, line, floor) > 0)) return line;
  for (let at = line + 1; at <= line + MESSAGE_LINES; at++) {
    const text = index.head(at);
    if (/^\s+at \S/.test(text)) return at;
    if (isFine(text) || isError(text) || isTestHeading(index, at) || index.at(at)?.form?.progress) break;
  }
  return line;
}

/** Where failures are many, the lines that explain them are common too. Routine went on before the error, or goes on. */
function resumesRoutine(index: LineIndex, at: number, error: number, floor: number): boolean {
  const text = index.head(at);
  if (!index.isCommon(text)) return false;
  const isLike = (line: number) => leadOf(index.head(line)) === leadOf(text);
  return [1, 2, 3].every((n) => isLike(at + n)) || [1, 2, 3].some((n) => error - n > floor && isLike(error - n));
}

/** The farthest odd line in direction `step` that belongs with `from`, which is itself the answer if none does. */
function interruption(index: LineIndex, from: number, step: 1 | -1, limit: typeof ABOVE): number {
  let farthest = from;
  let chars = 0;
  let taking = true;
  for (let n = 1; n <= limit.reach + 1; n++) {
    const at = from + n * step;
    const text = index.head(at);
    if (at < index.first || at > index.last || (text && index.isCommon(text))) return farthest;
    if (index.at(at)?.form?.progress) return farthest;
    if (!taking) continue;
    chars += text.length;
    // The next error or warning has an explanation of its own.
    const other = isFine(text) || index.at(at)?.wording === "sure" || (step > 0 && opensAnother(index, at));
    if (other || n > limit.lines || chars > limit.chars || (step < 0 && !text)) taking = false;
    if (!taking && farthest === from) break;
    if (taking && /[\p{L}\p{N}]/u.test(text)) farthest = at;
  }
  return from;
}

function opensAnother(index: LineIndex, line: number): boolean {
  const text = index.head(line);
  if (isTestHeading(index, line) || (BEGINS_WITH_PLACE.test(text) && index.head(line + 1) === "")) return true;
  return (
    LEADS_UP.test(text) ||
    PYTEST_HEADING.test(text) ||
    /^test at \S+:\d+/.test(text) ||
    /^\s+\d+:\d+\s/.test(index.head(line + 1))
  );
}

/** The line that says what went wrong: the one that ends a Python traceback, else the one that reports it. */
export function namingLine({ line, last }: { line: number; last: number }, index: LineIndex): number {
  const report = index.head(line);
  if (!report.includes("Traceback (most recent")) return line;
  let at = line + 1;
  while (at < last && index.head(at).search(/\S|$/) > report.search(/\S/)) at++;
  return Math.min(at, last);
}
