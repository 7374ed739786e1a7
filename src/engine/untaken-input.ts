// Notes on input that has set nothing off. Without them, a reply would pass for that of a command which prints nothing.

import type { Typed } from "../session/typing-call.ts";
import { isWaiting, type Observation } from "../wait/observation.ts";
import { isDrawn } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { squeeze } from "../wait/wording.ts";

export function untakenNotes(state: WaitState, now: Observation, typed: Typed, forModel = false): string[] {
  if (isLeftUnread(state, now)) return ["input unread"];
  if (!forModel || !typed.done) return [];
  if (isNotEntered(state, now)) return ["no Enter yet"];
  return isBehindCommand(state, now, typed) ? ["the command before has not ended"] : [];
}

/** A line was typed at a watcher that does not read the terminal, as `tail -f` does not. It waits there for the shell. */
function isLeftUnread({ input, pending }: WaitState, { verdict, sample: { job } }: Observation): boolean {
  const isDeaf = verdict === "watching" && job !== undefined && !job.listener && !job.indirect && !input.listener;
  return isDeaf && pending?.readable === true && !pending.control && !input.marked;
}

/** The text still stands behind the prompt at which it was typed. */
function isNotEntered({ input, output }: WaitState, now: Observation): boolean {
  const { cursor } = output.transcript.tail();
  const isOnLine = input.text !== "" && cursor.line === input.line && squeeze(cursor.before).endsWith(input.text);
  return !input.entered && input.expectsPrompt && isWaiting(now) && isOnLine && !isDrawn(output, cursor);
}

/** Where the kernel cannot show that nobody reads, a line is typed at once, though a shell's command goes on and has no prompt. */
function isBehindCommand({ shell }: WaitState, { verdict, sample }: Observation, { echo }: Typed): boolean {
  const isEarlier = shell.running !== undefined && shell.running.firstLine <= echo.line;
  return isEarlier && verdict === "working" && !sample.job && echo.before === "" && echo.typed.length > 1;
}
