// stdin: types, waits, and returns what is new.

import { decodeEscapes } from "../../input/escapes.ts";
import { CallError, quote } from "../../protocol/errors.ts";
import type { InputPart, RequestOf } from "../../protocol/requests.ts";
import { bookmarkAt } from "../../read/reader.ts";
import type { Since } from "../../read/until.ts";
import type { Context } from "./context.ts";
import { deliverNews, type Reading, type SessionResult, saying, type Waiting, waitAsAsked } from "./deliver.ts";

/** Echoes are dropped at each prompt; this bounds them where none comes. */
const MOST_ECHOES = 8;

export function stdin(request: RequestOf<"stdin">, context: Context): Promise<SessionResult> {
  const parts: InputPart[] = [];
  if (request.data) parts.push({ text: decodeEscapes(request.data) });
  if (request.keys) parts.push({ keys: [request.keys].flat() });
  return type({ ...request, parts }, context);
}

export async function type(
  request: Waiting & Reading & { id?: string; parts: InputPart[] },
  context: Context,
): Promise<SessionResult> {
  const session = context.registry.get(request.id);
  const { reader } = context.client;
  const { output } = session.terminal;
  if (session.terminal.exited) {
    throw new CallError(`session ${quote(session.id)} has ended; stream shows how, and start runs it again`);
  }
  if (request.parts.length === 0 && request.until === undefined && request.timeout === undefined) {
    throw new CallError('nothing to type; give data or keys (Enter alone is data "\\r"), or read with stream');
  }

  let since: Since = { bookmark: reader.placeIn(session), echoes: [] };
  let command = 0;
  const typed = await session.typist.type(request.parts, context.signal, () => {
    const screen =
      request.until !== undefined && output.emulator.modes.alternate ? output.camera.take(true) : undefined;
    since = { bookmark: bookmarkAt(output.transcript.tail()), screen, echoes: [], afterInput: true };
    command = output.marks.command.serial;
  });
  try {
    if (request.parts.length > 0) session.noteTyping("model");
    const echoes = [...reader.placeIn(session).echoes, typed.echo].slice(-MOST_ECHOES);
    reader.move(session, { echoes });
    const goal = { since: { ...since, echoes }, failsAfter: command };
    const reply = waitAsAsked(session, request, context, goal).then((outcome) =>
      deliverNews(session, outcome, request, context),
    );
    const result = await saying("the input was sent", reply);
    const notes = result.notes ?? [];
    if (typed.droppedBytes > 0) notes.push(`dropped ${typed.droppedBytes} unread input bytes`);
    if (typed.refusal) notes.push(`the rest was not typed: ${typed.refusal}`);
    return { ...result, notes };
  } finally {
    typed.release();
  }
}
