// Turns the lines and keys that go together into the pieces that are written: one paste, or keystrokes.

import { CallError } from "../protocol/errors.ts";
import { isExtended } from "./keys.ts";
import { kindOfProgram, PROGRAMS } from "./programs.ts";
import { literal, pasted, withinLineLimit } from "./spelling.ts";
import { isPlainLine, plainly, type Stroke } from "./strokes.ts";
import { asksQuestion, enterOf, isLineEditor, isPromptless, type Target, takesAllText } from "./target.ts";

export interface Step {
  /** The index of the first stroke that is left. */
  next: number;
  /** What it types, as the caller wrote it. */
  text: string;
  /** Written one by one, each after the last was read. */
  chunks: Stroke[];
  /** How many Enters in it end a command. */
  submits: number;
  pasted: boolean;
  /** Its lines are data: of a here-document, or for a command that takes all text. */
  into?: "heredoc" | "command";
  /** Its last chunk is an Enter that would answer the next question, if the key before it ends this one. */
  spareEnter?: boolean;
}

/** What follows Escape in an arrow, a function key or a mouse report. */
const REST_OF_KEY = String.raw`\[[\d;<]*[A-Za-z~]|O[A-DFHP-S]`;
/** Without a pause there, a program reads Escape and the next key as one Alt key. */
export const AFTER_LONE_ESCAPE = new RegExp(`(?<=\x1b)(?!${REST_OF_KEY})`);
const ONE_KEY = new RegExp(`\x1b(${REST_OF_KEY})|.`, "gsu");
/** A signal throws away the text before it that has not been read. */
const BEFORE_SIGNAL = /(?<=[^\x00-\x1f])(?=[\x03\x1a\x1c])/;

/** Chat-style programs take an Enter that comes hard on the heels of text for part of a paste. */
export function holdsEnter(target: Target): boolean {
  return !target.mode?.canonical && !isLineEditor(target) && !takesAllText(target);
}

export const keyBeforeEnter = (text: string) => /^(\P{Cc})[\r\n]$/u.exec(text)?.[1];

/** `y⏎` at a question that may take the key alone has its Enter apart, to be sent only if the question is still there. */
export function withSpareEnter(step: Step, target: Target): Step {
  const { mode, modes, drawn } = target;
  const key = step.chunks.every((chunk) => typeof chunk === "string") ? keyBeforeEnter(step.text) : undefined;
  const takesKeys = mode?.canonical === false && !modes.paste && !modes.alternate && !drawn;
  return key && takesKeys && asksQuestion(target)
    ? { ...step, chunks: [key, enterOf(target)], spareEnter: true }
    : step;
}

export function asPaste(lines: string[], from: number, target: Target): Step {
  const text = lines.join("");
  const enter = text.endsWith("\r") ? "\r" : "";
  const body = withinLineLimit(pasted(text.slice(0, text.length - enter.length), target), 0, target);
  const chunks = holdsEnter(target) ? [body, enter].filter(Boolean) : [body + enter];
  return { next: from + lines.length, text, chunks, submits: enter.length, pasted: true };
}

export function asKeys(strokes: Stroke[], from: number, next: number, target: Target): Step {
  const chunks: Stroke[] = [];
  const mine = strokes.slice(from, next);
  let text = "";
  for (const [n, stroke] of mine.entries()) {
    if (typeof stroke !== "string") {
      if (isExtended(stroke) && !target.modes.extendedKeys)
        throw new CallError(
          "this program has not asked for Shift+Enter or Ctrl+Enter; use M-Enter or C-j for a new line",
        );
      // A program that died may have left the mouse on.
      if (stroke.mouse && (target.marked === "ours" || target.mode?.canonical))
        throw new CallError("the program has not turned the mouse on; use keys");
      chunks.push(stroke);
      continue;
    }
    const body = stroke.endsWith("\r") ? stroke.slice(0, -1) : stroke;
    const spelt = isLiteral(strokes, from + n) ? literal(body, target) : body;
    text += withinLineLimit(spelt, n === 0 ? target.past.lineBytes : 0, target) + stroke.slice(body.length);
    if (typeof mine[n + 1] === "string") continue;
    // Only the last line of a text is what a chat-style program is to submit.
    const goesOn = isPromptless(target) && typeof strokes[next] === "string" && !isWatchersKey(text, target);
    const holds = holdsEnter(target) && !goesOn;
    const enter = text.endsWith("\r") && (holds || text.endsWith("\x1b\r")) && !target.mode?.canonical ? "\r" : "";
    const keys = text.slice(0, text.length - enter.length);
    const pieces = target.modes.alternate ? piecesOnFullScreen(keys, target) : [keys];
    for (const chunk of [...pieces.flatMap((piece) => piece.split(BEFORE_SIGNAL)), enter])
      if (chunk) chunks.push(chunk);
    text = "";
  }
  const submits = mine.filter((stroke) =>
    typeof stroke === "string" ? stroke.endsWith("\r") : plainly(stroke) === "\r",
  );
  const fed = (chunk: Stroke) => (plainly(chunk).includes("\r") ? plainly(chunk).replaceAll("\r", "\n") : chunk);
  return {
    next,
    text: mine.map(plainly).join(""),
    chunks: enterOf(target) === "\r" ? chunks : chunks.map(fed),
    submits: submits.length,
    pasted: false,
  };
}

function piecesOnFullScreen(keys: string, { argv }: Target): string[] {
  const isOneByOne = PROGRAMS.dropsTypeAhead.command.test(argv.join(" ")) && kindOfProgram(argv[0]) !== "editor";
  return isOneByOne ? (keys.match(ONE_KEY) ?? []) : keys.split(AFTER_LONE_ESCAPE);
}

/** jest takes a key that comes in one piece with its Enter for none that it knows. */
function isWatchersKey(text: string, { past }: Target): boolean {
  return Boolean(past.atShell || past.keysOnly) && PROGRAMS.watcherKey.typed.test(text);
}

/** Every character of it is text. A tab that ends what is typed asks for completion, and a lone `~.` is meant for ssh. */
export function isLiteral(strokes: Stroke[], n: number): boolean {
  const line = strokes[n];
  if (!isPlainLine(line)) return false;
  return (line.endsWith("\r") && isSeveral(strokes)) || !/\t\r?$|^~.\r?$/.test(line);
}

export function isSeveral(strokes: Stroke[]): boolean {
  return strokes.some((stroke, n) => typeof stroke === "string" && typeof strokes[n + 1] === "string");
}
