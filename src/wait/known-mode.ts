// The terminal's mode where the session's past makes it plain, which spares a run of `stty`.

import { RAW, type TtyMode } from "../os/pty/tty-mode.ts";
import { cursorRowOf } from "./picture.ts";
import type { WaitState } from "./state.ts";
import { asksForSecret, isShellPrompt } from "./wording.ts";

/** `pid`: who the kernel shows listening. */
export function knownMode({ output, shell, prompts }: WaitState, pid: number | undefined): TtyMode | undefined {
  const { cursor } = output.transcript.tail();
  // A shell with a line editor says so by switching bracketed paste on.
  if (shell.done && shell.prompt?.ours && shell.prompt.line === cursor.line && output.emulator.modes.paste) return RAW;
  if (pid === undefined) return undefined;
  if (output.emulator.modes.alternate && !asksForSecret(cursorRowOf(output).text.trimEnd())) return RAW;
  const prompt = prompts.find(cursor.before);
  return prompt?.pid === pid && prompt.mode?.canonical === false ? RAW : undefined;
}

/**
 * The mode that a shell with no line editor had at this prompt before. Its last command may have changed that, so it
 * serves only where a change does no harm: such a prompt asks for no secret, and takes one short line in any mode.
 */
export function usualMode({ output, prompts }: WaitState, pid: number | undefined): TtyMode | undefined {
  const { before } = output.transcript.tail().cursor;
  if (pid === undefined || !isShellPrompt(before) || asksForSecret(before)) return undefined;
  const prompt = prompts.find(before);
  return prompt?.pid === pid && prompt.mode?.echo ? prompt.mode : undefined;
}
