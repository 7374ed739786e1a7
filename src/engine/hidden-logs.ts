// A search can find nothing because of our own `AI_AGENT`, for which vitest leaves out what passing tests log.

import { PROGRAMS } from "../input/programs.ts";
import type { Session } from "../session/session.ts";
import type { Context } from "./actions/context.ts";

/** Under the totals stand the times, a watcher's hints and a prompt. */
const CLOSING_LINES = 9;
const SEEKS_FAILURE = /fail|err/i;

/** For a `grep` that has found nothing. Once for each reader and session. */
export function hiddenLogNotes(session: Session, grep: string, { condense, client: { reader } }: Context): string[] {
  const { output, state } = session.terminal;
  const { prints, command } = PROGRAMS.hidesLogs;
  if (!condense || SEEKS_FAILURE.test(grep) || reader.positionIn(session).knowsOfHiddenLogs) return [];
  const last = output.transcript.tail().texts.slice(-CLOSING_LINES);
  if (!last.some((text) => prints.test(text)) || !command.test(state.shell.commands.at(-1)?.text ?? session.command))
    return [];
  reader.amend(session, { knowsOfHiddenLogs: true });
  return ["passing tests' logs need --reporter=default"];
}
