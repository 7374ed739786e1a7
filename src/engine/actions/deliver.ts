// The steps that waiting actions share: wait, gather what is new, filter it, and move the reader's place.

import { CallError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { patternOf } from "../../protocol/pattern.ts";
import type { Part, Result, Status } from "../../protocol/results.ts";
import type { Place } from "../../read/reader.ts";
import { hasMatches, searchLog, searchScreen } from "../../read/search.ts";
import { newsOf, rawNewsOf, takesKeys } from "../../read/unread.ts";
import { type Since, Until } from "../../read/until.ts";
import type { Session } from "../../session/session.ts";
import { type Goal, type Outcome, wait } from "../../wait/wait.ts";
import type { Context } from "./context.ts";

export type SessionResult = Extract<Result, { kind: "session" }>;

export interface Waiting {
  until?: string;
  timeout?: number;
}

export interface Reading {
  grep?: string;
  context?: number;
  strip_ansi?: boolean;
}

/** Waits as `request` asks. A read, which `needsNews`, waits only if it is given `timeout` or `until`. */
export async function waitAsAsked(
  session: Session,
  request: Waiting,
  { client, signal }: Context,
  goal: Partial<Goal> & { since: Since },
): Promise<Outcome> {
  const pattern = patternOf(request.until);
  const seconds = request.timeout ?? (goal.needsNews && !pattern ? 0 : LIMITS.defaultWaitSeconds);
  const until = pattern && new Until(session.terminal.output, pattern, goal.since);
  // A session is in use for as long as somebody waits on it.
  session.usedAt = performance.now() + seconds * 1000;
  try {
    return await wait(session, {
      timeoutMs: seconds * 1000,
      signal,
      place: client.reader.placeIn(session),
      until,
      ...goal,
    });
  } finally {
    session.usedAt = performance.now();
  }
}

/** What a reader has not seen, which is what `stream`'s `until` looks at. */
export function unreadSince(session: Session, { client }: Context): Since {
  const place = client.reader.placeIn(session);
  return { bookmark: place, screen: place.screen, echoes: place.echoes };
}

export async function deliverNews(
  session: Session,
  outcome: Outcome,
  reading: Reading,
  context: Context,
): Promise<SessionResult> {
  const { reader } = context.client;
  const raw = await takesKeys(session, reader.placeIn(session), outcome.waiting);
  // From here to the move nothing may wait, or a parallel call would be given the same lines.
  const place = reader.placeIn(session);
  const asWritten = reading.strip_ansi === false && reading.grep === undefined;
  const news = asWritten
    ? rawNewsOf(session.terminal.output, place, context.uncut)
    : newsOf(session, place, outcome.waiting, raw);
  const result = tell(session, outcome.status, news.parts, context, news.change);
  const pattern = patternOf(reading.grep);
  if (!pattern) return result;

  const filter = async (part: Part): Promise<Part> => {
    if (part.kind === "log") return searchLog(part.runs, { pattern, context: reading.context }, context);
    if (part.kind !== "repaint") return part;
    // The reader has not seen this screen after all, so the next must not be a diff against it.
    reader.move(session, { screen: undefined });
    return { kind: "screen-matches", matches: searchScreen(part.screen, pattern, part.before ? 1 : part.from) };
  };
  result.parts = await Promise.all(news.parts.map(filter));
  if (!hasMatches(result.parts)) result.session.noMatch = true;
  return result;
}

/** Builds a session's result, and notes in the reader's place what it has now been told. */
export function tell(
  session: Session,
  status: Status,
  parts: Part[],
  context: Context,
  change: Partial<Place> = {},
): SessionResult {
  const { reader } = context.client;
  const place = reader.placeIn(session);
  context.signal.throwIfAborted();
  context.onUndelivered(() => reader.restore(session, place));
  const { marks } = session.terminal.output;
  reader.move(session, {
    state: status.state,
    command: status.commandStatus || marks.command.status === 0 ? marks.command.serial : place.command,
    personInputs: session.personInputs,
    ports: status.ports ?? (status.state === "ready" ? [] : place.ports),
    ...change,
  });
  const personTyped = session.personInputs > place.personInputs || undefined;
  const { end, fed } = session.terminal.output;
  const notes = session.ending && fed < end ? [`${end - fed} bytes still to draw: read again`] : undefined;
  return { kind: "session", session: session.info({ ...status, personTyped }), parts, notes };
}

/** For a failure that comes after a call has had its effect, which the caller must not repeat. */
export async function saying<T>(effect: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof CallError ? new CallError(`${error.message} (${effect}; read on with stream)`) : error;
  }
}
