// When the next line of a call has its turn.

import { heredocEndOf, readsALine, whatOpens } from "../input/command-line.ts";
import { handsOver } from "../input/hand-over.ts";
import { kindOfProgram, PROGRAMS } from "../input/programs.ts";
import type { Step } from "../input/step.ts";
import { endsInSignal, isSignal, isWholeLine, plainly, type Stroke } from "../input/strokes.ts";
import { isPromptless, type Past } from "../input/target.ts";
import { canonicalLineBytes } from "../os/pty/tty-mode.ts";
import type { Observation } from "../wait/observation.ts";
import { isUnread } from "../wait/pending-input.ts";
import { rowsOf } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { ESCAPE_HELD_MS, NEVER, SERVER, TIMER } from "../wait/timings.ts";
import { hasQuestion, isRequest } from "../wait/wording.ts";
import { behindWatcher, isNextCommand } from "./next-command.ts";
import type { SeenTarget } from "./target.ts";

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
  // Only the kernel shows when vim lets an Escape go. Until then it reads `O` as the rest of a key.
  const joinsEscape = !job && state.input.escaped && plainly(next ?? "").startsWith("O");
  if (joinsEscape && now.at - state.wroteAt < ESCAPE_HELD_MS) return undefined;
  if (verdict !== "working") return "now";
  if (isSignal(next)) return sinceMs >= SINCE.signal ? "now" : undefined;
  if (!isLine && typeof next !== "string" && sinceMs >= SINCE.keys) return "ahead";
  if (sample.overtaken || isUnread(state.pending, sample)) return undefined;

  const atPrompt = last ? !isPromptless(last.target) && !last.target.drawn : true;
  // Code that a REPL runs may ask for a line and poll for it, and is then never seen to read.
  const polls = last?.keepsRepl && Math.max(job?.longestTimerMs ?? NEVER, state.longestTimerMs) <= TIMER.filePoll;
  if (polls && hasRequested(state)) return "ahead";
  if (job && !job.listener && (!job.indirect || last?.keepsRepl || last?.awaitsShell))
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
export function hasRequested({ output, input }: WaitState): boolean {
  const { first, texts } = output.transcript.tail();
  return texts.slice(Math.max(0, input.line + 1 - first)).some((text) => isRequest(text) || hasQuestion(text));
}

/** It means the same to any reader, and the lines after it do not depend on its success. */
function canWait(stroke: Stroke): boolean {
  const text = plainly(stroke);
  const opens = whatOpens(text) ?? heredocEndOf(text);
  return !text.includes("\t") && Buffer.byteLength(text) < canonicalLineBytes("darwin") && !opens;
}
