// stream: the log. What this reader has not seen, or a look back that leaves its place alone; of one session, or of all.

import { CallError } from "../../protocol/errors.ts";
import { Pattern } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { type Part, type Result, withNotes } from "../../protocol/results.ts";
import { searchAcross } from "../../read/dropped.ts";
import { linesAfter } from "../../read/position.ts";
import { searchFullScreen, searchLog } from "../../read/search.ts";
import { hasFailed, noMatchText } from "../../reply/status.ts";
import type { Session } from "../../session/session.ts";
import { presentStatus } from "../../session/status.ts";
import { race } from "../../session/wait.ts";
import { answer } from "../answer.ts";
import { exchange } from "../exchange.ts";
import { knowsEnd, sessionsOf } from "../mentions.ts";
import { type Read, readBack, readUnread } from "../reads.ts";
import { secondsOf, waitAsAsked } from "../waits.ts";
import type { Context } from "./context.ts";

type Stream = RequestOf<"stream">;

const MOST_NAMED = 12;

export async function stream(request: Stream, context: Context): Promise<Result> {
  const { id, grep, from, lines, since_last } = request;
  const wait = { ...request, isRead: true };
  const waits = secondsOf(wait) > 0;
  if (id === undefined && grep !== undefined && !waits) return searchAll(request, new Pattern(grep), context);
  if (request.column !== undefined && from === undefined)
    throw new CallError("column needs from, the number of the line to go on in");
  const lastOfAll = lines !== undefined && !(since_last && context.condense);
  const looksBack = from !== undefined || lastOfAll || !(since_last ?? grep === undefined);
  const read = looksBack ? readBack(request, waits) : readUnread(request);
  if (id === undefined && (waits || (context.condense && !looksBack))) return streamAny(request, read, context);
  return exchange(context.registry.get(id), { wait, read }, context);
}

/** Waits on all this client's sessions, and reads the first that has a reason to reply. Without a wait, unread output is one. */
async function streamAny(request: Stream, read: Read, context: Context): Promise<Result> {
  const { client, registry, caller } = context;
  const own = client.operator ? registry.live : sessionsOf(context);
  const isOver = (session: Session) => session.ending !== undefined && knowsEnd(client.reader.positionIn(session));
  const hasUnread = (session: Session) =>
    session.ending?.state !== "stopped" && client.reader.positionIn(session).offset < session.terminal.output.end;
  const open = own.filter((session) => !isOver(session));
  // With nothing left to wait for, the reply has the last words of one whose end was only mentioned, a failure's first.
  const asked = { ...request, isRead: true, oneOfMany: true };
  const waits = secondsOf(asked) > 0;
  const due = waits && open.length > 0 ? [] : own.filter(hasUnread);
  const next = due.find(({ ending }) => ending && hasFailed(ending)) ?? due[0];
  const sessions = next ? [next] : open;
  if (sessions.length === 0) throw new CallError("this client has no session to wait on; start one, or give an id");
  let unsearched = false;
  const waitOn = (session: Session) => async (signal: AbortSignal) => {
    const waited = await waitAsAsked(session, asked, { client, signal });
    unsearched ||= waited.missed?.unsearched === true;
    return { session, ...waited };
  };
  const stopSearches = sessions.map((session) => read.prepare?.(session));
  try {
    const first = await (next ? waitOn(next)(context.signal) : race(sessions.map(waitOn), context.signal));
    if (first) {
      const result = await answer(first.session, first, read, context);
      const others = request.grep === undefined ? [] : await matchingUnread(own, first.session, request.grep, context);
      // One watcher's clean run must not pass for the news of all.
      const rest = own.filter(
        (session) => session !== first.session && !others.includes(session) && hasUnread(session),
      );
      const notes = [...naming("matches in", others), ...naming("unread:", rest)];
      return withNotes({ ...result, show: "id" }, notes);
    }
  } finally {
    for (const stop of stopSearches) stop?.();
  }
  const unread = own.filter(hasUnread);
  // The last words of one whose end is known may be out of date, and end no wait. But they are no `no match` either.
  const matching: Session[] = [];
  for (const session of request.until === undefined ? [] : unread.filter(isOver))
    if (!(await waitOn(session)(context.signal)).missed) matching.push(session);
  const nothing = !waits ? "nothing unread" : request.until === undefined ? "none finished" : noMatchText(unsearched);
  const notes = [naming("a match only in ended", matching)[0] ?? nothing, ...naming("unread:", unread)];
  if (request.grep !== undefined && request.until === undefined)
    return withNotes(await searchAll(request, new Pattern(request.grep), context), notes);
  const infos = await Promise.all(sessions.map(async (session) => session.info(await presentStatus(session))));
  return { kind: "list", sessions: infos, unlisted: 0, callerCwd: caller.cwd, notes };
}

/** A reply about one session must not pass for a search of all. */
async function matchingUnread(sessions: Session[], shown: Session, grep: string, context: Context): Promise<Session[]> {
  const pattern = new Pattern(grep);
  const found: Session[] = [];
  for (const session of sessions.filter((each) => each !== shown)) {
    const { output } = session.terminal;
    const { runs } = linesAfter(output, context.client.reader.positionIn(session), output.transcript.tail());
    if ((await searchLog(runs, { pattern, last: 1 }, context)).matches.length > 0) found.push(session);
  }
  return found;
}

/** A note that names these sessions, if there are any. */
function naming(words: string, sessions: Session[]): string[] {
  const more = sessions.length > MOST_NAMED ? [`+${sessions.length - MOST_NAMED}`] : [];
  return sessions.length > 0 ? [[words, ...sessions.slice(0, MOST_NAMED).map(({ id }) => id), ...more].join(" ")] : [];
}

async function searchAll(request: Stream, pattern: Pattern, context: Context): Promise<Result> {
  const sessions = [...context.registry.live, ...context.registry.ended.reverse()];
  const parts: Part[] = [];
  let found = 0;
  for (const { id, terminal } of sessions) {
    await terminal.catchUp();
    const { transcript } = terminal.output;
    const search = { pattern, context: request.context, last: request.lines };
    const gone = transcript.first > 1 ? { kind: "gone" as const, id, first: 1, last: transcript.first - 1 } : undefined;
    for (const part of await searchAcross(transcript, { gone, runs: transcript.runs(1) }, (runs) =>
      searchLog(runs, search, context),
    )) {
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
