// The question at which a reader last saw a program wait. It may time out, or somebody else may answer it, before the reader does.

import type { Line } from "../protocol/runs.ts";
import type { WaitState } from "../wait/state.ts";
import { isQuestion, isShellPrompt, looksLikePrompt } from "../wait/wording.ts";
import { BARE_CHOICES } from "./question.ts";

/** What a background job prints may end in a bracket too, but leaves no room for an answer. */
const AWAITS_ANSWER = /[ ?:]$/;

/** For a program that waits. `ready`: there is evidence of that, without which a label such as `Status: ` is no question. */
export function questionAt({ output, shell }: WaitState, ready: boolean): Line | undefined {
  const { first, texts, cursor } = output.transcript.tail();
  const { line, before } = cursor;
  const isProgramsOwn = shell.prompt?.line !== line && !isShellPrompt(before) && !output.emulator.modes.alternate;
  if (!isProgramsOwn || !looksLikePrompt(before)) return undefined;
  const text = BARE_CHOICES.test(before) ? `${texts[line - first - 1]} ${before}` : before;
  return ready || isQuestion(text) ? { line, text } : undefined;
}

export function asksAnother(state: WaitState, seen: Line | undefined): boolean {
  const now = seen && questionAt(state, true);
  if (!now || !AWAITS_ANSWER.test(now.text)) return false;
  // In its place a question may count down, spin or take text. Under a line of the log, a REPL may count its prompts.
  if (now.line === seen.line) return !lettersOf(now.text).startsWith(lettersOf(seen.text));
  return isQuestion(seen.text)
    ? !now.text.endsWith(seen.text)
    : !withoutDigits(now.text).endsWith(withoutDigits(seen.text));
}

const lettersOf = (text: string) => text.replace(/\P{L}/gu, "");
const withoutDigits = (text: string) => text.replace(/\d/g, "");
