// Waits on a session until there is a reason to reply, and says which reason it was.

import type { Status } from "../protocol/results.ts";
import type { Place } from "../read/reader.ts";
import type { Until } from "../read/until.ts";
import type { Session } from "../session/session.ts";
import type { Assessment } from "./readiness.ts";

export interface Goal {
  timeoutMs: number;
  signal: AbortSignal;
  /** The caller's place: what it has been told does not end a wait again. */
  place: Place;
  until?: Until;
  /** A failed shell command ends a wait for `until` if it is later than this one; by default, than the last one told. */
  failsAfter?: number;
  /** A read, as opposed to a call that typed: a program that was ready all along is not what it waits for. */
  needsNews?: boolean;
  /** Wait for the screen to stay as it is for this long. */
  stillMs?: number;
  /** Wait for the exit and nothing less. */
  exit?: boolean;
}

export interface Outcome {
  status: Status;
  /** The program is waiting for input, whichever state is reported. */
  waiting: boolean;
  timedOut?: boolean;
}

/** After a match, the rest of the line, a prompt or the exit is usually a moment away, and saves a call. */
const AFTER_MATCH = { calmMs: 25, mostMs: 150 };
/** A screen may be only half drawn at the match. */
const AFTER_MATCH_ON_SCREEN = { calmMs: 150, mostMs: 1000 };
/** How long a server must be idle. One that the caller knows of may just be a test suite between tests. */
const SERVER_IDLE_MS = { newPort: 300, knownPort: 1000 };
const PORT_CHECK_MS = 500;
/** With this much output between two looks, the next look is left until later. */
const FLOOD_BYTES = 2048;
const FLOOD_PAUSE_MS = 10;
/** The kernel gives no event when a process blocks, so it is asked again: at once after output, this rarely in the end. */
const LONGEST_PAUSE_MS = 50;

export async function wait(session: Session, goal: Goal): Promise<Outcome> {
  const { terminal } = session;
  const { output } = terminal;
  const { place, until, signal } = goal;
  const started = performance.now();
  const still = stillness(session);
  const server = serverWatch(session, goal);
  let matchedAt: number | undefined;

  for (let offset = output.end; ; ) {
    signal.throwIfAborted();
    const lookedAt = performance.now();
    const now = await session.assess();
    const ended = session.ending;
    if (matchedAt === undefined && (await until?.matches(ended !== undefined))) matchedAt = performance.now();
    const noMatch = until !== undefined && matchedAt === undefined;
    if (ended) return { status: { ...(await session.endedStatus()), ...(noMatch && { noMatch }) }, waiting: false };

    const elapsed = performance.now() - started;
    const left = goal.timeoutMs - elapsed;
    const end = (state: Status["state"], ports?: number[]) => outcome(session, goal, now, state, noMatch, ports);
    if (matchedAt !== undefined) {
      const grace = output.transcript.writer.alternate ? AFTER_MATCH_ON_SCREEN : AFTER_MATCH;
      const over = now.verdict || left <= 0 || performance.now() - matchedAt >= grace.mostMs;
      if (over || (terminal.calmMs >= grace.calmMs && !now.busy && !terminal.exited)) return end("matched");
    } else if (until) {
      const { serial, status } = output.marks.command;
      if (now.verdict && status !== 0 && serial > (goal.failsAfter ?? place.command) && session.readiness.shellDone)
        return end(now.verdict);
    } else if (goal.stillMs !== undefined) {
      if (still() >= goal.stillMs) return end(now.verdict ?? "quiet");
    } else if (!goal.exit) {
      const stale =
        goal.needsNews && output.fed === place.offset && (place.state === "ready" || place.state === "quiet");
      const ports = now.verdict === "ready" || left <= 0 ? undefined : await server(now);
      if (ports) return end("running", ports);
      if (now.verdict && !stale) return end(now.verdict);
    }
    if (left <= 0) return { ...(await end(now.verdict ?? "running")), timedOut: true };

    // Looking must stay a small part of the daemon's time, however large the job or the flood.
    const cost = performance.now() - lookedAt;
    const restMs = output.end - offset > FLOOD_BYTES ? FLOOD_PAUSE_MS : 0;
    offset = output.end;
    if (session.ending) continue;
    if (restMs > 0) await terminal.sleep(Math.min(left, Math.max(restMs, Math.min(cost * 2, 100))), false, signal);
    else if (output.fed === output.end)
      await terminal.sleep(Math.min(left, LONGEST_PAUSE_MS, terminal.calmMs / 5), true, signal);
  }
}

async function outcome(
  session: Session,
  goal: Goal,
  now: Assessment,
  state: Status["state"],
  noMatch: boolean,
  found?: number[],
): Promise<Outcome> {
  const { terminal } = session;
  const { marks } = terminal.output;
  const status: Status = { state };
  if (marks.prompt && marks.command.status !== 0 && marks.command.serial > goal.place.command)
    status.commandStatus = marks.command.status;
  if (!found && now.verdict !== "ready" && goal.timeoutMs > 0) {
    const ports = await session.ports();
    if (ports.some((port) => !goal.place.ports.includes(port))) status.ports = ports;
  } else if (found) status.ports = found;
  if (now.hiddenInput) status.hiddenInput = true;
  if (noMatch) status.noMatch = true;
  if (terminal.pty.unsentBytes > 0) status.unsentBytes = terminal.pty.unsentBytes;
  return { status, waiting: now.verdict !== undefined };
}

/** Gives the ports of a server that has gone idle, when that is news to the caller. */
function serverWatch(session: Session, { place }: Goal): (now: Assessment) => Promise<number[] | undefined> {
  let checkedAt = Number.NEGATIVE_INFINITY;
  let busyAt = Number.NEGATIVE_INFINITY;
  return async ({ busy }) => {
    const now = performance.now();
    const { calmMs, output, stamp } = session.terminal;
    // A server's own timers make it run now and then; only being caught at it twice running is work.
    const working = busy && now - busyAt <= 2 * LONGEST_PAUSE_MS;
    if (busy) busyAt = now;
    if (working) checkedAt = Math.max(checkedAt, now - PORT_CHECK_MS + SERVER_IDLE_MS.newPort);
    if (busy || calmMs < SERVER_IDLE_MS.newPort || now - checkedAt < PORT_CHECK_MS) return undefined;
    checkedAt = now;
    const ports = await session.ports();
    const isNew = ports.some((port) => !place.ports.includes(port));
    const hasSpoken = ports.length > 0 && output.fed > place.offset && calmMs >= SERVER_IDLE_MS.knownPort;
    return (isNew || hasSpoken) && session.terminal.stamp === stamp ? ports : undefined;
  };
}

/** Gives how long the screen has looked the same, counting from its first call. */
function stillness({ terminal: { output } }: Session): () => number {
  let last = { fed: -1, picture: "", at: 0 };
  return () => {
    if (output.fed !== last.fed) {
      const picture = output.transcript.tail().first + JSON.stringify(output.camera.take(true).rows);
      last = { fed: output.fed, picture, at: picture === last.picture ? last.at : performance.now() };
    }
    return performance.now() - last.at;
  };
}

/** The state right now, without waiting. */
export async function presentStatus(session: Session, place: Place, signal: AbortSignal): Promise<Status> {
  return (await wait(session, { timeoutMs: 0, signal, place })).status;
}
