// Whether whoever reads when a line has its turn can be the one that it was meant for.

import {
  entersShell,
  looksLikeCommand,
  neverAsks,
  sessionIn,
  surelyTakesText,
  whatOpens,
} from "../input/command-line.ts";
import { leaves } from "../input/hand-over.ts";
import { kindOfProgram, PROGRAMS } from "../input/programs.ts";
import { isSignal, isText, isWholeLine, plainly, type Stroke } from "../input/strokes.ts";
import { asksQuestion, isShell } from "../input/target.ts";
import { unforeseen } from "../input/unforeseen.ts";
import { quote } from "../protocol/errors.ts";
import { questionOf } from "../read/question.ts";
import { rowsOf } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { isQuestion, turnsDown } from "../wait/wording.ts";
import { wouldBeKeys } from "./next-command.ts";
import type { Sent } from "./next-line.ts";
import type { SeenTarget } from "./target.ts";
import type { TypingCall } from "./typing-call.ts";

/** A drawn wizard's question, its field and the frame under that. */
const BOX_ROWS = 3;

const ASKS_AGAIN = "it asks again";

/** A shell's status for a word that is no command. */
const NOT_FOUND = 127;

/** Why the rest must not be typed: it was meant for another reader. An ordinary command's failure stops nothing. */
export function misdirected(state: WaitState, last: Sent, target: SeenTarget, call: TypingCall) {
  const { shell, output } = state;
  const { strokes, at: from } = call;
  const above = target.drawn ? rowsOf(output, output.transcript.tail()).slice(-BOX_ROWS).findLast(isQuestion) : "";
  const isCommand = call.isCommand && from === 0;
  const taken =
    wouldBeKeys(state, target, strokes[from]) ?? unforeseen(strokes, from, target, last.target, { above, isCommand });
  if (taken) return taken;
  if (staysOpen(last, target, strokes.slice(from))) return "the editor has not closed";
  if (!isShell(target) || target.continues || isSignal(strokes[from])) return undefined;
  const status = target.marked && shell.serial > last.serial ? shell.commands.at(-1)?.status : undefined;
  const { command = "", heredoc } = target.past;
  if (isShell(last.target) && last.target.relayed === target.relayed) {
    if (heredoc && strokes.some((line, n) => n >= from && plainly(line).trim() === heredoc))
      return "no here-document began";
    if (
      isSameReader(last.target, target) &&
      PROGRAMS.opensEditor.command.test(command) &&
      isForEditor(strokes.slice(from), Boolean(status))
    )
      return `${quote(command, 30)} opened no editor`;
    // In `cat > no/file; ls` and `python3; ls` the status is that of another command.
    const lacks = lacksSession(command, status, strokes[from]);
    const wentWell = status === 0 && !surelyTakesText(command) && !lacks;
    if (wentWell || !isSameReader(last.target, target) || (from === 0 && !last.step.text.includes("\r")))
      return undefined;
    // A command failed, and the line after it was no command: these are answers to questions that never came.
    const before = shell.commands.at(-2);
    if (status === NOT_FOUND && from > 1 && before?.status && !neverAsks(before.text))
      return `${quote(before.text, 30)} did not take it`;
    const opens = whatOpens(command);
    const cameBack = lacks || opens === "text" || (opens && (status || target.prompt === last.target.prompt));
    // Text that ends in C-d was for a reader, and 255 is ssh's own failure.
    const endsText = plainly(strokes.at(-1) ?? "") === "\x04" && !whatOpens(plainly(strokes[from] ?? ""));
    const isSshFailure = status === 255 && PROGRAMS.remoteShell.command.test(command);
    const wasForIt = status && (endsText || isSshFailure || entersShell(command));
    return cameBack || wasForIt ? `${quote(command, 30)} did not take it` : undefined;
  }
  if (leaves(last.step.text.trimEnd().split("\r").at(-1) ?? "") || (isShell(last.target) && target.relayed))
    return undefined;
  const isDisconnected = last.target.relayed && !target.relayed;
  const cutOff = last.step.into === "command" || isDisconnected;
  const line = plainly(strokes[from] ?? "");
  if (last.awaitsShell && !isDisconnected) return undefined;
  return status || cutOff || line.startsWith("\t") || (last.keepsRepl && !looksLikeCommand(line))
    ? "its reader has ended"
    : undefined;
}

/**
 * One of a model's answers has been turned down, so the rest would each go to the question before their own. Several lines
 * for one question alone are tries of it, unless that is a password's, or keeps the last answer in its field.
 */
export function rejection({ output, input }: WaitState, last: Sent, target: SeenTarget, call: TypingCall) {
  const { prompt, mode } = target;
  const answer = last.step.text.trim();
  const goesOn = call.manner.guarded && call.at > 0 && isWholeLine(call.strokes[call.at]);
  if (!goesOn || !asksQuestion(last.target) || target.marked) return undefined;
  const isKept = answer !== "" && target.drawn && output.transcript.tail().cursor.line === input.line;
  if (isKept && prompt.endsWith(answer) && last.target.prompt.startsWith(prompt.slice(0, -answer.length)))
    return ASKS_AGAIN;
  const isSeries = call.questions.size > 1 || (mode?.canonical && !mode.echo);
  if (!isSeries || prompt !== last.target.prompt) return undefined;
  return turnsDown(questionOf(output, input.line)?.lead ?? "") ? ASKS_AGAIN : undefined;
}

/** An editor has been told to quit, and is still there for the shell's next command: it could not write, or has more files. */
function staysOpen(last: Sent, target: SeenTarget, rest: Stroke[]): boolean {
  const [next] = rest;
  const isSame =
    kindOfProgram(target.argv[0]) === "editor" && target.modes.alternate && isSameReader(last.target, target);
  const isForShell = isWholeLine(next) && looksLikeCommand(next) && !isForEditor(rest.slice(1));
  return isSame && PROGRAMS.vimQuits.typed.test(last.step.text) && isForShell;
}

/** They have an editor's keys before they have a command; or, `afterFailure`, have neither and end in text that is not entered. */
function isForEditor(strokes: Stroke[], afterFailure = false): boolean {
  const isKeys = (text: string) => PROGRAMS.editorKeys.typed.test(text);
  const first = strokes.map(plainly).find((text) => isKeys(text) || whatOpens(text) || looksLikeCommand(text));
  return first === undefined ? afterFailure && isText(plainly(strokes.at(-1) ?? "")) : isKeys(first);
}

/** `command` is a list with a session in it that never came to read, and `line` may have been meant for that. */
function lacksSession(command: string, status: number | undefined, line: Stroke | undefined): boolean {
  const session = whatOpens(command) ? undefined : sessionIn(command);
  const hasAllSucceeded = status === 0 && !/[;|]/.test(command);
  return session !== undefined && !hasAllSucceeded && !(session === "repl" && looksLikeCommand(plainly(line ?? "")));
}

export function isSameReader(one: SeenTarget, other: SeenTarget): boolean {
  const [pid, otherPid] = [one, other].map(({ job }) => job?.listener?.pid);
  return pid && otherPid ? pid === otherPid : one.argv[0] === other.argv[0];
}
