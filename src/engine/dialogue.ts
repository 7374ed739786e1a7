// The wait of a call with `answers`: each question that one of them fits is answered, and the wait goes on.

import { Answers, type Asked } from "../input/answers.ts";
import { kindOfPrompt, QUESTION } from "../input/programs.ts";
import { type Stroke, strokesOf } from "../input/strokes.ts";
import { isShell, NO_PAST } from "../input/target.ts";
import { CallError } from "../protocol/errors.ts";
import { withNotes } from "../protocol/results.ts";
import { isStillAsked, type Place, questionOf } from "../read/question.ts";
import { HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";
import { askTarget } from "../session/target.ts";
import type { Typed } from "../session/typing-call.ts";
import { anyOf, type Goal, stateOf, wantsInput } from "../wait/goals.ts";
import { isWaiting, type Observation } from "../wait/observation.ts";
import type { Context } from "./actions/context.ts";
import type { SessionResult } from "./answer.ts";
import { typeWhenFree } from "./typing.ts";
import { timeLeft, type Waited, type Waiting, waitAsAsked } from "./waits.ts";

export interface Dialogue {
  waited: Waited;
  answered: number;
  /** It has ended at a question. */
  open?: boolean;
  /** Why, if an answer fits that. */
  why?: string;
}

interface OpenQuestion extends Asked {
  place: Place;
  takesKeys: boolean;
  /** It is worded as a question, as opposed to a REPL's prompt. */
  worded: boolean;
}

const KEY_AND_ENTER = /^(\P{Cc})[\r\n]$/u;

/** Two calls would both answer the same question, and the second answer would go to the next. */
const answering = new WeakSet<Session>();

export async function waitAndAnswer(
  session: Session,
  wait: Waiting,
  given: Record<string, string>,
  context: Context,
): Promise<Dialogue> {
  if (answering.has(session))
    return { waited: await waitAsAsked(session, wait, context), answered: 0, open: true, why: "another call is at it" };
  answering.add(session);
  return converse(session, wait, new Answers(given), context).finally(() => answering.delete(session));
}

export function withDialogue(result: SessionResult, { answered, open, why }: Dialogue): SessionResult {
  const notes = [`answered ${answered}`, ...(why ? [`not answered: ${why}`] : [])];
  return withNotes(open ? { ...result, untyped: true } : result, notes);
}

async function converse(session: Session, first: Waiting, answers: Answers, context: Context): Promise<Dialogue> {
  const secondsLeft = timeLeft(session, first, context);
  let last: Place | undefined;
  const asks: Goal = async (now) => {
    const question = await openQuestion(session, now, last);
    return question && answers.fits(question) ? { state: stateOf(now) } : undefined;
  };
  let waited = await waitAsAsked(session, { ...first, orElse: asks }, context);
  /** Lines of the call that stopped at a question. They have their turn again if the answers lead back to the call's prompt. */
  let behind: Typed | undefined = first.typed?.misdirected && first.typed;
  let stopped = !behind && first.typed?.stopped;
  const goesOn = () => ["ready", "quiet"].includes(waited.outcome.state) && !stopped;
  const send = async (strokes: Stroke[], orElse: Goal, earlier?: Typed) => {
    // A person who has taken over answers for themselves, so there is no waiting for them.
    if (session.hold.held) throw new HeldError();
    const left = { until: first.until, timeout: secondsLeft() };
    const follows = earlier ? "input" : context.follows;
    const input = await typeWhenFree(session, strokes, left, { ...context, follows }, { showsEcho: !earlier });
    if (input instanceof HeldError) throw input;
    const { typed, wait } = input;
    if (earlier) earlier.handOver();
    else behind?.restate("its prompt has not come back");
    const next = await waitAsAsked(session, { ...wait, orElse }, context).finally(() => typed.release());
    waited = { ...next, given: waited.given };
    if (earlier) behind = typed.misdirected && typed;
    stopped = typed !== behind && typed.stopped;
  };
  // What `until` waits for may be what those lines are to print.
  const isBack: Goal = (now) =>
    behind && isWaiting(now) && isBackAtPrompt(session, first.typed) ? { state: stateOf(now) } : undefined;
  const type = (text: string, orElse: Goal) => send(strokesOf([{ text }]), anyOf(orElse, isBack));
  /** Returns whether they have begun. If not, their call still says why it stopped. */
  const resume = async () => {
    if (
      !behind?.misdirected ||
      answers.count === 0 ||
      !goesOn() ||
      secondsLeft() === 0 ||
      !isBackAtPrompt(session, first.typed)
    )
      return false;
    try {
      await send(behind.misdirected, asks, behind);
      return true;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      behind?.restate(error.message.replace(/^not typed: /, ""));
      return false;
    }
  };

  for (;;) {
    const answered = answers.count;
    const { now } = waited.outcome;
    const question = goesOn() ? await openQuestion(session, now, last) : undefined;
    const choice = question && secondsLeft() > 0 ? answers.take(question) : undefined;
    if (!choice && (await resume())) continue;
    if (!question || (!choice && !question.worded)) return { waited, answered };
    if (!choice) return { waited, answered, open: true, why: answers.onlyAbove(question.lead) };
    if ("doubt" in choice) return { waited, answered, open: true, why: choice.doubt };
    last = question.place;
    // A question may take a single key, and then its Enter would answer the next.
    const key = question.takesKeys ? KEY_AND_ENTER.exec(choice.data)?.[1] : undefined;
    try {
      await type(key ?? choice.data, key ? wantsInput() : asks);
      if (!key || !goesOn()) continue;
      if (isStillAsked(session.terminal.output, last)) await type("\r", asks);
      else if (first.until !== undefined) await type("", asks);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return { waited, answered, open: true, why: error.message };
    }
  }
}

/** A shell's own prompt is back, or the one at which `typed` began. */
function isBackAtPrompt({ terminal: { output, state } }: Session, typed: Typed | undefined): boolean {
  const { line, before } = output.transcript.tail().cursor;
  return state.shell.prompt?.line === line || (before !== "" && before === typed?.echo.before);
}

/** A shell's prompt is no question: what an answer says would be run there. */
async function openQuestion(
  { terminal, command }: Session,
  now: Observation,
  last: Place | undefined,
): Promise<OpenQuestion | undefined> {
  if (!isWaiting(now) || terminal.exited || terminal.state.shell.prompt) return undefined;
  const target = await askTarget(terminal, now, NO_PAST, command, []);
  const question = isShell(target) ? undefined : questionOf(terminal.output, terminal.state.input.line, last);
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
    worded: !rows && !isRepl && (hidden || QUESTION.test(question.text.split("\n", 1)[0] ?? "")),
  };
}
