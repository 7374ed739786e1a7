// One exchange with a session: type, wait, read. Every action that does any of the three does it here, under one abort signal.

import { byLine, isSignal, type Stroke } from "../input/strokes.ts";
import { CallError } from "../protocol/errors.ts";
import { withNotes } from "../protocol/results.ts";
import { HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";
import type { Context } from "./actions/context.ts";
import { answer, type SessionResult } from "./answer.ts";
import { waitAndAnswer, withDialogue } from "./dialogue.ts";
import { lastCheck, noteObstacle, ObstacleError } from "./obstacle.ts";
import type { Read } from "./reads.ts";
import { typeWhenFree } from "./typing.ts";
import { type Waiting, waitAsAsked } from "./waits.ts";

export interface Exchange {
  strokes?: Stroke[];
  /** For the questions that come during the wait. */
  answers?: Record<string, string>;
  wait: Waiting;
  read: Read;
}

export function exchange(
  session: Session,
  { strokes, answers, wait, read }: Exchange,
  context: Context,
): Promise<SessionResult> {
  const { reader } = context.client;
  return reader.whileReading(session, async () => {
    const obstacle = noteObstacle(session, context);
    const isText = strokes && !byLine(strokes).every(isSignal);
    if (obstacle && isText && !session.hold.held)
      return answerUntyped(session, `not typed: ${obstacle}`, read, context);
    // Type. The first piece has been written when this returns, and the rest follows during the wait.
    const check = isText ? lastCheck(session, context) : undefined;
    const input = strokes && (await typeWhenFree(session, strokes, wait, context, { check }));
    if (input instanceof ObstacleError) return answerUntyped(session, `not typed: ${input.message}`, read, context);
    if (input instanceof HeldError) return answerHeld(session, input, read, context);
    const underWay = reader.beginWait(session);
    const { personInputs } = session;
    const stopSearch = read.prepare?.(session);
    try {
      // Wait, for the goal, the exit or the timeout.
      const asked = input?.wait ?? wait;
      const dialogue = answers && (await waitAndAnswer(session, asked, answers, context));
      const waited = dialogue ? dialogue.waited : await waitAsAsked(session, asked, context);
      if (session.personInputs > personInputs) reader.amend(session, { obstacle: "a person typed meanwhile" });
      // Without the question that is left, even one that the reader knows, the dialogue would look cut off.
      if (dialogue?.open) reader.amend(session, { prompt: undefined });
      // Read.
      const causedFrom = input?.causedFrom();
      const result = await answer(session, waited, read, context, { underWay, causedFrom });
      // Lines may still wait for their turn when a cancellation crosses this reply.
      if (input && (!input.typed.done || session.terminal.pty.unsentBytes > 0))
        context.onUndelivered(input.typed.cancel);
      // A search shows nothing of it, and the next call will be let through.
      const notes = input?.notes() ?? (obstacle && read.searches ? [obstacle] : []);
      return withNotes(dialogue ? withDialogue(result, dialogue) : result, notes);
    } catch (error) {
      throw input || answers ? afterEffect("the input was sent", error) : error;
    } finally {
      underWay.end();
      stopSearch?.();
      input?.typed.release();
    }
  });
}

/** An exchange that typed nothing after all: what is new, without waiting, and why. */
export async function answerUntyped(
  session: Session,
  why: string,
  read: Read,
  context: Context,
): Promise<SessionResult> {
  const result = await answer(session, await waitAsAsked(session, { timeout: 0 }, context), read, context);
  return withNotes({ ...result, untyped: true }, [why]);
}

/** A script would read on as if it had typed, so it gets an error. */
export function answerHeld(session: Session, held: HeldError, read: Read, context: Context): Promise<SessionResult> {
  if (!context.forModel) throw new CallError(`${held.message}; nothing was sent`);
  return answerUntyped(session, held.message, read, context);
}

/** For a failure that comes after a call has had its effect, which the caller must not repeat. */
export function afterEffect(effect: string, error: unknown): unknown {
  return error instanceof CallError ? new CallError(`${error.message} (${effect}; read on with stream)`) : error;
}
