// stream with no id: a wait on all of a client's sessions, or a search of every session.

import { CallError } from "../../protocol/errors.ts";
import { Pattern } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { type Part, type Result, withNotes } from "../../protocol/results.ts";
import { searchAcross } from "../../read/dropped.ts";
import { linesAfter } from "../../read/position.ts";
import { hasMatches, searchFullScreen, searchLog } from "../../read/search.ts";
import { hasFailed, noMatchText } from "../../reply/status.ts";
import type { Session } from "../../session/session.ts";
import { presentStatus } from "../../session/status.ts";
import { race } from "../../session/wait.ts";
import { lineAfter } from "../../wait/runs.ts";
import { answer } from "../answer.ts";
import { knowsEnd, sessionsOf } from "../mentions.ts";
import type { Read } from "../reads.ts";
import { secondsOf, waitAsAsked } from "../waits.ts";
import type { Context } from "./context.ts";

type Stream = RequestOf<"stream">;

const MOST_NAMED = 12;

/** Waits on all this client's sessions, and reads the first that has a reason to reply. Without a wait, unread output is one. */
export async function streamAny(request: Stream, read: Read, context: Context): Promise<Result> {
  const { client, registry, caller } = context;
  const positionIn = (session: Session) => client.reader.positionIn(session);
  const own = () => (client.operator ? registry.live : sessionsOf(context).filter(({ replaced }) => !replaced));
  const isOver = (session: Session) => session.ending !== undefined && knowsEnd(positionIn(session));
  const unread = () =>
    own().filter((each) => each.ending?.state !== "stopped" && positionIn(each).offset < each.terminal.output.end);
  const notOver = () => own().filter((session) => !isOver(session));
  const open = notOver();
  if (open.length + unread().length === 0)
    throw new CallError("this client has no session to wait on; start one, or give an id");
  const asked = { ...request, isRead: true, oneOfMany: true };
  const waits = secondsOf(asked) > 0;
  let unsearched = false;
  const waitOn =
    (session: Session, timeout = asked.timeout) =>
    async (signal: AbortSignal) => {
      const waited = await waitAsAsked(session, { ...asked, timeout }, { client, signal });
      unsearched ||= waited.missed?.unsearched === true;
      return { session, ...waited };
    };
  const withoutMisses = async (sessions: Session[]) => {
    const results = await Promise.all(sessions.map((session) => waitOn(session)(context.signal)));
    return results.flatMap(({ session, missed }) => (missed ? [] : session));
  };

  // With nothing to wait for, each has its turn: a failure first, and then the one that was read longest ago.
  const races = waits && open.length > 0;
  const due = races ? [] : request.until === undefined ? unread() : await withoutMisses(unread());
  due.sort((a, b) => positionIn(a).serial - positionIn(b).serial);
  const next = due.find(({ ending }) => ending && hasFailed(ending)) ?? due[0];
  const stopSearches = (next ? [next] : open).map((session) => read.prepare?.(session));
  try {
    const firstOf = (sessions: Session[], timeout?: number) =>
      race(
        sessions.map((each) => waitOn(each, timeout)),
        context.signal,
      );
    // One that a parallel call has started meanwhile is looked at in the end.
    const newcomers = () => notOver().filter((each) => !open.includes(each) && !client.reader.isReading(each));
    const first = next
      ? await waitOn(next)(context.signal)
      : ((await firstOf(open)) ?? (await firstOf(newcomers(), 0)));
    if (first) {
      const result = await answer(first.session, first, read, context);
      const others =
        request.grep === undefined
          ? []
          : await matchingUnread(
              own().filter((each) => each !== first.session),
              request.grep,
              read,
              context,
            );
      // One watcher's clean run must not pass for the news of all.
      const rest = unread().filter((session) => session !== first.session && !others.includes(session));
      return withNotes({ ...result, show: "id" }, [...naming("matches in", others), ...naming("unread:", rest)]);
    }
  } finally {
    for (const stop of stopSearches) stop?.();
  }
  // The last words of one whose end is known may be out of date, and end no wait. But they are no `no match` either.
  const matching = races && request.until !== undefined ? await withoutMisses(unread().filter(isOver)) : [];
  const nothing = request.until !== undefined ? noMatchText(unsearched) : waits ? "none finished" : "nothing unread";
  const notes = [naming("a match only in ended", matching)[0] ?? nothing, ...naming("unread:", unread())];
  if (request.grep !== undefined && request.until === undefined)
    return withNotes(await searchAll(request, new Pattern(request.grep), context, read), notes);
  const infos = await Promise.all(notOver().map(async (session) => session.info(await presentStatus(session))));
  return { kind: "list", sessions: infos, unlisted: 0, callerCwd: caller.cwd, notes };
}

/** A reply about one session must not pass for a search of all. */
async function matchingUnread(sessions: Session[], grep: string, read: Read, context: Context): Promise<Session[]> {
  const pattern = new Pattern(grep);
  const found: Session[] = [];
  for (const session of sessions) {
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

/** A note that names these sessions, if there are any. */
function naming(words: string, sessions: Session[]): string[] {
  const more = sessions.length > MOST_NAMED ? [`+${sessions.length - MOST_NAMED}`] : [];
  return sessions.length > 0 ? [[words, ...sessions.slice(0, MOST_NAMED).map(({ id }) => id), ...more].join(" ")] : [];
}

/** `read`: that of the wait before it, if there was one. */
export async function searchAll(request: Stream, pattern: Pattern, context: Context, read?: Read): Promise<Result> {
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
