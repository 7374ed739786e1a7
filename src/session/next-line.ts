// When the next line of a call has its turn, and whether whoever reads by then can be the one that it was meant for.

import {
  entersShell,
  heredocEndOf,
  looksLikeCommand,
  neverAsks,
  readsALine,
  sessionIn,
  surelyTakesText,
  whatOpens,
} from "../input/command-line.ts";
import { handsOver, leaves } from "../input/hand-over.ts";
import { kindOfProgram, kindOfPrompt, PROGRAMS } from "../input/programs.ts";
import type { Step } from "../input/step.ts";
import { endsInSignal, isSignal, isWholeLine, plainly, type Stroke } from "../input/strokes.ts";
import { asksQuestion, isPromptless, isShell, type Past, takesAllText } from "../input/target.ts";
import { unforeseen } from "../input/unforeseen.ts";
import { canonicalLineBytes } from "../os/pty/tty-mode.ts";
import { quote } from "../protocol/errors.ts";
import { questionOf } from "../read/question.ts";
import type { Observation } from "../wait/observation.ts";
import { isUnread } from "../wait/pending-input.ts";
import { rowsOf } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { NEVER, SERVER, TIMER } from "../wait/timings.ts";
import { hasQuestion, isQuestion, isRequest, turnsDown } from "../wait/wording.ts";
import { behindWatcher, isNextCommand, wouldBeKeys } from "./next-command.ts";
import type { SeenTarget } from "./target.ts";
import type { TypingCall } from "./typing-call.ts";

/** What was typed last. */
export interface Sent {
  step: Step;
  target: SeenTarget;
  /** That of the shell's last command before it. */
  serial: number;
  /** A later call has found a REPL at work on it, and was written for that REPL. */
  keepsRepl?: boolean;
  /** A later call was written for the shell, and waits only for its command's end. */
  awaitsShell?: boolean;
}

/**
 * `now`: somebody reads. `ahead`: nobody is seen to, but the rest can wait in the terminal. `unseen`: it cannot.
 * `watched`: it is the shell's, but a watcher would take it as keys, and only a key will end that.
 */
export type Turn = "now" | "ahead" | "unseen" | "watched";

/** In milliseconds of calm, where it cannot be seen whether anybody reads. */
const CALM = {
  /** A reader that has taken one line without a prompt takes the next; one that has ended shows it about this soon. */
  sameReader: 30,
  /** Ample for the same on a busy machine, or for an editor that is still on to have opened a new line. */
  settled: 300,
  /** A far `cat > file` that could not begin has said so by then. */
  takesText: 1000,
  /** Longer than the silence of an ordinary step, after which a prompt would have come. */
  typeAhead: 5000,
  /** A program that has shown a prompt will show the next, however long it works in between. */
  dialogue: 30_000,
  /** Below the usual timeout, so that the same reply can say so. */
  giveUp: 8000,
};
/** In milliseconds since the last input. */
const SINCE = {
  /** A signal is for a program at work. */
  signal: 500,
  /** Other keys wait for its start-up only. */
  keys: 5000,
  /** A shell's next command waits so long for the end of a program that has had a signal. Servers take 10 s to drain. */
  slowEnd: 30_000,
};

/** A drawn wizard's question, its field and the frame under that. */
const BOX_ROWS = 3;

const ASKS_AGAIN = "it asks again";

/** A shell's status for a word that is no command. */
const NOT_FOUND = 127;

