// The question at which a reader last saw a program wait. It may time out, or somebody else may answer it, before the reader does.

import { LONGEST_PROMPT } from "../input/programs.ts";
import type { Line } from "../protocol/runs.ts";
import type { WaitState } from "../wait/state.ts";
import { isQuestion, isRequest, isShellPrompt, looksLikePrompt } from "../wait/wording.ts";
import { BARE_CHOICES } from "./question.ts";

/** What a background job prints may end in a bracket too, but leaves no room for an answer. */
const AWAITS_ANSWER = /[ ?:]$/;
const CLOCK = /\d\d?:\d\d:\d\d/g;
const COUNTDOWN = /\b\d{1,3}(?= ?s(ec\w*)?\b)|(?<=\bin )\d{1,3}\b(?! ?\p{L})/gu;
/** As in `Name of host 2: `, but not in `In [3]: `. */
const ASKS_IN_WORDS = /\p{L} \p{L}.*: ?$/u;

export interface Question extends Line {
  /** The reader has seen it come again with no input, as a prompt does under a log's lines. */
  repeats?: boolean;
}

/** For a program that waits. `ready`: there is evidence of that, without which a label such as `Status: ` is no question. */
export function questionAt({ output, shell }: WaitState, ready: boolean): Line | undefined {
  const { first, texts, cursor } = output.transcript.tail();
  const { line, before } = cursor;
  const isProgramsOwn = shell.prompt?.line !== line && !isShellPrompt(before) && !output.emulator.modes.alternate;
  if (!isProgramsOwn || !looksLikePrompt(before)) return undefined;
  const text = BARE_CHOICES.test(before) ? `${texts[line - first - 1]} ${before}` : before;
  return ready || isQuestion(text) ? { line, text } : undefined;
}

/** The question that a reader is given now. `isAnswered`: there has been input since the one that it had. */
export function questionAfter(
  seen: Question | undefined,
  now: Line | undefined,
  isAnswered: boolean,
): Question | undefined {
  if (!now || now.text !== seen?.text) return now;
  return { ...now, repeats: seen.repeats || (!isAnswered && now.line !== seen.line) };
}

export function asksAnother(state: WaitState, seen: Question | undefined): boolean {
  const now = seen && questionAt(state, true);
  if (!now || !AWAITS_ANSWER.test(now.text)) return false;
  // In its place a question may take text, and under a line of the log a prompt may be drawn again.
  const [text, before] = [gistOf(now.text), gistOf(seen.text)];
  if (now.line === seen.line) return !text.startsWith(before);
  // A question that comes again word for word is about the next item, which the lines above it name.
  return (
    !text.endsWith(before) || (now.text === seen.text && !seen.repeats && (isQuestion(now.text) || isRequest(now.text)))
  );
}

/** Without a spinner, a clock or a countdown. A question's other numbers say what it is about, whereas a prompt's are a count or a clock. */
function gistOf(text: string): string {
  const asks = isQuestion(text) || isRequest(text) || ASKS_IN_WORDS.test(text.slice(-LONGEST_PROMPT));
  return text
    .replace(CLOCK, "")
    .replace(asks ? COUNTDOWN : /\d/g, "")
    .replace(/[^\p{L}\d>$#]/gu, "");
}
