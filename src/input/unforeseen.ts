// Tells a line that was written for the shell from the answer to a question, a menu or an editor that has come up instead.

import { lastCommandOf, looksLikeCommand, readsALine, whatOpens } from "./command-line.ts";
import { kindOfProgram, kindOfPrompt, PROGRAMS } from "./programs.ts";
import { isPlainLine, isWholeLine, plainly, type Stroke } from "./strokes.ts";
import { asksQuestion, isInteractiveShell, isPromptless, isShell, programOf, type Target } from "./target.ts";

/** `[y/N]`, `(yes/no)`, `(y or [n])`, patch's `? [n]`, xargs' `?...`. Keys with no Enter may be for a question that takes one, and what comes after it. */
const YES_OR_NO = {
  question: /[[(]\[?y(es)?\]?( ?\/ ?| or )\[?no?\]?[\])][?:> ]*$|\? \[[yn]\] ?$|\?\.\.\. ?$/i,
  answer: /^\s*(y|n|yes|no)?\s*$|^[yn][^\r]*$/i,
};
/** `[y,n,q,a,?]?`, `(Y/I/N/O) [default=N] ?`, `[y]es, [n]o, [r]ename:`. */
const LETTERS = /[[(]\p{L}([,/|] ?[\p{L}?/])+[\])]( \[[^\]]*\])?[?:> ]*$|([[(]\p{L}[\])]\p{L}+,? .*){2}/u;
/** `Name: `, `Port [80] `, `Erase? `, `? Folder › src`; but neither a debugger's `(dlv) ` nor a progress bar's `0/6 [00:00<?]`. */
const ASKS = /^\s*\? |[:?]\s{0,2}$|([:?]|\p{L}) [[(].*[\])] $/u;
/** A program's own pager, as gdb has: `--Type <RET> for more, q to quit--`, `--More--`, `Press Enter to continue`. */
const PAUSE = /^-- ?more\b|^\W*(press|hit|type) \W?(ret|return|enter|any key)\W? (for more|to continue)\b(?!.*\bor\b)/i;
const ASKS_FOR_COMMAND = /command|cmd|\bscript|\brun\b|exec|shell|\barg/i;
const ASKS_YES_OR_NO = "it asks for yes or no";
const PLAIN_START = /^\S+( -\S+)*$/;
const REPL_SIGN = /[>$#%@❯»] $/;

/**
 * Why `strokes[from]` is not for whoever reads now. Many programs would take `yarn build` for a yes. `last` had the line
 * before. `above`: the question over a drawn wizard's field. `isCommand`: it is known to be one, whatever it looks like.
 */
export function unforeseen(
  strokes: Stroke[],
  from: number,
  reader: Target,
  last: Pick<Target, "prompt">,
  { above = "", isCommand = false } = {},
): string | undefined {
  const line = strokes[from];
  const target = withQuestion(reader);
  const { prompt, drawn, past } = target;
  if (!isPlainLine(line)) return undefined;
  if (!drawn && YES_OR_NO.question.test(prompt) && !YES_OR_NO.answer.test(line)) return ASKS_YES_OR_NO;
  if (past.atShell && !target.modes.paste && goesToStartUpFile(line, target, past.command ?? "")) return STARTS_UP;
  // Without the kernel, a script goes by its shell's name. But that shell would have marked its own prompt.
  if (!isWholeLine(line) || isShell(past.marked ? { ...target, argv: [] } : target)) return undefined;
  if (isSwallowedByPause(line, target)) return PAUSED;
  const wrong = wrongChoice(line, target);
  if (wrong) return wrong;
  const isHidden = target.mode?.canonical && !target.mode.echo;
  if (past.command ? readsALine(past.command) : !isHidden) return undefined;
  if (isUnnamedEditor(target)) {
    const rest = strokes.slice(from);
    return rest.every(staysInEditor) && (isCommand || rest.some(looksLikeCommand))
      ? "an editor would take it as text"
      : undefined;
  }
  // The same prompt again is a console's, unless it wants a password.
  const isNew = prompt !== last.prompt || prompt === "" || isHidden;
  const isTaken = isNew && (isCommand || looksLikeCommand(line)) && asks(target) && !ASKS_FOR_COMMAND.test(above);
  return isTaken ? "a question would take it as its answer" : undefined;
}

export const offersYesOrNo = (text: string) => YES_OR_NO.question.test(text);

const withQuestion = (target: Target) => (target.askedAbove ? { ...target, prompt: target.askedAbove } : target);

/** Why the line is none of the choices that the question offers. */
export function wrongChoice(line: string, target: Target): string | undefined {
  const { prompt, drawn } = withQuestion(target);
  if (drawn || isChoice(line, prompt)) return undefined;
  if (YES_OR_NO.question.test(prompt)) return ASKS_YES_OR_NO;
  if (LETTERS.test(prompt)) return "it asks for one letter";
  return prompt.startsWith(`${programOf(target)}: `) && prompt.endsWith("? ") ? ASKS_YES_OR_NO : undefined;
}

/** As `unforeseen`, for a session's first line. Its caller may well know the program, and answer `(C/F)` with `celsius`. */
export function unforeseenFirst(strokes: Stroke[], target: Target, command: string): string | undefined {
  const [line] = strokes;
  // In a shell that we give no marks, a line editor's prompt is its own, though a theme's may end like a question.
  const isOwnPrompt = target.modes.paste && !PLAIN_START.test(command);
  if (!isOwnPrompt && goesToStartUpFile(line, target, command)) return STARTS_UP;
  const isDoubtful = YES_OR_NO.question.test(target.prompt) || looksLikeCommand(plainly(line ?? ""));
  return isDoubtful ? unforeseen(strokes, 0, target, { prompt: "" }) : undefined;
}

const STARTS_UP = "a start-up file asks something first";

/** `command` has started a shell, which has not come to its prompt. */
function goesToStartUpFile(line: Stroke | undefined, target: Target, command: string): boolean {
  const isAsked = asksQuestion(target) || (target.reading && isPromptless(target));
  const isBeforeShell = !target.marked && isAsked && isInteractiveShell(lastCommandOf(command));
  return isBeforeShell && isWholeLine(line) && !YES_OR_NO.answer.test(line);
}

export const PAUSED = "it has paused for a key and would drop the line";

export function isSwallowedByPause(line: string, { prompt, modes }: Target): boolean {
  return !modes.alternate && PAUSE.test(prompt) && /^(?!(yes|no|quit)\r)(\p{L}{2}|\p{L} \S)/u.test(line);
}

/** A letter with what may follow it (`g 2`, `/regex`), or a word that the question offers, also with more. */
function isChoice(line: string, prompt: string): boolean {
  const answer = line.trim().toLowerCase();
  const offered = prompt.toLowerCase().replace(/[[\]()]/g, "");
  const keyed = prompt.match(/[[(]\p{L}[\])]\p{L}+/gu)?.map((word) => word.replace(/\P{L}/gu, "").toLowerCase()) ?? [];
  const isOffered = ["yes", "no", ...offered.split(/[\s,/:?]+/)].includes(answer);
  return !/^\p{L}{2}/u.test(answer) || isOffered || keyed.some((word) => answer.startsWith(`${word} `));
}

/** Without the kernel, git's editor goes by git's name. */
function isUnnamedEditor({ argv, modes, past, relayed }: Target): boolean {
  const { command = "" } = past;
  const edits = kindOfProgram(argv[0])?.endsWith("editor") || PROGRAMS.opensEditor.command.test(command);
  return edits && modes.alternate && !relayed && whatOpens(command) !== "session";
}

/** One who has foreseen the editor also closes it. */
function staysInEditor(stroke: Stroke): stroke is string {
  return isPlainLine(stroke) && !/^(:|Z[ZQ])/.test(stroke);
}

/** A drawn wizard has its question above the cursor. An agent's box takes pastes, and any text. */
function asks({ prompt, drawn, modes, argv, relayed }: Target): boolean {
  if (kindOfProgram(argv[0]) === "finder") return true;
  if (kindOfPrompt(prompt) || ASKS_FOR_COMMAND.test(prompt) || REPL_SIGN.test(prompt) || modes.alternate) return false;
  return ASKS.test(prompt) || (drawn && !modes.paste && !relayed);
}
