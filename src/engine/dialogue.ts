// The wait of a call with `answers`: each question that one of them fits is answered, and the wait goes on.

import { Answers } from "../input/answers.ts";
import { keyBeforeEnter } from "../input/step.ts";
import { CallError } from "../protocol/errors.ts";
import { withNotes } from "../protocol/results.ts";
import { isStillAsked, type Place } from "../read/question.ts";
import type { Session } from "../session/session.ts";
import { type Goal, stateOf, wantsInput } from "../wait/goals.ts";
import type { Context } from "./actions/context.ts";
import type { SessionResult } from "./answer.ts";
import { FurtherInput } from "./further-input.ts";
import { type OpenQuestion, openQuestion } from "./open-question.ts";
import { timeLeft, type Waited, type Waiting, waitAsAsked } from "./waits.ts";

export interface Dialogue {
  waited: Waited;
  answered: number;
  /** It has ended at a question. */
  open?: boolean;
  /** Why, if an answer fits that. */
  why?: string;
}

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
  const secondsLeft = timeLeft(session.events, first, context.overtimeMs);
  let last: Place | undefined;
  const asks: Goal = async (now) => {
    const question = await openQuestion(session, now, last);
    return question && answers.fits(question) ? { state: stateOf(now) } : undefined;
  };
  const asked = await waitAsAsked(session, { ...first, orElse: asks }, context);
  const input = new FurtherInput(session, first, asked, secondsLeft, context);

  for (;;) {
    const answered = answers.count;
    const result = () => ({ waited: input.waited, answered });
    const question = input.isWanted ? await openQuestion(session, input.waited.outcome.now, last) : undefined;
    const choice = question && secondsLeft() > 0 ? answers.take(question) : undefined;
    if (!choice && answered > 0 && (await input.resume(asks))) continue;
    if (!question || (!choice && !question.worded)) return result();
    if (!choice) return { ...result(), open: true, why: answers.onlyAbove(question.lead) };
    if ("doubt" in choice) return { ...result(), open: true, why: choice.doubt };
    last = question.place;
    const addsEnter = lacksEnter(choice.data, question);
    const data = addsEnter ? `${choice.data}\r` : choice.data;
    const beforeEnter = addsEnter ? choice.data : keyBeforeEnter(data);
    // A question may take a single key, and then its Enter would answer the next.
    const key = question.takesKeys ? beforeEnter : undefined;
    try {
      await input.answer(key ?? data, key ? wantsInput() : asks);
      if (!key || !input.isWanted) continue;
      if (isStillAsked(session.terminal.output, last, key)) await input.answer("\r", asks);
      else if (first.until !== undefined) await input.answer("", asks);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return { ...result(), open: true, why: error.message };
    }
  }
}

/** Plain text is meant to be submitted, but on a full screen, and a lone key may only move about in a menu. */
function lacksEnter(data: string, { place, takesKeys }: OpenQuestion): boolean {
  return !/\p{Cc}/u.test(data) && !place.rows && !(takesKeys && [...data].length === 1);
}
