// Decides what to type next, and how, for whoever is reading now. That is one line, unless more cannot go astray.

import { firstBlock } from "./block.ts";
import { whatOpens } from "./command-line.ts";
import { handsOver, leaves, mayCommandEditor } from "./hand-over.ts";
import { isDialog, kindOfProgram, kindOfPrompt, PROGRAMS } from "./programs.ts";
import { blockByLines, firstStatement, type Statement } from "./python.ts";
import { refuseKeysIn } from "./spelling.ts";
import { asKeys, asPaste, isLiteral, isSeveral, type Step } from "./step.ts";
import { endsInSignal, isPlainLine, isSignal, plainLines, plainly, type Stroke } from "./strokes.ts";
import {
  asksQuestion,
  isLineEditor,
  isOnlyReader,
  isShell,
  pastAfter,
  queuesLines,
  type Target,
  takesAllText,
  takesCommands,
} from "./target.ts";

/** After this much text for one command, it is seen again whether that still reads. */
const BLOCK_CHARS = 8192;
/** More lines than this, for a program that shows no prompt, are data and no dialogue. */
const MOST_ANSWERS = 100;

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
    if (body.length > 1) return { ...asPaste(body, from, target), into: "heredoc" };
    if (body.length > 0) return { ...asKeys(strokes, from, from + 1, target), into: "heredoc" };
  } else if (takesAllText(target) && isLine(first)) {
    let chars = 0;
    const lines = take(isLine, (line) => {
      chars += line.length;
      return chars >= BLOCK_CHARS;
    });
    if (isSeveral(strokes)) for (const line of lines) refuseKeysIn(line, false);
    return { ...asKeys(strokes, from, from + lines.length, target), into: "command" };
  } else if (ahead || queuesLines(target) || (isOnlyReader(target) && !mayBeDialogue(strokes, target))) {
    const lines = take(isPlainLine, never);
    if (lines.length > 1) return asKeys(strokes, from, from + lines.length, target);
  } else if (target.modes.paste && asksQuestion(target)) {
    return asKeys(strokes, from, endOfCommand(strokes, from, target), target);
  } else if (takesPaste(target)) {
    const all = take(isPlainLine, kindOfPrompt(target.prompt) === "chat" || modes.alternate ? never : handsOver);
    const { count, unclosed } = firstPiece(all, target);
    const lines = all.slice(0, count);
    if (unclosed) lines.push(`${lines.pop()}\r`);
    const several = lines.filter((line) => line !== "\r").length > 1;
    if (several || unclosed || (lines[0]?.includes("\t") && isLiteral(strokes, from)))
      return asPaste(lines, from, target);
  } else if (modes.alternate && !isShell(target) && takesText(strokes, target)) {
    // An agent's input box takes all its text at once.
    const isEditor = modes.applicationCursor || kindOfProgram(target.argv[0]) === "editor";
    const isCommand = (line: string) => !line.endsWith("\r") || mayCommandEditor(line, strokes.length > MOST_ANSWERS);
    const ends = (line: string) => leaves(line) || (isEditor && isCommand(line));
    const lines = take((line) => typeof line === "string", ends);
    if (lines.length > 1) return asKeys(strokes, from, from + lines.length, target);
  }
  return asKeys(strokes, from, endOfCommand(strokes, from, target), target);
}

/**
 * The block of Python that `strokes[from]` has begun, so spelt that it means at an old prompt what it does in a file.
 * `first` got that line. Other programs have its prompt too, but not the one that follows.
 */
export function respeltBlock(strokes: Stroke[], from: number, first: Target, { prompt, modes }: Target) {
  const isBegun = PROGRAMS.pythonStatement.prompt.test(first.prompt) && PROGRAMS.pythonContinues.prompt.test(prompt);
  if (!isBegun || modes.paste || first.past.line !== "") return undefined;
  return blockByLines(plainLines(strokes, from));
}

function endOfCommand(strokes: Stroke[], from: number, { modes }: Target): number {
  let to = from + 1;
  // Enters or signals that are pressed in a row are not meant for different programs. On a full screen, C-c is just a key.
  const endsCommand = (n: number) =>
    (typeof strokes[n] === "string" && typeof strokes[n - 1] === "string") ||
    (plainly(strokes[n - 1] ?? "").endsWith("\r") && plainly(strokes[n] ?? "") !== "\r") ||
    (!modes.alternate && endsInSignal(plainly(strokes[n - 1] ?? "")) && !isSignal(strokes[n]));
  while (to < strokes.length && !endsCommand(to)) to++;
  return to;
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

function mayBeDialogue(strokes: Stroke[], { reading, mode }: Target): boolean {
  return reading && mode?.canonical === true && strokes.length <= MOST_ANSWERS;
}

/** A full-screen program that stays whatever the lines say. Any other may be one dialog of several. */
function takesText(strokes: Stroke[], { argv, modes }: Target): boolean {
  const kind = kindOfProgram(argv[0]);
  return strokes.length > MOST_ANSWERS || kind === "editor" || (modes.paste && !isDialog(kind));
}

/** How much of `lines` is one input. A chat or an editor takes all; a REPL would show only the last statement's value. */
function firstPiece(lines: string[], target: Target): Statement {
  const { prompt, past, modes, drawn, relayed } = target;
  const all = { count: lines.length, unclosed: false };
  if (lines.length < 2 || past.line !== "" || modes.alternate) return all;
  if (PROGRAMS.pythonStatement.prompt.test(prompt)) return firstStatement(lines);
  const kind = kindOfPrompt(prompt);
  // The prompt of a block that has begun.
  if (kind === "python" || kind === "repl" || lines.length > MOST_ANSWERS) return all;
  const isRepl = isLineEditor(target) || (!relayed && whatOpens(past.command ?? "") === "session");
  return isRepl || (kind !== "chat" && !drawn) ? { ...all, count: firstBlock(lines) } : all;
}

/** An editor that is given several lines as one paste neither indents nor completes them. */
function takesPaste(target: Target): boolean {
  const { mode, modes, argv, prompt } = target;
  if (!modes.paste || mode?.canonical || isShell(target)) return false;
  const kind = kindOfProgram(argv[0]);
  if (kind === "editor" || isDialog(kind)) return false;
  // Elsewhere on the alternate screen, text may be commands to a modal editor. Those set the cursor keys' mode; agents do not.
  if (modes.alternate)
    return kind === "modeless editor" || (kindOfPrompt(prompt) === "chat" && !modes.applicationCursor);
  return !takesCommands(target) && (!target.past.inPython || kindOfPrompt(prompt) === "python");
}
