// A search can find nothing because of our own `AI_AGENT`, for which vitest leaves out what passing tests log.

import { PROGRAMS } from "../input/programs.ts";
import type { Session } from "../session/session.ts";
import type { Context } from "./actions/context.ts";

/** For a search that has found nothing. Once for each reader and session. */
export function hiddenLogNotes(session: Session, { condense, client: { reader } }: Context): string[] {
  if (!condense || reader.positionIn(session).knowsOfHiddenLogs) return [];
  if (!session.terminal.output.transcript.tail().texts.some((text) => PROGRAMS.hidesLogs.prints.test(text))) return [];
  reader.amend(session, { knowsOfHiddenLogs: true });
  return ["passing tests' logs need --reporter=default"];
}
