// Decides what to type next, and how, for whoever is reading now. That is one line, unless more cannot go astray.

import { CallError } from "../protocol/errors.ts";
import { isExtended } from "./keys.ts";
import { handsOver, kindOfProgram, kindOfPrompt, leaves, whatOpens } from "./programs.ts";
import { firstStatement } from "./python.ts";
import { literal, pasted, refuseKeysIn, withinLineLimit } from "./spelling.ts";
import { isPlainLine, plainly, type Stroke } from "./strokes.ts";
import {
  enterOf,
  isLineEditor,
  isOnlyReader,
  isPromptless,
  isShell,
  pastAfter,
  queuesLines,
  type Target,
  takesAllText,
  takesCommands,
} from "./target.ts";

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
}

/** Without a pause there, a program reads Escape and the next key as one Alt key. */
const AFTER_LONE_ESCAPE = /(?<=\x1b)(?!\[[\d;<]*[A-Za-z~]|O[A-DFHP-S])/;
/** After this much text for one command, it is seen again whether that still reads. */
const BLOCK_CHARS = 8192;
/** More lines than this, for a program that shows no prompt, are data and no dialogue. */
const MOST_ANSWERS = 100;

/** Chat-style programs take an Enter that comes hard on the heels of text for part of a paste. */
export function holdsEnter(target: Target): boolean {
  return !target.mode?.canonical && !isLineEditor(target) && !takesAllText(target);
}

/** `strokes` are split by line. `ahead`: their turn cannot be seen, so they go together. Throws what it cannot deliver. */
export function planStep(strokes: Stroke[], from: number, target: Target, ahead = false): Step {
  const { mode, modes, past } = target;
  const first = strokes[from];
  const isLine = (stroke: Stroke | undefined): stroke is string => typeof stroke === "string" && stroke.endsWith("\r");
  /** The lines from here on while they `fit`, and no further than one that `ends` them. */
  const take = (fits: (line: Stroke | undefined, n: number) => boolean, ends: (line: string) => boolean) => {
    let to = from;
    while (fits(strokes[to], to)) if (ends(strokes[to++] as string)) break;
    return strokes.slice(from, to) as string[];
  };
  const never = () => false;

  if (target.continues && past.heredoc !== undefined && isLine(first)) {
    refuseKeysIn(first, true);
    // Nothing runs before the end mark, which is a step of its own, as is a call's last line.
    const inBody = (line: Stroke | undefined, n: number) =>
      isPlainLine(line) && line.trim() !== past.heredoc && n < strokes.length - 1;
    const body = take(inBody, () => !modes.paste || mode?.canonical === true);
    if (body.length > 1) return { ...paste(body, from, target), into: "heredoc" };
    if (body.length > 0) return { ...typed(strokes, from, from + 1, target), into: "heredoc" };
  } else if (takesAllText(target) && isLine(first)) {
    let chars = 0;
    const lines = take(isLine, (line) => {
      chars += line.length;
      return chars >= BLOCK_CHARS;
    });
    if (isSeveral(strokes)) for (const line of lines) refuseKeysIn(line, false);
    return { ...typed(strokes, from, from + lines.length, target), into: "command" };
  } else if (ahead || queuesLines(target) || (isOnlyReader(target) && !mayBeDialogue(strokes, target))) {
    const lines = take(isPlainLine, never);
    if (lines.length > 1) return typed(strokes, from, from + lines.length, target);
  } else if (takesPaste(target)) {
    const all = take(isPlainLine, kindOfPrompt(target.prompt) === "chat" || modes.alternate ? never : handsOver);
    const isPython = kindOfPrompt(target.prompt) === "python" && target.prompt.startsWith(">") && past.line === "";
    const { count, unclosed } =
      isPython && all.length > 1 ? firstStatement(all) : { count: all.length, unclosed: false };
    const lines = all.slice(0, count);
    if (unclosed) lines.push(`${lines.pop()}\r`);
    const several = lines.filter((line) => line !== "\r").length > 1;
    if (several || unclosed || (lines[0]?.includes("\t") && isText(strokes, from))) return paste(lines, from, target);
  } else if (modes.alternate && !isShell(target)) {
    const lines = take((line) => typeof line === "string", leaves);
    if (lines.length > 1) return typed(strokes, from, from + lines.length, target);
  }
  let to = from + 1;
  // Enters that are pressed in a row are not meant for different programs.
  const endsCommand = (n: number) =>
    typeof strokes[n] === "string" && typeof strokes[n - 1] === "string"
      ? true
      : plainly(strokes[n - 1] ?? "").endsWith("\r") && plainly(strokes[n] ?? "") !== "\r";
  while (to < strokes.length && !endsCommand(to)) to++;
  return typed(strokes, from, to, target);
}

/** Throws if a later line would be refused by its reader, as far as that can be told now. */
export function refuseEarly(strokes: Stroke[], from: number, first: Target): void {
  for (let at = from, target = first; at < strokes.length; ) {
    const { next, text } = planStep(strokes, at, target);
    const past = pastAfter(target.past, text, target);
    const opens = isShell(target) ? whatOpens(past.command ?? "") : undefined;
    if (opens === "session" || leaves(text) || typeof strokes[next] !== "string") return;
    target = { ...target, past, continues: past.heredoc !== undefined };
    if (opens === "text") {
      const mode = target.relayed ? target.mode : { canonical: true, echo: true, signals: true };
      target = { ...target, mode, modes: { ...target.modes, paste: false }, prompt: "", marked: undefined };
    }
    at = next;
  }
}

function paste(lines: string[], from: number, target: Target): Step {
  const text = lines.join("");
  const enter = text.endsWith("\r") ? "\r" : "";
  const body = withinLineLimit(pasted(text.slice(0, text.length - enter.length), target), 0, target);
  const chunks = holdsEnter(target) ? [body, enter].filter(Boolean) : [body + enter];
  return { next: from + lines.length, text, chunks, submits: enter.length, pasted: true };
}

function typed(strokes: Stroke[], from: number, next: number, target: Target): Step {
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
    const spelt = isText(strokes, from + n) ? literal(body, target) : body;
    text += withinLineLimit(spelt, n === 0 ? target.past.lineBytes : 0, target) + stroke.slice(body.length);
    if (typeof mine[n + 1] === "string") continue;
    // Only the last line of a text is what a chat-style program is to submit.
    const holds = holdsEnter(target) && !(isPromptless(target) && typeof strokes[next] === "string");
    const enter = text.endsWith("\r") && (holds || text.endsWith("\x1b\r")) && !target.mode?.canonical ? "\r" : "";
    const keys = text.slice(0, text.length - enter.length);
    for (const chunk of [...(target.modes.alternate ? keys.split(AFTER_LONE_ESCAPE) : [keys]), enter])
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

/** Every character of it is text. A tab that ends what is typed asks for completion, and a lone `~.` is meant for ssh. */
function isText(strokes: Stroke[], n: number): boolean {
  const line = strokes[n];
  if (!isPlainLine(line)) return false;
  return (line.endsWith("\r") && isSeveral(strokes)) || !/\t\r?$|^~.\r?$/.test(line);
}

function isSeveral(strokes: Stroke[]): boolean {
  return strokes.some((stroke, n) => typeof stroke === "string" && typeof strokes[n + 1] === "string");
}

function mayBeDialogue(strokes: Stroke[], { reading, mode }: Target): boolean {
  return reading && mode?.canonical === true && strokes.length <= MOST_ANSWERS;
}

/** An editor that is given several lines as one paste neither indents nor completes them. */
function takesPaste(target: Target): boolean {
  const { mode, modes, argv, prompt } = target;
  if (!modes.paste || mode?.canonical || isShell(target)) return false;
  // Elsewhere on the alternate screen, text may be commands to a modal editor.
  if (modes.alternate) return kindOfProgram(argv[0]) === "modeless editor" || kindOfPrompt(prompt) === "chat";
  return !takesCommands(target) && (!target.past.inPython || kindOfPrompt(prompt) === "python");
}
