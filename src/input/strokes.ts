// What a call types, as a list of texts and keys.

import type { InputPart } from "../protocol/requests.ts";
import { encodeKey, type Key, parseKeys } from "./keys.ts";

/** Text with `\r` for Enter, or a key whose bytes depend on the modes when it is sent. */
export type Stroke = string | Key;

export const PASTE = { start: "\x1b[200~", end: "\x1b[201~" };

const PLAIN_MODES = { applicationCursor: false, applicationKeypad: false };

/** Parses every key before anything is sent, and lets a plain Enter join the text in front of it. */
export function strokesOf(parts: InputPart[]): Stroke[] {
  const strokes: Stroke[] = [];
  for (const stroke of parts.flatMap((part): Stroke[] =>
    "text" in part ? [part.text.replace(/\r?\n/g, "\r")] : parseKeys(part.keys),
  )) {
    const last = strokes.at(-1);
    const joins = typeof stroke === "string" || (stroke.name === "\r" && plainly(stroke) === "\r");
    if (typeof last === "string" && !last.endsWith("\r") && joins) strokes[strokes.length - 1] = last + plainly(stroke);
    else if (stroke !== "") strokes.push(stroke);
  }
  return strokes;
}

/** After Enter, after a C-c, C-d or C-z that begins a line, and before text that follows a signal or the keys which close nano or vim. */
const LINE_END = /(?<=\r|\r[\x03\x04\x1a])|(?<=[\x03\x18\x1a\x1c]|\x1bZ[ZQ])(?=[^\x00-\x1f])/;

/** Splits texts where another program may take over. A paste that the caller has bracketed stays whole. */
export function byLine(strokes: Stroke[]): Stroke[] {
  return strokes.flatMap((stroke): Stroke[] => {
    if (typeof stroke !== "string") return [stroke];
    const lines: string[] = [];
    let pasting = false;
    for (const line of stroke.split(LINE_END)) {
      lines.push(pasting ? lines.pop() + line : line);
      const [start, end] = [line.lastIndexOf(PASTE.start), line.lastIndexOf(PASTE.end)];
      if (start !== end) pasting = start > end;
    }
    return lines;
  });
}

/** A control character other than Tab and Enter. */
export const KEY = /[\x00-\x08\x0a-\x0c\x0e-\x1f\x7f]/;

/** A line of text with no key in it but Tab and Enter. */
export function isPlainLine(stroke: Stroke | undefined): stroke is string {
  return typeof stroke === "string" && !KEY.test(stroke);
}

/** The plain lines that stand in a row from `from` on. */
export function plainLines(strokes: Stroke[], from = 0): string[] {
  const end = strokes.findIndex((stroke, n) => n >= from && !isPlainLine(stroke));
  return strokes.slice(from, end < 0 ? undefined : end) as string[];
}

/** C-c, C-z or C-\, which act at once, whether or not anybody reads. */
export function isSignal(stroke: Stroke | undefined): boolean {
  return /^[\x03\x1a\x1c]/.test(plainly(stroke ?? ""));
}

export function endsInSignal(text = ""): boolean {
  return isSignal(text.slice(-1));
}

export function plainly(stroke: Stroke): string {
  return typeof stroke === "string" ? stroke : encodeKey(stroke, PLAIN_MODES);
}

/** Text or a paste, as opposed to a key such as an arrow. */
export function isText(last: string): boolean {
  return last.endsWith(PASTE.end) || (/[^\x00-\x1f\x7f]$/.test(last) && !/\x1b([[O][\d;]*)?.$/.test(last));
}

/** How many lines `strokes`, which are split by line, have text for. */
export function linesIn(strokes: Stroke[]): number {
  return strokes.filter((stroke) => typeof stroke === "string" && /[^\x00-\x1f]|\r/.test(stroke)).length;
}

export function countLines(count: number): string {
  return count === 1 ? "1 line" : `${count} lines`;
}

export function isWholeLine(stroke: Stroke | undefined): stroke is string {
  return isPlainLine(stroke) && stroke.endsWith("\r");
}
