// call: runs one action and renders its reply where the log is, so that only the reply crosses the socket.

import * as v from "valibot";
import { LIMITS } from "../../protocol/limits.ts";
import { Request } from "../../protocol/requests.ts";
import type { Part, Result } from "../../protocol/results.ts";
import { type Reply, rendering } from "../../reply/render.ts";
import { inTurns } from "../../reply/steps.ts";
import { dispatch } from "../actions/dispatch.ts";
import { type MethodContext, method } from "../method.ts";
import { runStartHooks } from "../start-hooks.ts";
import { Turn } from "../turn.ts";
import { memoryOf } from "./told.ts";

export interface Answer extends Reply {
  /** The facts behind the text. Of its parts, only an uncut call gets any, and never log text, which is in `body`. */
  result: Result;
}

const Params = v.object({
  request: Request,
  caller: v.object({ env: v.record(v.string(), v.optional(v.string())), cwd: v.string() }),
  uncut: v.optional(v.boolean(), false),
  /** The reader is a model: routine lines, and what it has been told before, are only marked. */
  condense: v.optional(v.boolean(), false),
  /** `TERSETERM_REPLY`, where it is set. */
  replyBytes: v.optional(v.pipe(v.number(), v.minValue(LIMITS.pageBytes.min), v.maxValue(LIMITS.pageBytes.max))),
  follows: v.optional(v.picklist(["read", "input"])),
  awaits: v.optional(v.string()),
  namesSpared: v.optional(v.boolean()),
  /** How long the call may take in all, if its program is still making headway at the timeout. */
  longestSeconds: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(LIMITS.waitSeconds))),
  /** To add to the status line. */
  notes: v.optional(v.pipe(v.array(v.pipe(v.string(), v.maxLength(500))), v.maxLength(8)), []),
});

export const call = method(Params, (params, context): Promise<Answer> => {
  const turn = new Turn(params.request, context, params.uncut);
  return answer(params, context, turn).catch((error) => {
    turn.failed(error);
    throw error;
  });
});

async function answer(
  params: v.InferOutput<typeof Params>,
  context: MethodContext<never>,
  turn: Turn,
): Promise<Answer> {
  const { request, caller, uncut, notes, condense, replyBytes, follows, awaits, namesSpared, longestSeconds } = params;
  const endsAt = performance.now() + (longestSeconds ?? 0) * 1000;
  const { host, client, signal, onUndelivered } = context;
  let hookNotes: string[] = [];
  const result = await dispatch(request, {
    registry: host.registry,
    client,
    caller,
    signal,
    uncut,
    condense,
    replyBytes,
    follows,
    awaits,
    namesSpared,
    overtimeMs: longestSeconds ? () => Math.max(0, endsAt - performance.now()) : undefined,
    onUndelivered,
    started: async (session) => {
      turn.begin(session);
      hookNotes = await runStartHooks({ session, caller, host, client });
    },
    shutDown: () => host.shutDown(),
  });

  const asked: { action: string; from?: number; lines?: number; since_last?: boolean; grep?: string } = request;
  const paged = asked.from !== undefined || asked.lines !== undefined;
  const memory = memoryOf(client.reader);
  const session = condense && result.kind === "session" ? host.registry.find(result.session.id) : undefined;
  // Bytes have no line numbers, by which to tell a later run from the one that is remembered.
  if (session && "parts" in result && result.parts.some(({ kind }) => kind === "raw")) memory.forget(session);
  // A look back is a wish to see it again.
  const known = session && asked.since_last !== false ? memory.recall(session) : undefined;
  const hints = session && request.action === "start" ? memory.hints(session) : [];
  const form = { uncut, notes: [...notes, ...hookNotes, ...hints], condense, replyBytes, paged, told: known };
  const { body, status, told, shown } = await inTurns(rendering(result, form), signal);
  turn.answered(result, { body, status, shown });
  if (session && known) memory.update(session, told, shown, asked.grep !== undefined);
  // Later replies may have built on this one, so nothing of the memory can be trusted.
  if (session && told) onUndelivered(() => memory.forget(session));
  const isFact = (part: Part) => uncut && !["log", "page", "raw", "repaint"].includes(part.kind);
  if (result.kind === "session") result.awaited = undefined;
  return { body, status, result: "parts" in result ? { ...result, parts: result.parts.filter(isFact) } : result };
}
