// start: runs a program, types to it once it wants input, waits, and returns what it printed.

import { requestsHost } from "../../input/command-line.ts";
import { type Stroke, strokesOf } from "../../input/strokes.ts";
import { CallError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import { withNotes } from "../../protocol/results.ts";
import type { Session } from "../../session/session.ts";
import { waitFor } from "../../session/wait.ts";
import { anyOf, finishesRun, wantsInput } from "../../wait/goals.ts";
import type { SessionResult } from "../answer.ts";
import { afterEffect, answerUntyped, exchange } from "../exchange.ts";
import { readUnread } from "../reads.ts";
import { awaitRestart } from "../restarting-server.ts";
import { heldUpBy } from "../wait-goals.ts";
import { secondsOf, timeLeft } from "../waits.ts";
import type { Context } from "./context.ts";
import { partsOf } from "./stdin.ts";

export async function start(asked: RequestOf<"start">, context: Context): Promise<SessionResult> {
  // A key that has no name is refused before anything is started.
  const strokes = strokesOf(partsOf(asked));
  const { registry, client } = context;
  const awaited = registry.live.find(({ id }) => id === context.awaits);
  const request = awaited ? await onceServing(awaited, asked, context) : asked;
  const before = request.name === undefined ? undefined : registry.find(request.name);
  const keepsLog = before && context.forModel && isWorthKeeping(before, context);
  const wait = { ...request, orElse: awaited && heldUpBy(awaited) };
  const session = registry.start(request, context.caller, client, keepsLog);
  try {
    const result = await client.reader.whileReading(session, async () => {
      await context.started(session);
      if (strokes.length > 0) return typeWhenWanted(session, strokes, request, context);
      return exchange(session, { answers: request.answers, wait, read: readUnread(request) }, context);
    });
    const kept = keepsLog ? [`the last ${session.id} is now ${before.id}`] : [];
    return withNotes({ ...result, show: "id" }, kept);
  } catch (error) {
    throw afterEffect(`${session.id} was started`, error);
  }
}

/** A request to a server that reloads first gives that half of its timeout to do so. Returns it with the time that is left. */
async function onceServing(server: Session, request: RequestOf<"start">, context: Context) {
  const hasServed = context.client.reader.positionIn(server).ports.length > 0;
  if (!hasServed || !server.terminal.state.mayWatch || !requestsHost(request.command)) return request;
  const secondsLeft = timeLeft(server.events, request, context.overtimeMs);
  await awaitRestart(server, (secondsOf(request) * 1000) / 2, context.signal);
  return request.timeout ? { ...request, timeout: secondsLeft() } : request;
}

/** It failed, or has output that this reader has not had, other than its last words at a `stop`. */
function isWorthKeeping(session: Session, { client }: Context): boolean {
  const { ending, terminal, stoppedAt } = session;
  const unread = client.reader.positionIn(session).offset < (stoppedAt ?? terminal.output.end);
  return ending !== undefined && (unread || (ending.state !== "stopped" && ending.exitCode !== 0));
}

async function typeWhenWanted(session: Session, strokes: Stroke[], request: RequestOf<"start">, context: Context) {
  const secondsLeft = timeLeft(session.events, request, context.overtimeMs);
  const timeoutMs = (request.timeout || LIMITS.defaultWaitSeconds) * 1000;
  const limits = { timeoutMs, longestMs: context.overtimeMs?.(), signal: context.signal };
  const { timedOut } = await waitFor(session, anyOf(wantsInput(), finishesRun()), limits);
  const timeout = secondsLeft();
  const read = readUnread(request);
  let why = session.terminal.exited ? "it ended first" : timedOut ? "it has not asked for input yet" : undefined;
  try {
    const { answers, until } = request;
    // The caller has not seen the prompt, which may be a question of a start-up file's.
    const unseen: Context = { ...context, follows: "input" };
    if (!why) return await exchange(session, { strokes, answers, wait: { until, timeout }, read }, unseen);
  } catch (error) {
    // The caller needs the id and the prompt even so.
    if (!(error instanceof CallError) || session.terminal.state.input.untouched === false) throw error;
    why = error.message.replace(/^not typed: /, "");
  }
  return answerUntyped(session, `not typed: ${why}`, read, context);
}
