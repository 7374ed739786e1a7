// Notes on input that has set nothing off. Without them, a reply would pass for that of a command which prints nothing.

import type { Typed } from "../session/typing-call.ts";
import type { Sample } from "../wait/events.ts";
import { isWaiting, type Observation } from "../wait/observation.ts";
import { isDrawn } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { squeeze } from "../wait/wording.ts";

/** Enough of a text's end to know it by. */
const KNOWN_BY_CHARS = 20;

export function untakenNotes(state: WaitState, now: Observation, typed: Typed, forModel = false): string[] {
  if (now.verdict === "watching" && isUnheard(state, now.sample)) return ["input unread"];
  if (!forModel || !typed.done) return [];
  if (isNotEntered(state, now, typed)) return ["no Enter yet"];
  return isBehindCommand(state, now, typed) ? ["the command before has not ended"] : [];
}

/** A line was typed at a job that does not read the terminal, as `tail -f` does not. It waits there for the shell. */
function isUnheard({ input, pending }: WaitState, { job }: Sample): boolean {
  const isDeaf = job !== undefined && !job.listener && !job.indirect && !input.listener;
  return isDeaf && pending?.readable === true && !pending.control && !input.marked;
}

/** The call's last text still stands at the cursor, in a line and not in a picture. An editor may have wrapped it by itself. */
function isNotEntered({ output, input }: WaitState, now: Observation, { echo }: Typed): boolean {
  const { typed, line } = echo.later?.at(-1) ?? echo;
  const text = typed.at(-1) ?? "";
  if (text === "" || /\p{Cc}/u.test(text) || !isWaiting(now)) return false;
  const { cursor, first, texts } = output.transcript.tail();
  const isLine = !isDrawn(output, cursor) || (!output.emulator.modes.alternate && input.expectsPrompt);
  const end = squeeze(text).slice(-KNOWN_BY_CHARS);
  const stands = cursor.before !== "" && squeeze((texts[cursor.line - first - 1] ?? "") + cursor.before).endsWith(end);
  // The next question may well end in the key that has answered this one.
  return end.length > (cursor.line === line ? 0 : 1) && isLine && stands;
}

/** It was typed at no prompt, while a shell's command went on; and nobody is seen to have read it. */
function isBehindCommand(state: WaitState, { verdict, sample }: Observation, { echo }: Typed): boolean {
  const { shell } = state;
  const isEarlier = shell.running !== undefined && shell.running.firstLine <= echo.line;
  const mayBeUnread = !sample.job || isUnheard(state, sample);
  return isEarlier && verdict === "working" && mayBeUnread && echo.before === "" && echo.typed.length > 1;
}
