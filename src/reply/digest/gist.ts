// What an error says apart from where it is, so that the same one is known in another file or test.

import { isVerdict, OF_TESTS } from "./classify.ts";
import { COMPARED, namingLine, PYTEST_ERROR, placeAbove, placeBelow, UNDERLINE } from "./context.ts";
import { span } from "./excerpt.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

const COMPARED_CHARS = 300;
/** How long a test took, and when a line was logged. */
const TIME = / \([\d.]+ ?m?s\)$|\d\d:\d\d:\d\d[.,\d]*/g;
/** Columns are padded to fit each file's own findings, their places too. */
const PADDING = /(?<=\S) {2,}|^ +(?=\d+:\d+ )/g;
/** A place in a file at a line's start, or make's rule and its target. Any other path or address is what the message is about. */
const WHERE = /\[[^\]\s]+:\d+: [^\]]+\]|(?<=^\s*(\S+ )?)[\w./@+-]+\.[a-z]\w*([:(,]\d+)+/;
const REPORT_LINES = 100;
/** Its place, its source and the marks under that. */
const FRAME_LINES = 3;
const FRAME_OR_SOURCE = /^(at |(> *)?\d* *\|)/;

export const comparedText = (line: number, index: LineIndex) =>
  index.head(line).slice(0, COMPARED_CHARS).replace(TIME, "").replace(PADDING, "  ");

/** A failed test's cause, a traceback's exception, or a compiler's message. Empty for any other error. */
export function gistOf(trouble: Trouble, index: LineIndex): string {
  if (isVerdict(index.head(trouble.line))) return causeOf(trouble, index);
  const naming = namingLine(trouble, index);
  return naming > trouble.line ? comparedText(naming, index) + frameAbove(naming, index) : withoutPlace(trouble, index);
}

/** A compiler's error and its notes, without where they are and the source that they quote. */
function withoutPlace({ line, last }: Trouble, index: LineIndex): string {
  const textOf = (n: number) => comparedText(n, index);
  if (textOf(line).search(WHERE) < 0 && placeBelow(line, index) === line) return "";
  const isSource = (n: number) =>
    FRAME_OR_SOURCE.test(textOf(n).trim()) || [n, n + 1].some((at) => UNDERLINE.test(textOf(at)));
  const notes = span(line + 1, Math.min(last, line + REPORT_LINES)).filter((n) => textOf(n) !== "" && !isSource(n));
  return [line, ...notes].map((n) => textOf(n).replace(WHERE, "")).join("\n");
}

/** Empty for an error that is no failed test's, or has no explanation. */
export function causeOf(trouble: Trouble, index: LineIndex): string {
  const { words, origin } = explanationOf(trouble, index);
  return words && words + origin;
}

/** What a failed test has found, without its name, which may have a number of its own. Undefined for any other error. */
export function outcomeOf(trouble: Trouble, index: LineIndex): string | undefined {
  const { line, last } = trouble;
  // A linter marks its findings as a runner does its tests, but heads them with their place.
  if (placeAbove(line, index) < line) return undefined;
  if (isVerdict(index.head(line))) return explanationOf(trouble, index).words;
  if (PYTEST_ERROR.test(index.head(line))) return comparedText(line, index);
  const texts = span(line + 1, Math.min(last, line + REPORT_LINES)).map((n) => comparedText(n, index));
  return texts.filter((text) => COMPARED.test(text)).join("\n") || undefined;
}

/** `words`: what a failed test says, without its source and its stack. `origin`: where that was raised, unless in a test. */
export function explanationOf({ line, last }: Trouble, index: LineIndex): { words: string; origin: string } {
  if (!isVerdict(index.head(line))) return { words: "", origin: "" };
  // Under unittest's heading and its rule, the traceback is an error of its own.
  const naming = namingLine({ line: line + 2, last: line + REPORT_LINES }, index);
  if (naming > line + 2) return { words: `\n${comparedText(naming, index)}`, origin: frameAbove(naming, index) };
  const texts = span(line + 1, Math.min(last, line + REPORT_LINES)).map((n) => index.head(n).trim());
  const words = texts.filter((text) => text && !FRAME_OR_SOURCE.test(text)).join("\n");
  return { words, origin: unlessInTest(texts.find((text) => text.startsWith("at "))) };
}

/** The last of a traceback. */
function frameAbove(naming: number, index: LineIndex): string {
  const texts = span(naming - FRAME_LINES, naming - 1).map((n) => index.head(n));
  return unlessInTest(texts.findLast((text) => /^\s+File "/.test(text)));
}

const unlessInTest = (frame = "") => (OF_TESTS.test(frame) ? "" : frame);
