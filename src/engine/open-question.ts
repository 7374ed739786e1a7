// The question at which a program waits, if any, with what an answer must know of it.

import type { Asked } from "../input/answers.ts";
import { kindOfPrompt, PROGRAMS } from "../input/programs.ts";
import { isShell, NO_PAST, programOf, QUESTION, type Target } from "../input/target.ts";
import { type Place, questionOf } from "../read/question.ts";
import type { Session } from "../session/session.ts";
import { askTarget } from "../session/target.ts";
import { isWaiting, type Observation } from "../wait/observation.ts";

export interface OpenQuestion extends Asked {
  place: Place;
  takesKeys: boolean;
  /** It is worded as a question, as opposed to a REPL's prompt. */
  worded: boolean;
}

/** A question and its choices, whatever sign follows them: `Allow? [y/n/A] > `. */
const OFFERS = /\? *[[(]\w+[/,]\w/;

/** A shell's prompt is no question: what an answer says would be run there. */
export async function openQuestion(
  { terminal, command }: Session,
  now: Observation,
  last: Place | undefined,
): Promise<OpenQuestion | undefined> {
  if (!isWaiting(now) || terminal.exited || terminal.state.shell.prompt) return undefined;
  const target = await askTarget(terminal, now, NO_PAST, command, []);
  if (isShell(target) && !runsRead(target)) return undefined;
  const question = questionOf(terminal.output, terminal.state.input.line, last);
  if (!question) return undefined;
  const { line, before, rows } = question.place;
  const takesKeys = target.mode?.canonical === false;
  const hidden = now.hiddenInput === true;
  const guessed = now.verdict !== "ready" && !takesKeys && !hidden;
  // Without evidence, a program that has finished its line and fallen silent may only be slow.
  if (guessed && before === "") return undefined;
  const isRepl = kindOfPrompt(target.prompt) !== undefined;
  return {
    ...question,
    hidden,
    takesKeys,
    movedOn: rows ? question.text.includes("\n") : line !== last?.line || terminal.state.input.entered,
    unsure: guessed || isRepl,
    worded: !rows && !isRepl && (hidden || OFFERS.test(before) || QUESTION.test(question.text.split("\n", 1)[0] ?? "")),
  };
}

/** A shell that has a line editor, and asks in words with that off, is in a `read`. Without the kernel, so seems a script of its. */
function runsRead(target: Target): boolean {
  const { mode, marked, continues, prompt } = target;
  const isEditorOff = PROGRAMS.shellWithEditor.name.test(programOf(target)) && mode?.canonical === true;
  return isEditorOff && !marked && !continues && !kindOfPrompt(prompt) && /\p{L}.*(\?|: $)/u.test(prompt);
}
