// One exchange with a session: type, wait, read. Every action that does any of the three does it here, under one abort signal.

import { countLines, type Stroke } from "../input/strokes.ts";
import { CallError } from "../protocol/errors.ts";
import type { Part, Result, Status } from "../protocol/results.ts";
import { dependsOnMode, type TakesKeys } from "../read/painted.ts";
import { bookmarkAt, type ReadPosition } from "../read/position.ts";
import type { Since } from "../read/until.ts";
import { HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";
import { statusAt, untoldFailures } from "../session/status.ts";
import type { Typed } from "../session/typing-call.ts";
import { isWaiting } from "../wait/observation.ts";
import type { Context } from "./actions/context.ts";
import { eraseLeftLine, waitForPerson } from "./held.ts";
import type { Read } from "./reads.ts";
import { secondsOf, type Waited, type Waiting, waitAsAsked } from "./waits.ts";

export type SessionResult = Extract<Result, { kind: "session" }>;

export interface Exchange {
  strokes?: Stroke[];
  wait: Waiting;
  read: Read;
}

/** Echoes are dropped at each prompt; this bounds them where none comes. */
const MOST_ECHOES = 8;

export function exchange(
  session: Session,
  { strokes, wait, read }: Exchange,
  context: Context,
): Promise<SessionResult> {
  return context.client.reader.whileReading(session, async () => {
    const input = strokes && (await typeWhenFree(session, strokes, wait, context));
    if (input instanceof HeldError) return answerHeld(session, input, read, context);
    const stopSearch = read.prepare?.(session);
    try {
      const waited = await waitAsAsked(session, { ...wait, ...input?.after }, context);
      const result = await answer(session, waited, read, context, input?.typed.echo.line);
      return {
        ...result,
        notes: [...(result.notes ?? []), ...(input ? [...input.notes, ...droppedNotes(input.typed)] : [])],
      };
    } catch (error) {
      throw input ? afterEffect("the input was sent", error) : error;
    } finally {
      stopSearch?.();
      input?.typed.release();
    }
  });
}

/** The time that a person keeps the input waiting comes out of the call's timeout. */
async function typeWhenFree(session: Session, strokes: Stroke[], wait: Waiting, context: Context) {
  const { hold, events } = session;
  const deadline = events.now() + secondsOf(wait) * 1000;
  for (let left = wait; ; ) {
    if (hold.held && strokes.length > 0) {
      const held = await waitForPerson(session, deadline, context.signal);
      if (held) return held;
      left = { ...wait, timeout: Math.max(0, deadline - events.now()) / 1000 };
    }
    try {
      const notes = (await eraseLeftLine(session, strokes)) ? ["erased a person's unfinished line"] : [];
      const { typed, after } = await type(session, strokes, wait, context);
      return { typed, notes, after: { ...left, ...after } };
    } catch (error) {
      if (!(error instanceof HeldError)) throw error;
    }
  }
}

/** A model is told what is new, with a note. A script would read on as if it had typed, so it gets an error. */
export async function answerHeld(session: Session, held: HeldError, read: Read, context: Context) {
  if (!context.forModel) throw new CallError(`${held.message}; nothing was sent`);
  const result = await answer(session, await waitAsAsked(session, { timeout: 0 }, context), read, context);
  return { ...result, notes: [...(result.notes ?? []), held.message] };
}

/** Resolves once the first piece is written. What was there until then cannot end the wait that follows. */
async function type(session: Session, strokes: Stroke[], wait: Waiting, { client: { reader }, signal }: Context) {
  const { output, state } = session.terminal;
  let since: Since = { bookmark: reader.positionIn(session), echoes: [] };
  let failsAfter = 0;
  const typed = await session.typist.type(strokes, signal, () => {
    // A person may have begun while this call waited for its turn.
    if (session.hold.held && strokes.length > 0) throw new HeldError();
    const screen = wait.until !== undefined && output.emulator.modes.alternate ? output.camera.take(true) : undefined;
    since = { bookmark: bookmarkAt(output.transcript.tail()), screen, echoes: [], afterInput: true };
    failsAfter = state.shell.serial;
  });
  if (strokes.length > 0) session.noteTyping("model");
  const position = reader.positionIn(session);
  const echoes = [...position.echoes, typed.echo].slice(-MOST_ECHOES);
  reader.move(session, { echoes, typing: [...(position.typing ?? []), typed] });
  return { typed, after: { since: { ...since, echoes }, failsAfter, typed } };
}

/** Reads what a wait has brought, and notes in the reader's position what it has now been told. */
export async function answer(
  session: Session,
  { outcome, noMatch, ports, ending }: Waited,
  read: Read,
  context: Context,
  causedFrom?: number,
): Promise<SessionResult> {
  const { reader } = context.client;
  const { output, state } = session.terminal;
  const waiting = !ending && isWaiting(outcome.now);
  const raw = await takesKeys(session, reader.positionIn(session), waiting);

  // From here to the move nothing may wait, or a parallel call would be given the same lines.
  context.signal.throwIfAborted();
  const position = reader.positionIn(session);
  const matched = outcome.state === "matched";
  const reading = read({ session, position, waiting, raw, matched, causedFrom }, context);
  const noStatus = waiting && outcome.now.noStatus;
  const status: Status = {
    ...(ending ?? { ...statusAt(session, outcome.now), state: outcome.state }),
    ...untoldFailures(session, position),
    ...(ports && { ports }),
    ...(noStatus && !position.noStatus && { noStatus }),
    ...(session.personInputs > position.personInputs && { personTyped: true }),
  };
  const told: Partial<ReadPosition> = {
    state: status.state,
    waitedTo: output.fed,
    command: state.shell.serial,
    personInputs: session.personInputs,
    ports: ports ?? (status.state === "ready" ? [] : position.ports),
    noStatus: noStatus || (position.noStatus && !state.shell.prompt),
    typing: position.typing?.filter(({ done }) => !done),
    ...reading.change,
  };
  const untyped = typingNotes(session, position);
  context.onUndelivered(reader.move(session, told));
  session.given = { line: Math.max(session.given.line, lastLineOf(told)), command: state.shell.serial };

  const parts: Part[] = await reading.parts;
  const unsearched = reading.foundNothing?.(parts) && parts.some(({ kind }) => kind === "gone");
  if (noMatch || (reading.foundNothing?.(parts) && !unsearched)) status.noMatch = true;
  const undrawn =
    ending && output.fed < output.end ? [`${output.end - output.fed} bytes still to draw: read again`] : [];
  const notes = [...undrawn, ...(unsearched ? ["none in the kept lines"] : []), ...(reading.notes ?? [])];
  return { kind: "session", session: session.info(status), parts, notes: [...notes, ...untyped] };
}

/** For a failure that comes after a call has had its effect, which the caller must not repeat. */
export function afterEffect(effect: string, error: unknown): unknown {
  return error instanceof CallError ? new CallError(`${error.message} (${effect}; read on with stream)`) : error;
}

/** Whether the terminal may be in raw mode. It is asked only where the reply depends on it. */
async function takesKeys({ terminal }: Session, position: ReadPosition, waiting: boolean): Promise<TakesKeys> {
  if (!dependsOnMode(terminal.state, position, waiting)) return false;
  const mode = await terminal.mode();
  return mode ? !mode.canonical : waiting && !terminal.exited && "perhaps";
}

function lastLineOf({ unfinished = 0 }: Partial<ReadPosition>): number {
  return unfinished - 1;
}

function droppedNotes({ dropped }: Typed): string[] {
  return [
    ...(dropped.bytes > 0 ? [`dropped ${dropped.bytes} unread input bytes`] : []),
    ...(dropped.lines > 0 ? [`dropped ${countLines(dropped.lines)} not yet typed`] : []),
  ];
}

function typingNotes({ typist }: Session, { typing = [] }: ReadPosition): string[] {
  const left = typist.linesLeft;
  return [
    ...typing.flatMap(({ stopped }) => stopped ?? []),
    ...(left > 0 ? [`${countLines(left)} still to type`] : []),
  ];
}
