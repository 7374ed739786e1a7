// The first step of an exchange: types once no person is in the way, and notes what the wait and the read must know of it.

import { countLines, type Stroke } from "../input/strokes.ts";
import { extended } from "../protocol/objects.ts";
import { takenAt } from "../read/echo.ts";
import { bookmarkAt, type ReadPosition } from "../read/position.ts";
import type { Since } from "../read/until.ts";
import { HeldError } from "../session/hold.ts";
import type { Session } from "../session/session.ts";
import type { Check, Typed } from "../session/typing-call.ts";
import type { Context } from "./actions/context.ts";
import { eraseLeftLine, waitForPerson } from "./held.ts";
import { ObstacleError } from "./obstacle.ts";
import { secondsOf, type Waiting } from "./waits.ts";

/** Echoes are dropped at each prompt; this bounds them where none comes. */
const MOST_ECHOES = 8;

interface Options {
  /** The reply is to have the echo. */
  showsEcho?: boolean;
  /** It may throw an `ObstacleError`. */
  check?: Check;
}

/** The time that a person keeps the input waiting comes out of the call's timeout. */
export async function typeWhenFree(
  session: Session,
  strokes: Stroke[],
  wait: Waiting,
  context: Context,
  options: Options,
) {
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
      const { typed, after, causedFrom } = await type(session, strokes, wait, context, options);
      return { typed, causedFrom, notes: () => [...notes, ...droppedNotes(typed)], wait: extended(left, after) };
    } catch (error) {
      if (error instanceof ObstacleError) return error;
      if (!(error instanceof HeldError)) throw error;
    }
  }
}

/** Resolves once the first piece is written. What was there until then cannot end the wait that follows. */
async function type(session: Session, strokes: Stroke[], wait: Waiting, context: Context, options: Options) {
  const { reader } = context.client;
  const { output, state } = session.terminal;
  let since: Since = { bookmark: reader.positionIn(session), echoes: [] };
  let failsAfter = 0;
  let readTo = Number.POSITIVE_INFINITY;
  const before = () => {
    // A person may have begun while this call waited for its turn.
    if (session.hold.held && strokes.length > 0) throw new HeldError();
    const screen = wait.until !== undefined && output.emulator.modes.alternate ? output.camera.take(true) : undefined;
    since = { bookmark: bookmarkAt(output.transcript.tail()), screen, echoes: [], afterInput: true };
    failsAfter = state.shell.serial;
    if (reader.positionIn(session).offset === output.end) readTo = since.bookmark.line;
  };
  const manner = { follows: context.follows === "input", guarded: context.condense, check: options.check };
  const typed = await session.typist.type(strokes, context.signal, before, manner);
  if (strokes.length > 0) session.noteTyping(reader);
  const position = reader.positionIn(session);
  const echoes = [...position.echoes, typed.echo].slice(-MOST_ECHOES);
  reader.move(session, {
    echoes: options.showsEcho ? position.echoes : echoes,
    typing: [...(position.typing ?? []), typed],
  });
  context.onUndelivered(() => {
    const untold = droppedNotes(typed).map((stopped) => ({ done: true, stopped }));
    if (untold.length > 0) reader.amend(session, { typing: [...(reader.positionIn(session).typing ?? []), ...untold] });
  });
  // Where nothing was unread, what the program draws anew above the input is the call's effect too.
  const causedFrom = () => {
    const line = takenAt(state, typed.echo);
    return line > typed.echo.line ? line : Math.min(line, readTo);
  };
  return { typed, causedFrom, after: { since: extended(since, { echoes }), failsAfter, typed } };
}

function droppedNotes({ dropped }: Typed): string[] {
  return [
    ...(dropped.bytes > 0 ? [`dropped ${dropped.bytes} unread input bytes`] : []),
    ...(dropped.lines > 0 ? [`dropped ${countLines(dropped.lines)} not yet typed`] : []),
  ];
}

/** What has become of the input of earlier calls, which goes on being typed after their replies. */
export function typingNotes({ typist }: Session, { typing = [] }: ReadPosition): string[] {
  const left = typist.linesLeft;
  return [
    ...typing.flatMap(({ stopped }) => stopped ?? []),
    ...(left > 0 ? [`${countLines(left)} still to type`] : []),
  ];
}
