// stream with no id: a wait on all of a client's sessions.

import { SYSTEM_CLOCK } from "../../os/clock.ts";
import { CallError } from "../../protocol/errors.ts";
import { Pattern } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { type Result, withNotes } from "../../protocol/results.ts";
import { hasFailed, noMatchText } from "../../reply/status.ts";
import type { Session } from "../../session/session.ts";
import { presentStatus } from "../../session/status.ts";
import { race } from "../../session/wait.ts";
import { answer } from "../answer.ts";
import { hasReadEnd, knowsEnd, sessionsOf } from "../mentions.ts";
import { hasUnreadError } from "../older-output.ts";
import type { Read } from "../reads.ts";
import { secondsOf, timeLeft, waitAsAsked } from "../waits.ts";
import type { Context } from "./context.ts";
import { matchingUnread, searchAll } from "./search-all.ts";

type Stream = RequestOf<"stream">;

const MOST_NAMED = 12;

/** Waits on all this client's sessions, and reads the first that has a reason to reply. Without a wait, unread output is one. */
export async function streamAny(request: Stream, read: Read, context: Context): Promise<Result> {
  const { client, registry, caller } = context;
  const positionIn = (session: Session) => client.reader.positionIn(session);
  const own = () => (client.operator ? registry.live : sessionsOf(context).filter(({ replaced }) => !replaced));
  const hasUnread = (each: Session) =>
    each.ending?.state !== "stopped" && positionIn(each).offset < each.terminal.writtenByNow();
  // A mention has said that it failed, but not why.
  const isUnexplained = (each: Session) =>
    request.until === undefined &&
    each.ending &&
    hasFailed(each.ending) &&
    hasUnread(each) &&
    !hasReadEnd(positionIn(each));
  const isOver = (each: Session) =>
    each.ending !== undefined && knowsEnd(positionIn(each), !hasUnread(each)) && !isUnexplained(each);
  const unread = () => own().filter(hasUnread);
  const notOver = () => own().filter((session) => !isOver(session));
  const unreadNotes = (sessions: Session[]) => [
    ...naming("unread:", sessions),
    ...naming(
      "error in",
      sessions.filter((each) => request.grep === undefined && hasUnreadError(each, positionIn(each))),
    ),
  ];
  const open = notOver();
  if (open.length + unread().length === 0)
    throw new CallError("this client has no session to wait on; start one, or give an id");
  const asked = { ...request, isRead: true, oneOfMany: true };
  const waits = secondsOf(asked) > 0;
  let unsearched = false;
  const waitOn =
    (session: Session, timeout = asked.timeout) =>
    async (signal: AbortSignal) => {
      const waited = await waitAsAsked(session, { ...asked, timeout }, { registry, client, signal });
      unsearched ||= waited.missed?.unsearched === true;
      return { session, ...waited };
    };
  const stopSearches: ((() => void) | undefined)[] = [];
  const entered = new Set<Session>();
  const racerFor = (session: Session, timeout?: number) => {
    entered.add(session);
    stopSearches.push(read.prepare?.(session));
    return waitOn(session, timeout);
  };
  const racersFor = (sessions: Session[], timeout?: number) => sessions.map((each) => racerFor(each, timeout));
  const newcomers = () => notOver().filter((each) => !entered.has(each) && !client.reader.isReading(each));
  const secondsLeft = timeLeft(SYSTEM_CLOCK, asked);
  // One that a parallel call starts joins once that call has had its reply. A script's wait looks at others' in the end.
  const firstOfAll = async () =>
    (await race(racersFor(open), context.signal, (enter) =>
      client.reader.afterReading(() => {
        for (const racer of racersFor(newcomers(), secondsLeft())) enter(racer);
      }),
    )) ?? race(racersFor(newcomers(), 0), context.signal);
  const withoutMisses = async (sessions: Session[]) => {
    const results = await Promise.all(sessions.map((session) => waitOn(session)(context.signal)));
    return results.flatMap(({ session, missed }) => (missed ? [] : session));
  };

  // With nothing to wait for, each has its turn: a failure first, and then the one that was read longest ago.
  const races = waits && open.length > 0;
  const due = races ? [] : request.until === undefined ? unread() : await withoutMisses(unread());
  due.sort((a, b) => positionIn(a).serial - positionIn(b).serial);
  const next = due.find(({ ending }) => ending && hasFailed(ending)) ?? due[0];
  try {
    const first = await (next ? racerFor(next)(context.signal) : firstOfAll());
    if (first) {
      const result = await answer(first.session, first, read, context);
      const unshown = own().filter((each) => each !== first.session);
      const others = request.grep === undefined ? [] : await matchingUnread(unshown, request.grep, read, context);
      // One watcher's clean run must not pass for the news of all.
      const rest = unread().filter((session) => session !== first.session && !others.includes(session));
      return withNotes({ ...result, show: "id" }, [...naming("matches in", others), ...unreadNotes(rest)]);
    }
  } finally {
    for (const stop of stopSearches) stop?.();
  }
  // The last words of one whose end is known may be out of date, and end no wait. But they are no `no match` either.
  const matching = races && request.until !== undefined ? await withoutMisses(unread().filter(isOver)) : [];
  const nothing = request.until !== undefined ? noMatchText(unsearched) : waits ? "none finished" : "nothing unread";
  const notes = [naming("a match only in ended", matching)[0] ?? nothing, ...unreadNotes(unread())];
  if (request.grep !== undefined && request.until === undefined)
    return withNotes(await searchAll(request, new Pattern(request.grep), context, read), notes);
  const infos = await Promise.all(notOver().map(async (session) => session.info(await presentStatus(session))));
  return { kind: "list", sessions: infos, unlisted: 0, callerCwd: caller.cwd, notes };
}

/** A note that names these sessions, if there are any. */
function naming(words: string, sessions: Session[]): string[] {
  const more = sessions.length > MOST_NAMED ? [`+${sessions.length - MOST_NAMED}`] : [];
  return sessions.length > 0 ? [[words, ...sessions.slice(0, MOST_NAMED).map(({ id }) => id), ...more].join(" ")] : [];
}
