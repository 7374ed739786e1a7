// `start` with the `id` of a live session: runs a command, then awaits what it set off there. An edit and the watcher's
// next run, or a request and the server's log, are one call.

import { type CallOptions, textOf, withNote } from "../engine/engine.ts";
import type { Answer } from "../engine/methods/call.ts";
import { onlyRequests, requestsHost } from "../input/command-line.ts";
import { CallError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Request, RequestOf } from "../protocol/requests.ts";
import { hasEnded, type Result } from "../protocol/results.ts";

export type Call = (
  request: Request,
  form: Pick<CallOptions, "replyBytes" | "uncut" | "awaits" | "namesSpared">,
) => Promise<Answer>;

export interface Awaiting extends Answer {
  /** Where `result` is that of the session that was awaited, and the command took all its time. */
  ofCommand?: Result;
  /** The session was given only a moment for its log, so its `running` is no sign of unfinished work. */
  isGlance?: boolean;
}

/** For the id in the second status line, and a note in each. */
const SPARE_BYTES = 200;
/** A server that logs a request has done so by then. Many log none. */
const REQUEST_LOG_SECONDS = 1.5;

async function sessionOf(call: Call, id: string) {
  const answer = await call({ action: "term-size", id }, { uncut: true }).catch(() => undefined);
  return answer?.result.kind === "session" ? answer.result.session : undefined;
}

export async function isLive(call: Call, id: string): Promise<boolean> {
  const session = await sessionOf(call, id);
  return session !== undefined && !hasEnded(session);
}

/** The `id` was meant as the new session's name, or is that of a watcher which is no longer there. */
export async function whyNotAwaited(call: Call, id: string): Promise<string> {
  const session = await sessionOf(call, id);
  return session && hasEnded(session) ? `${id} has ended` : "ignored id: use name";
}

/**
 * The two replies, one after the other. `until`, `grep` and `lines` are for the second, unless the call `trimsCommand`.
 * The timeout is for both, but where each may go into overtime.
 */
export async function startAndAwait(
  call: Call,
  { until, grep, context, lines, ...start }: RequestOf<"start">,
  { id, trimsCommand }: { id: string; trimsCommand?: boolean },
  overtimeSeconds: number | undefined,
  replyBytes: number = LIMITS.replyBytes,
): Promise<Awaiting> {
  const began = performance.now();
  const room = Math.min(replyBytes, LIMITS.replyBytes);
  const trim = { grep, context, lines };
  const first = await call(trimsCommand ? { ...start, ...trim } : start, {
    replyBytes: Math.max(LIMITS.pageBytes.min, room / 2),
    awaits: id,
  });
  const text = textOf(first);
  const left = room - Buffer.byteLength(text) - SPARE_BYTES;
  if (left < LIMITS.pageBytes.min) return { ...first, status: withNote(first.status, `${id} not read: use stream`) };

  // A command that failed has set nothing off, and one that goes on has not done so yet.
  const succeeded = first.result.kind === "session" && first.result.session.exitCode === 0;
  const spent = succeeded && overtimeSeconds ? 0 : (performance.now() - began) / 1000;
  const seconds = (start.timeout ?? LIMITS.defaultWaitSeconds) - spent;
  const savesNothing = onlyRequests(start.command);
  const isPlain = until === undefined && start.timeout === undefined;
  const isGlance = savesNothing && isPlain;
  const timeout = succeeded ? Math.max(0, Math.min(seconds, isGlance ? REQUEST_LOG_SECONDS : seconds)) : 0;
  const second = await call(
    { action: "stream", id, timeout, until, ...(trimsCommand ? {} : trim), since_last: true },
    { replyBytes: left, awaits: isPlain ? id : undefined },
  ).catch((error) => {
    if (error instanceof CallError) return error;
    throw error;
  });
  // The command has run, and an error alone would have it run again.
  if (second instanceof CallError) {
    const body = [first.body, `${id} not read: ${second.message}`].filter(Boolean).join("\n");
    return { ...first, body };
  }
  // An edit that has failed, or has set nothing off, may have been meant for the other's folder. A client's request was not.
  const isRequest = succeeded ? savesNothing : requestsHost(start.command);
  const isElsewhere =
    start.cwd === undefined && cwdOf(first) !== cwdOf(second) && !(succeeded && second.body) && !isRequest;
  const own = isElsewhere ? textOf({ ...first, status: withNote(first.status, `not run in the cwd of ${id}`) }) : text;
  return {
    ...second,
    isGlance,
    ofCommand: seconds > 0 ? undefined : first.result,
    body: second.body ? `${own}\n${second.body}` : own,
    status: `[${id} ${second.status.slice(1)}`,
  };
}

const cwdOf = ({ result }: Answer) => (result.kind === "session" ? result.session.cwd : undefined);
