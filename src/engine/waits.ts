// From a request's `until` and `timeout` to the goal that it waits for.

import { LIMITS } from "../protocol/limits.ts";
import { patternOf } from "../protocol/pattern.ts";
import type { AwaitedLine, Status } from "../protocol/results.ts";
import { type Since, Until } from "../read/until.ts";
import { NOTHING, type Progress } from "../session/given.ts";
import type { Session } from "../session/session.ts";
import type { Typed } from "../session/typing-call.ts";
import { type Outcome, waitFor } from "../session/wait.ts";
import { anyOf, type Goal } from "../wait/goals.ts";
import { lineAfter } from "../wait/runs.ts";
import type { Context } from "./actions/context.ts";
import { LatestRun } from "./latest-run.ts";
import { sessionsOf } from "./mentions.ts";
import { ONLY_EARLIER_RUN } from "./older-output.ts";
import { roleOf } from "./roles.ts";
import { untakenNotes } from "./untaken-input.ts";
import { Upstream } from "./upstream.ts";
import { goalOf, runFails, stopsShort } from "./wait-goals.ts";

export interface Waiting {
  until?: string;
  /** In seconds, as is `still`. */
  timeout?: number;
  /** Wait for the screen to stay as it is for this long. */
  still?: number;
  /** Wait for the exit and nothing less. */
  exit?: boolean;
  /** A read, as opposed to a call that typed: it waits only if asked to, and not for a prompt that was there all along. */
  isRead?: boolean;
  /** One of several sessions: only a match, a failure or a new prompt is worth ending the others' waits for. */
  oneOfMany?: boolean;
  /** The text that `until` looks at; by default, what the reader has not seen. */
  since?: Since;
  /** A failed shell command ends a wait for `until` if it is later than this one; by default, than the last one told. */
  failsAfter?: number;
  /** Once this has stopped short, what the caller waits for will not come. */
  typed?: Typed;
  /** Another reason to end the wait. */
  orElse?: Goal;
}

export interface Waited {
  outcome: Outcome;
  /** Where `until` did not match. */
  missed?: Pick<Status, "noMatch" | "unsearched">;
  /** Where it did: gives the line, if one matches by itself. */
  awaited?(): AwaitedLine | undefined;
  /** What others had been given before this call. Whoever started the session comes after nobody. */
  given: Progress;
  /** Ports that the reader does not know of, or those of a server that ended the wait. */
  ports?: number[];
  ending?: Status;
  notes?: string[];
}

export function secondsOf({ timeout, until, isRead }: Waiting): number {
  return timeout ?? (isRead && until === undefined ? 0 : LIMITS.defaultWaitSeconds);
}

/** For a call that waits several times: gives the timeout of the next. In overtime each has its own, as each step is headway. */
export function timeLeft(clock: { now(): number }, asked: Waiting, overtimeMs?: Context["overtimeMs"]): () => number {
  const seconds = secondsOf(asked);
  const deadline = clock.now() + seconds * 1000;
  return () => Math.min(seconds, Math.max(0, deadline - clock.now(), overtimeMs?.() ?? 0) / 1000);
}

export async function waitAsAsked(
  session: Session,
  asked: Waiting,
  context: Pick<Context, "registry" | "client" | "signal" | "overtimeMs" | "condense" | "awaits">,
): Promise<Waited> {
  const position = context.client.reader.positionIn(session);
  const given = session.owner === context.client ? NOTHING : session.given.progress;
  const pattern = patternOf(asked.until);
  const since = asked.since ?? {
    bookmark: position.matched ?? position,
    screen: position.screen,
    echoes: position.echoes,
  };
  const until = pattern && new Until(session.terminal.state, pattern, since);
  const timeoutMs = secondsOf(asked) * 1000;
  const isRead = asked.isRead === true && asked.still === undefined;
  const peeks = roleOf(session, context.client) === "onlooker";
  const latest = new LatestRun(
    session,
    session.edits.of(context.client.reader, peeks),
    isRead,
    lineAfter(since.bookmark),
  );
  const stillTyping = position.typing?.filter(({ done }) => !done) ?? [];
  const upstream = new Upstream(session, isRead ? sessionsOf(context) : []);
  const ofLatestRun = (goal: Goal) => upstream.holds(latest.holds(goal));
  const goals = [
    ofLatestRun(goalOf(session, asked, position, until, latest, context.condense)),
    ...(context.condense && isRead && until ? [ofLatestRun(runFails(session.terminal.state, position, until))] : []),
    ...(isRead && context.awaits === session.id ? [ofLatestRun(latest.isUnmoved)] : []),
    stopsShort(asked.typed ? [asked.typed] : context.condense && !until ? stillTyping : []),
    ...(asked.orElse ? [asked.orElse] : []),
  ];
  const longestMs = context.overtimeMs?.();
  const limits = { timeoutMs, longestMs, peeks, signal: context.signal, afterInput: asked.typed !== undefined };
  const stopWatching = until?.watchDrops();
  // What follows a reply tells something only where the reader is the one who edits.
  const isOwnWait = timeoutMs > 0 && session.owner === context.client;
  if (isOwnWait) session.events.emit({ type: "wait" });
  const outcome = await waitFor(session, anyOf(...goals), limits).finally(stopWatching);

  if (isOwnWait) session.events.emit({ type: "reply", matched: outcome.state === "matched" });
  const ended = outcome.state === session.ending?.state;
  const met = !until || (ended ? await until.matches(true) : until.found);
  const missed = met ? undefined : { noMatch: true, ...(until.skipped && { unsearched: true }) };
  const awaited = until && met ? () => until.awaitedLine : undefined;
  if (ended) return { outcome, missed, awaited, given, ending: await session.endedStatus() };
  const notes = timeoutMs > 0 ? [...(await latest.notes(outcome)), ...(await upstream.notes())] : [];
  if (timeoutMs === 0 && isRead && context.condense) notes.push(...(await latest.glanceNotes(outcome)));
  if (missed && until?.outdated) notes.unshift(asked.typed ? "only the command before matches" : ONLY_EARLIER_RUN);
  if (asked.typed) notes.push(...untakenNotes(session.terminal.state, outcome.now, asked.typed, context.condense));
  const unlisted = !outcome.ports && outcome.now.verdict !== "ready" && timeoutMs > 0 ? await session.ports() : [];
  const ports = unlisted.some((port) => !position.ports.includes(port)) ? unlisted : outcome.ports;
  return { outcome, missed, awaited, given, ports, notes };
}
