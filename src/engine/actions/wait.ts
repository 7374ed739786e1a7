// wait: for a pattern, a still screen, the exit, or else readiness. It reads nothing, so the reader's place stays.
// wait-any: the same on several sessions, for the first that gets there.

import { CallError } from "../../protocol/errors.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import type { Session } from "../../session/session.ts";
import { statusAt, untoldFailures } from "../../session/status.ts";
import { race } from "../../session/wait.ts";
import type { SessionResult } from "../answer.ts";
import { type Waiting, waitAsAsked } from "../waits.ts";
import type { Context } from "./context.ts";

export async function wait(request: RequestOf<"wait">, context: Context): Promise<SessionResult> {
  return (await waitOn(context.registry.get(request.id), request, context)).result;
}

/** If none gets there in time, the result is that of the first. */
export async function waitAny(
  request: RequestOf<"wait-any">,
  { registry, client, signal }: Context,
): Promise<SessionResult> {
  const sessions = request.ids.map((id) => registry.get(id));
  const [usual] = sessions;
  if (!usual) throw new CallError("give at least one session to wait on");
  const waits = sessions.map(
    (session) => (each: AbortSignal) => waitOn(session, request, { registry, client, signal: each }),
  );
  const first =
    (await race(waits, signal)) ?? (await waitOn(usual, { ...request, timeout: 0 }, { registry, client, signal }));
  return { ...first.result, show: "id" };
}

async function waitOn(session: Session, asked: Waiting, context: Pick<Context, "registry" | "client" | "signal">) {
  await session.terminal.catchUp();
  const position = context.client.reader.positionIn(session);
  // What is on the screen counts, and so does unread text that has scrolled off it, but not the caller's own echo.
  const bookmark = { line: Math.min(position.line, session.terminal.output.transcript.tail().first), seen: [] };
  const since = { bookmark, echoes: position.echoes, anyRow: true };
  const { outcome, missed, given, ports, ending } = await waitAsAsked(session, { ...asked, since }, context);
  const status = {
    ...(ending ?? {
      ...statusAt(session, outcome.now),
      state: outcome.state,
      ...untoldFailures(session, position, given),
    }),
    ...(ports && { ports }),
    ...missed,
  };
  const result: SessionResult = {
    kind: "session",
    session: session.info(status),
    parts: [],
    timedOut: outcome.timedOut,
  };
  return { outcome, result };
}