/** `strokes` are left to type from `from` on. Undefined: not yet. */
export function turnOf(
  state: WaitState,
  now: Observation,
  past: Past,
  last: Sent | undefined,
  strokes: Stroke[],
  from: number,
): Turn | undefined {
  const { verdict, sample, calmMs } = now;
  const { job, foreground } = sample;
  const next = strokes[from];
  const isLine = isWholeLine(next);
  const sinceMs = now.at - state.input.at;
  const behind = isNextCommand(past, next) && behindWatcher(state, now, past);
  if (behind) return behind === "stop" ? "watched" : undefined;
  // A program that is shutting down may still read, and takes what it has read with it.
  if (endsInSignal(last?.step.text) && !isSignal(next) && (verdict === "working" || verdict === "watching")) {
    if (sinceMs < SERVER.shutdownMs) return undefined;
    if (verdict === "watching" && isLine) return "watched";
    const mayTakeIt = past.command !== undefined && (!job || job.listener);
    if (mayTakeIt && strokes.slice(from).some((stroke) => plainly(stroke).endsWith("\r")))
      return sinceMs < SINCE.slowEnd ? undefined : "unseen";
  }
  if (verdict !== "working") return "now";
  if (isSignal(next)) return sinceMs >= SINCE.signal ? "now" : undefined;
  if (!isLine && typeof next !== "string" && sinceMs >= SINCE.keys) return "ahead";
  if (sample.overtaken || isUnread(state.pending, sample)) return undefined;

  const atPrompt = last ? !isPromptless(last.target) && !last.target.drawn : true;
  // Code that a REPL runs may ask for a line and poll for it, and is then never seen to read.
  const polls = last?.keepsRepl && Math.max(job?.longestTimerMs ?? NEVER, state.longestTimerMs) <= TIMER.filePoll;
  if (polls && hasRequested(state)) return "ahead";
  if (job && !job.listener && (!job.indirect || last?.keepsRepl))
    return past.prompted || sinceMs < SINCE.keys ? undefined : "ahead";
  const tail = state.output.transcript.tail();
  const { cursor } = tail;
  const listens = job?.listener !== undefined && !job.busy && job.listener.relays.length === 0;
  if (!atPrompt) {
    const isSure = last?.step.into === "command" || canWait(next ?? "");
    const rested = calmMs >= (isSure ? CALM.sameReader : CALM.settled);
    const goesOn = cursor.before === "" && (listens || rested) && !last?.target.drawn;
    return goesOn ? "now" : sinceMs >= SINCE.keys ? "ahead" : undefined;
  }
  const entered = cursor.line > state.input.line;
  // bc has no prompt, but starts its line editor afresh for each line.
  const restarted = !job && state.output.pasteStarts > state.input.pasteStarts;
  const edits = past.atShell || restarted || (listens && job?.listener?.on !== "event loop");
  if (entered && edits && state.output.emulator.modes.paste && calmMs >= CALM.settled) return "now";
  const reads = (job?.innerListener && !job.busy) || (past.atShell && readsALine(past.command ?? ""));
  if (entered && reads && cursor.before === "" && calmMs >= CALM.settled) return "now";
  if (entered && cursor.before === "" && whatOpens(past.command ?? "") === "text") {
    // The shell has opened the file by the time that the command has its own name.
    const runs = listens || whatOpens(foreground ?? "") === "text";
    const { command = "" } = past;
    const atOnce =
      !/&&|;/.test(command) && !PROGRAMS.remoteShell.command.test(command) && kindOfProgram(foreground) !== "shell";
    return runs || calmMs >= (atOnce ? CALM.takesText : CALM.typeAhead) ? "now" : undefined;
  }
  const asks = handsOver(last?.step.text ?? "") || /[?:]$/.test(rowsOf(state.output, tail).at(-1) ?? "");
  // A session's only program that has said nothing to a line may be reading a text, and no shell can get the rest.
  const readsOn = !job && past.command === undefined && cursor.before === "" && cursor.line === state.input.line + 1;
  if (calmMs < (last && !past.atShell && !asks && !readsOn ? CALM.dialogue : CALM.typeAhead)) return undefined;
  if (listens) return "now";
  return strokes.slice(from).every(canWait) ? "ahead" : calmMs >= CALM.giveUp ? "unseen" : undefined;
}

/** Since the last input it has printed a question, or something like `Press Enter to stop`. */
function hasRequested({ output, input }: WaitState): boolean {
  const { first, texts } = output.transcript.tail();
  return texts.slice(Math.max(0, input.line + 1 - first)).some((text) => isRequest(text) || hasQuestion(text));
}

