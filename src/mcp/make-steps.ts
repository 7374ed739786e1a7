// Makes a call and those of its `then` one after another, for one reply. It stops where the next would act on a wrong belief.

import { textOf, withNote } from "../engine/engine.ts";
import { CallError, messageOf } from "../protocol/errors.ts";
import type { ToolCall } from "../protocol/lenient.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Request } from "../protocol/requests.ts";
import type { Result } from "../protocol/results.ts";
import type { Awaiting } from "./start-and-await.ts";
import { StepSessions } from "./step-sessions.ts";

export interface Made extends Awaiting {
  /** The wait ended sooner than was asked, because the client allows no more. */
  cutShort: boolean;
}

export interface Maker {
  make(call: ToolCall, replyBytes?: number): Promise<Made>;
  /** What all the replies may take together. */
  pageBytes: number;
  hasTime(): boolean;
}

/** For the line that says how many calls were not made. */
const SPARE_BYTES = 100;
const READS = ["stream", "stdout", "list"];

export async function makeSteps([first, ...later]: [ToolCall, ...ToolCall[]], maker: Maker): Promise<string> {
  if (later.length === 0) return textOf(await maker.make(first));
  const sessions = new StepSessions();
  const atWork = new Set<string>();
  let text = "";
  const room = () => maker.pageBytes - Buffer.byteLength(text) - SPARE_BYTES;
  const make = async (call: ToolCall) => {
    const made = await maker.make(call, Math.max(LIMITS.pageBytes.min, room()));
    for (const result of [made.ofCommand ?? [], made.isGlance ? [] : made.result].flat())
      noteWork(atWork, call.request, result);
    const other = sessions.note(call, made.result);
    // After a reply about another session, a bare status would be taken for that one's.
    const status = other && !made.status.startsWith(`[${other} `) ? `[${other} ${made.status.slice(1)}` : made.status;
    text = [text, textOf({ ...made, status })].filter(Boolean).join("\n");
    return { ...made, request: call.request };
  };

  let last = await make(first);
  let short: Result | undefined;
  for (const [n, step] of later.entries()) {
    const left = `${later.length - n} of then not run`;
    const limit = room() < LIMITS.pageBytes.min ? "reply full" : maker.hasTime() ? undefined : "out of time";
    const early =
      atWork.size > 0 && !isIndependent(step.request) ? `${[...atWork].join(" ")} needs a longer timeout` : undefined;
    if (fellShort(last)) short ??= last.result;
    const why = short && !looksElsewhere(step.request, short) ? "" : (limit ?? early);
    if (why !== undefined) return withNote(text, why ? `${left}: ${why}` : left);
    try {
      for (const call of sessions.aim(step)) last = await make(call);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      // The replies so far count as read, so they must be given.
      const rest = later.length - n - 1;
      return `${text}\n${messageOf(error)}\n${withNote(`[call ${n + 1} of then failed]`, rest ? `${rest} more not run` : undefined)}`;
    }
  }
  return text;
}

/** Its status line says how. A command that fails does not count: reruns are made to see failures. */
function fellShort({ request, result, cutShort }: Made & { request: Request }): boolean {
  const awaited = "until" in request && request.until !== undefined;
  if (result.kind !== "session") return cutShort || (awaited && result.kind === "list");
  const { state, noMatch } = result.session;
  return cutShort || result.untyped === true || (awaited && noMatch === true && state !== "matched");
}

/** A look at another session, with no wait, builds on nothing, and may show why. */
function looksElsewhere(request: Request, short: Result): boolean {
  if ((request.action !== "stream" && request.action !== "stdout") || short.kind !== "session") return false;
  return request.id !== undefined && request.id !== short.session.id && !request.timeout && !request.until;
}

/** `atWork`: the sessions that have outlasted a default wait. One who gives a timeout expects it to run out. */
function noteWork(atWork: Set<string>, request: Request, result: Result): void {
  const { action, timeout, until }: { action: string; timeout?: number; until?: string } = request;
  if (timeout !== undefined || until !== undefined) atWork.clear();
  else if (result.kind === "session") {
    const { id, state, ports } = result.session;
    if (state !== "running" || ports) atWork.delete(id);
    else if (action === "start" || action === "stdin") atWork.add(id);
  }
}

/** It does no harm before an earlier step's work is done: it only reads, or starts another program that is to stay. */
function isIndependent(request: Request): boolean {
  return request.action === "start" ? request.name !== undefined : READS.includes(request.action);
}
