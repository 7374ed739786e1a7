// The question at which a reader last saw a program wait. It may time out, or somebody else may answer it, before the reader does.

import type { Line } from "../protocol/runs.ts";
import type { WaitState } from "../wait/state.ts";
import { isQuestion, isShellPrompt, looksLikePrompt, withoutTimes } from "../wait/wording.ts";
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
  // In its place a question may take text, and under a line of the log it may be drawn again.
  const [text, before] = [gistOf(now.text), gistOf(seen.text)];
  return now.line === seen.line ? !text.startsWith(before) : !text.endsWith(before);
}

/** Without a spinner, a clock, a countdown or the count of a REPL's prompts. */
const gistOf = (text: string) => withoutTimes(text).replace(/(?<=\bin |[([])\d+(?=[\s)\]?]|\.\.)|[^\p{L}\d>$#]/gu, "");
