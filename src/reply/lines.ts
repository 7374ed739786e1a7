// The pieces that every form of log text is made of: folded repeats, cut lines and the marks for what is left out.

import type { Line } from "../protocol/runs.ts";

/** A line that stands for `count` identical ones, the first of which is `line`. */
export interface Folded extends Line {
  count: number;
}

/** Text for a reply, and the first and last number of each stretch of log lines that it shows. */
export interface Shown {
  lines: string[];
  ranges: [first: number, last: number][];
}

/** Fewer blank lines than this are cheaper than their count. */
const FOLDED_BLANKS = 6;
/** Room for the longest mark that follows a cut line. */
export const CUT_MARK_BYTES = 70;

/** With its newline. */
export function sizeOf(text: string): number {
  return Buffer.byteLength(text) + 1;
}

/** Folds neighbours with the same text; the lines may come in either direction. */
export function* fold(lines: Iterable<Line & { count?: number }>): Generator<Folded> {
  let run: Folded | undefined;
  for (const { line, text, count = 1 } of lines) {
    if (run?.text === text && (line === run.line + run.count || line + count === run.line)) {
      run.line = Math.min(run.line, line);
      run.count += count;
    } else {
      if (run) yield run;
      run = { line, text, count };
    }
  }
  if (run) yield run;
}

/** The one line that a run's `text` has over and over, as in a flood. */
export function repeatedLine(text: string, count: number): string | undefined {
  const line = text.slice(0, text.indexOf("\n") + 1);
  return count > 1 && text.length === line.length * count && text === line.repeat(count)
    ? line.slice(0, -1)
    : undefined;
}

export function withCount(text: string, count: number): string {
  if (count === 1) return text;
  if (text) return `${text} [x${count}]`;
  return count < FOLDED_BLANKS ? "\n".repeat(count - 1) : `[blank x${count}]`;
}

/** A model pays up to two tokens for each character of such a rule. */
export function withShortRules(text: string): string {
  return text.replace(/([⎯─━═╌┄]|_ )\1{11,}/g, "$1…");
}

/** `kind` says what was left out. */
export function omitted(first: number, last: number, unit = "lines", kind?: string): string {
  return `[${unit} ${first}-${last} omitted${kind ? `: ${kind}` : ""}]`;
}

/** The longest start of `text` that fits in `bytes`, in whole characters. */
export function headOf(text: string, bytes: number): string {
  if (text.length * 3 <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes)));
  return text.slice(0, read);
}

/** An index that is not inside a surrogate pair. */
export function characterAt(text: string, index: number): number {
  return index > 0 && /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}

/** At most `bytes` of a line from index `start`, and where it was cut: `from` and `column` go on from there. */
export function cutLine(
  { line, text, length = text.length }: Line & { length?: number },
  bytes: number,
  start = 0,
): string {
  const head = headOf(text.slice(start), bytes);
  const end = start + head.length;
  return end >= length ? head : `${head}[line ${line} cut at column ${end + 1} of ${length}]`;
}

const PIECE =
  / ?[A-Z]?[a-z]{1,9}| ?[A-Z]{1,4}|\d{1,3}|([!-/:-@[-`{-~─━═⎯])\1{3,63}| ?[!-/:-@[-`{-~]{1,2}[a-z]{0,4}|\s{2,}|\S/g;

/** About what a line and its newline cost a model. */
export function tokensOf(text: string): number {
  return (text.match(PIECE)?.length ?? 0) + 1;
}
