// When a call's first line is not typed at once, but waits for its turn as a later one does.

import { heredocEndOf, looksLikeCommand, whatOpens } from "../input/command-line.ts";
import { kindOfPrompt } from "../input/programs.ts";
import { isSignal, isWholeLine, type Stroke } from "../input/strokes.ts";
import { isPromptless, isShell, takesAllText } from "../input/target.ts";
import type { Observation } from "../wait/observation.ts";
import type { WaitState } from "../wait/state.ts";
import { NEVER, TIMER } from "../wait/timings.ts";
import { looksLikePrompt } from "../wait/wording.ts";
import { hasRequested, type Sent } from "./next-line.ts";
import type { SeenTarget } from "./target.ts";
import type { TypingCall } from "./typing-call.ts";

/** As in `Waiting for db: `, which the rest of its line is to follow. */
const LABEL = /: ?$/;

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

/** A command is not typed ahead of one at work. But a console that takes short naps may poll for it, unseen. */
export function awaitsCommand(
  state: WaitState,
  { strokes: [line], isCommand }: TypingCall,
  target: SeenTarget,
): boolean {
  const naps = (target.job?.longestTimerMs ?? (state.longestTimerMs || NEVER)) <= TIMER.filePoll;
  const showsPrompt = looksLikePrompt(target.prompt) && !LABEL.test(target.prompt);
  const polls = naps && (!target.past.atShell || showsPrompt || hasRequested(state));
  const isAtWork = isCommandAtWork(target, naps && target.mode?.canonical === true);
  // `reset` and `kill 3` are as much a console's commands.
  return isWholeLine(line) && ((isCommand && !naps) || looksLikeCommand(line)) && isAtWork && !polls;
}

/** The kernel shows that nobody reads, and a prompt has been seen that will come back. `onlySleeps`: its naps are no sign of reading. */
function isCommandAtWork({ job, past, marked }: SeenTarget, onlySleeps = false): boolean {
  return job !== undefined && !job.listener && (!job.indirect || onlySleeps) && past.prompted && !marked;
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
