// start: runs a program, waits, and returns what it printed.

import type { RequestOf } from "../../protocol/requests.ts";
import type { Context } from "./context.ts";
import { deliverNews, type SessionResult, saying, unreadSince, waitAsAsked } from "./deliver.ts";

export async function start(request: RequestOf<"start">, context: Context): Promise<SessionResult> {
  const session = context.registry.start(request, context.caller, context.client);
  await context.started(session);
  const reply = waitAsAsked(session, request, context, { since: unreadSince(session, context) }).then((outcome) =>
    deliverNews(session, outcome, request, context),
  );
  return { ...(await saying(`${session.id} was started`, reply)), show: "id" };
}