/** It means the same to any reader, and the lines after it do not depend on its success. */
function canWait(stroke: Stroke): boolean {
  const text = plainly(stroke);
  const opens = whatOpens(text) ?? heredocEndOf(text);
  return !text.includes("\t") && Buffer.byteLength(text) < canonicalLineBytes("darwin") && !opens;
}

/** Why the rest must not be typed: it was meant for another reader. An ordinary command's failure stops nothing. */
export function misdirected(state: WaitState, last: Sent, target: SeenTarget, strokes: Stroke[], from: number) {
  const { shell, output } = state;
  const above = target.drawn ? rowsOf(output, output.transcript.tail()).slice(-BOX_ROWS).findLast(isQuestion) : "";
  const taken = wouldBeKeys(state, target, strokes[from]) ?? unforeseen(strokes, from, target, last.target, above);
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
      isForEditor(strokes.slice(from))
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
    const isText = plainly(strokes.at(-1) ?? "") === "\x04" && !whatOpens(plainly(strokes[from] ?? ""));
    const isSshFailure = status === 255 && PROGRAMS.remoteShell.command.test(command);
    const wasForIt = status && (isText || isSshFailure || entersShell(command));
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

/** They have vim's keys before they have a command. */
function isForEditor(strokes: Stroke[]): boolean {
  const isKeys = (text: string) => PROGRAMS.vimKeys.typed.test(text);
  return isKeys(strokes.map(plainly).find((text) => isKeys(text) || whatOpens(text) || looksLikeCommand(text)) ?? "");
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

/** The last line went to a program that a shell runs. Were this one typed ahead, the shell would get it if that fails. */
export function mustAwaitTurn([first]: Stroke[], { target }: Sent): boolean {
  return isWholeLine(first) && target.past.command !== undefined && (!isShell(target) || target.relayed);
}

/** A call's first line goes to whoever is there. But a shell's command is at work, and this text is for the shell. */
export function isTooEarly([first, second]: Stroke[], target: SeenTarget): boolean {
  const { job, past } = target;
  if (!isWholeLine(first) || (!first.includes("\t") && typeof second !== "string")) return false;
  if (job && !job.listener && !job.indirect) return isCommandAtWork(target);
  const unseen = !target.reading && past.atShell && isPromptless(target) && !takesAllText(target);
  return unseen && Boolean(whatOpens(first) ?? heredocEndOf(first));
}

/** A plain command is not typed ahead of one at work. But a program that takes short naps may poll for it, unseen. */
export function awaitsCommand(state: WaitState, line: Stroke | undefined, target: SeenTarget): boolean {
  const naps = (target.job?.longestTimerMs ?? (state.longestTimerMs || NEVER)) <= TIMER.filePoll;
  return isWholeLine(line) && looksLikeCommand(line) && isCommandAtWork(target) && !naps;
}

/** The kernel shows that nobody reads, and a prompt has been seen that will come back. */
function isCommandAtWork({ job, past, marked }: SeenTarget): boolean {
  return job !== undefined && !job.listener && !job.indirect && past.prompted && !marked;
}

/** The kernel shows a REPL at work on the last line. It will come back to its prompt, unless it dies. */
export function isReplAtWork({ input }: WaitState, { target }: Sent, { job, mode }: SeenTarget): boolean {
  const isRepl = input.atRepl || (kindOfPrompt(target.prompt) ?? "shell") !== "shell";
  // One that naps between reads, or has handed the terminal on, keeps it in raw mode.
  return isRepl && job !== undefined && !job.listener && (!job.indirect || mode?.canonical === true);
}

/** For a program that was waiting, and has stopped reading by itself. If it never reads again, the shell would get this input. */
export function mayBeEnding([first]: Stroke[], { verdict, sample: { job } }: Observation): boolean {
  return !isSignal(first) && verdict === "working" && job !== undefined && !job.listener;
}
