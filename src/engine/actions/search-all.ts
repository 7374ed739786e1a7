// A search of every session.

import { Pattern } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import type { Part, Result } from "../../protocol/results.ts";
import { searchAcross } from "../../read/dropped.ts";
import { linesAfter } from "../../read/position.ts";
import { hasMatches, searchFullScreen, searchLog } from "../../read/search.ts";
import type { Session } from "../../session/session.ts";
import { lineAfter } from "../../wait/runs.ts";
import type { Read } from "../reads.ts";
import type { Context } from "./context.ts";

/** `read`: that of the wait before it, if there was one. */
export async function searchAll(
  request: RequestOf<"stream">,
  pattern: Pattern,
  context: Context,
  read?: Read,
): Promise<Result> {
  const sessions = [...context.registry.live, ...context.registry.ended.reverse()];
  const parts: Part[] = [];
  let found = 0;
  for (const session of sessions) {
    const { id, terminal } = session;
    await terminal.catchUp();
    const { transcript } = terminal.output;
    const search = { pattern, context: request.context, last: request.lines };
    const all = { gone: goneFrom(1, session), runs: transcript.runs(1), drops: read?.dropsIn?.(session) };
    for (const part of await searchAcross(transcript, all, (runs) => searchLog(runs, search, context))) {
      if (part.kind !== "matches") parts.push(part);
      else if (part.matches.length > 0) {
        parts.push({ ...part, matches: part.matches.map((match) => ({ ...match, id })) });
        found += part.more + part.matches.filter(({ index }) => index !== undefined).length;
      }
    }
    const onScreen = context.forModel ? searchFullScreen(terminal.output, pattern) : [];
    if (onScreen.length > 0)
      parts.push({ kind: "screen-matches", matches: onScreen.map((match) => ({ ...match, id })) });
    found += onScreen.length;
  }
  return { kind: "search", parts, sessions: sessions.length, found };
}

/** A reply about one session must not pass for a search of all. */
export async function matchingUnread(
  sessions: Session[],
  grep: string,
  read: Read,
  context: Context,
): Promise<Session[]> {
  const pattern = new Pattern(grep);
  const found: Session[] = [];
  for (const session of sessions) {
    await session.terminal.catchUp();
    const { output } = session.terminal;
    const position = context.client.reader.positionIn(session);
    const { runs } = linesAfter(output, position, output.transcript.tail());
    const unread = { runs, gone: goneFrom(lineAfter(position), session), drops: read.dropsIn?.(session) };
    const parts = await searchAcross(output.transcript, unread, (all) => searchLog(all, { pattern, last: 1 }, context));
    if (hasMatches(parts)) found.push(session);
  }
  return found;
}

function goneFrom(first: number, { id, terminal }: Session) {
  const last = terminal.output.transcript.first - 1;
  return first <= last ? { kind: "gone" as const, id, first, last } : undefined;
}
