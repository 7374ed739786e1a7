// What a call types, as a list of texts and keys.

import type { InputPart } from "../protocol/requests.ts";
import { encodeKey, type Key, parseKeys } from "./keys.ts";

/** Text with `\r` for Enter, or a key whose bytes depend on the modes when it is sent. */
export type Stroke = string | Key;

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

/** Splits after each Enter, except between Enters, which are not meant for different programs. */
export function commandsOf(strokes: Stroke[]): Stroke[][] {
  const commands: Stroke[][] = [];
  for (const [n, stroke] of strokes.entries()) {
    if (n === 0 || (plainly(strokes[n - 1] ?? "").endsWith("\r") && plainly(stroke) !== "\r")) commands.push([]);
    commands.at(-1)?.push(stroke);
  }
  return commands;
}

export function plainly(stroke: Stroke): string {
  return typeof stroke === "string" ? stroke : encodeKey(stroke, PLAIN_MODES);
}

/** Text or a paste, as opposed to a key such as an arrow. */
export function isText(last: string): boolean {
  return last.endsWith("\x1b[201~") || (/[^\x00-\x1f\x7f]$/.test(last) && !/\x1b([[O][\d;]*)?.$/.test(last));
}
