// wait: for a pattern, a still screen, the exit, or else readiness. It reads nothing, so the reader's place stays.

import type { RequestOf } from "../../protocol/requests.ts";
import type { Context } from "./context.ts";
import { type SessionResult, waitAsAsked } from "./deliver.ts";

export async function wait(request: RequestOf<"wait">, context: Context): Promise<SessionResult> {
  const session = context.registry.get(request.id);
  const { transcript } = session.terminal.output;
  await session.terminal.catchUp();
  const place = context.client.reader.placeIn(session);
  // What is on the screen counts, and so does unread text that has scrolled off it, but not the caller's own echo.
  const bookmark = { line: Math.min(place.line, transcript.tail().first), seen: [] };
  const since = { bookmark, echoes: place.echoes, anyRow: true };
  const stillMs = request.still === undefined ? undefined : request.still * 1000;
  const { status, timedOut } = await waitAsAsked(session, request, context, { since, stillMs, exit: request.exit });
  return { kind: "session", session: session.info(status), parts: [], timedOut };
}
