// What an error says apart from where it is, so that the same one is known in another file or test.

import { isVerdict } from "./classify.ts";
import { namingLine, UNDERLINE } from "./context.ts";
import { span } from "./excerpt.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

const COMPARED_CHARS = 300;
/** How long a test took, and when a line was logged. */
const TIME = / \([\d.]+ ?m?s\)$|\d\d:\d\d:\d\d[.,\d]*/g;
/** A place in a file, or make's rule and its target. Any other path is what the message is about. */
const WHERE = /\[[^\]\s]+:\d+: [^\]]+\]|(?<![\w./@+-])[\w./@+-]+\.[a-z]\w*([:(,]\d+)+/g;
const CAUSE_LINES = 20;
const TRACEBACK_LINES = 100;
const FRAME_OR_SOURCE = /^(at |(> *)?\d* *\|)/;

export const comparedText = (line: number, index: LineIndex) =>
  index.head(line).slice(0, COMPARED_CHARS).replace(TIME, "");

/** A failed test's cause, a traceback's exception, or a compiler's message. Empty for any other error. */
export function gistOf(trouble: Trouble, index: LineIndex): string {
  if (isVerdict(index.head(trouble.line))) return causeOf(trouble, index);
  const naming = namingLine(trouble, index);
  return naming > trouble.line ? comparedText(naming, index) : withoutPlace(trouble, index);
}

/** A compiler's error and its notes, without where they are and the source that they quote. */
function withoutPlace({ line, last }: Trouble, index: LineIndex): string {
  const textOf = (n: number) => comparedText(n, index);
  if (textOf(line).search(WHERE) < 0) return "";
  const isSource = (n: number) =>
    FRAME_OR_SOURCE.test(textOf(n).trim()) || [n, n + 1].some((at) => UNDERLINE.test(textOf(at)));
  const notes = span(line + 1, Math.min(last, line + CAUSE_LINES)).filter((n) => textOf(n) !== "" && !isSource(n));
  return [line, ...notes].map((n) => textOf(n).replace(WHERE, "")).join("\n");
}

/** What a failed test says above its stack or its source. Empty for any other error. */
export function causeOf({ line, last }: Trouble, index: LineIndex): string {
  if (!isVerdict(index.head(line))) return "";
  // Under unittest's heading and its rule, the traceback is an error of its own.
  const naming = namingLine({ line: line + 2, last: line + TRACEBACK_LINES }, index);
  if (naming > line + 2) return `\n${index.head(naming)}`;
  const under = span(line + 1, Math.min(last, line + CAUSE_LINES));
  const texts = under.map((n) => index.head(n).trim()).filter(Boolean);
  const end = texts.findIndex((text) => FRAME_OR_SOURCE.test(text));
  return (end < 0 ? texts : texts.slice(0, end)).join("\n");
}
