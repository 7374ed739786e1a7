// The wait of a call with `answers`: each question that one of them fits is answered, and the wait goes on.

import { Answers, type Asked } from "../input/answers.ts";
import { strokesOf } from "../input/strokes.ts";
import { isShell, NO_PAST } from "../input/target.ts";
import { CallError } from "../protocol/errors.ts";
import { withNotes } from "../protocol/results.ts";
import { type Place, questionOf } from "../read/question.ts";
import { HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";
import { askTarget } from "../session/target.ts";
import { type Goal, stateOf } from "../wait/goals.ts";
import { isWaiting, type Observation } from "../wait/observation.ts";
import type { Context } from "./actions/context.ts";
import type { SessionResult } from "./answer.ts";
import { typeWhenFree } from "./typing.ts";
import { secondsOf, type Waited, type Waiting, waitAsAsked } from "./waits.ts";

export interface Dialogue {
  waited: Waited;
  answered: number;
  /** Why a question that an answer fits was left open. */
  unanswered?: string;
}

export async function waitAndAnswer(
  session: Session,
  first: Waiting,
  given: Record<string, string>,
  context: Context,
): Promise<Dialogue> {
  const answers = new Answers(given);
  const deadline = session.events.now() + secondsOf(first) * 1000;
  let last: Place | undefined;
  const asks: Goal = async (now) => {
    const open = await openQuestion(session, now, last);
    return open && answers.fits(open) ? { state: stateOf(now) } : undefined;
  };
  for (let wait = first, release = () => {}; ; ) {
    const waited = await waitAsAsked(session, { ...wait, orElse: asks }, context).finally(release);
    const { state, now } = waited.outcome;
    const answered = answers.count;
    const goesOn = (state === "ready" || state === "quiet") && now.at < deadline && !wait.typed?.stopped;
    const open = goesOn ? await openQuestion(session, now, last) : undefined;
    const choice = open && answers.take(open);
    if (!open || !choice) return { waited, answered };
    if ("doubt" in choice) return { waited, answered, unanswered: choice.doubt };
    last = open.place;
    const left = { until: first.until, timeout: Math.max(0, deadline - session.events.now()) / 1000 };
    const input = await typeAnswer(session, choice.data, left, context);
    if (input instanceof Error) return { waited, answered, unanswered: input.message };
    wait = input.wait;
    release = () => input.typed.release();
  }
}

export function withDialogue(result: SessionResult, { answered, unanswered }: Dialogue): SessionResult {
  const counted = withNotes(result, [`answered ${answered}`]);
  return unanswered ? withNotes({ ...counted, untyped: true }, [`not answered: ${unanswered}`]) : counted;
}

/** A shell's prompt is no question: what an answer says would be run there. */
async function openQuestion(
  { terminal, command }: Session,
  now: Observation,
  last: Place | undefined,
): Promise<(Asked & { place: Place }) | undefined> {
  if (!isWaiting(now) || terminal.exited || terminal.state.shell.prompt) return undefined;
  if (isShell(await askTarget(terminal, now, NO_PAST, command, []))) return undefined;
  const question = questionOf(terminal.output, terminal.state.input.line, last);
  if (!question) return undefined;
  const { line, before, rows } = question.place;
  // Without evidence, a program that has finished its line and fallen silent may only be slow.
  if (now.verdict === "quiet" && before === "" && !rows) return undefined;
  const movedOn = rows ? question.text.includes("\n") : line !== last?.line || terminal.state.input.entered;
  return { ...question, movedOn, hidden: now.hiddenInput === true };
}

/** A person who has taken over answers for themselves, so there is no waiting for them. */
async function typeAnswer(session: Session, data: string, wait: Waiting, context: Context) {
  if (session.hold.held) return new HeldError();
  try {
    return await typeWhenFree(session, strokesOf([{ text: data }]), wait, context, { showsEcho: true });
  } catch (error) {
    if (error instanceof CallError) return error;
    throw error;
  }
}
