// call: runs one action and renders its reply where the log is, so that only the reply crosses the socket.

import * as v from "valibot";
import { LIMITS } from "../../protocol/limits.ts";
import { Request } from "../../protocol/requests.ts";
import type { Part, Result } from "../../protocol/results.ts";
import { type Reply, render } from "../../reply/render.ts";
import { dispatch } from "../actions/dispatch.ts";
import { method } from "../method.ts";
import { runStartHooks } from "../start-hooks.ts";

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
  /** To add to the status line. */
  notes: v.optional(v.pipe(v.array(v.pipe(v.string(), v.maxLength(500))), v.maxLength(8)), []),
});

export const call = method(Params, async ({ request, caller, uncut, notes }, context): Promise<Answer> => {
  const { host, client, signal, onUndelivered } = context;
  let hookNotes: string[] = [];
  const result = await dispatch(request, {
    registry: host.registry,
    client,
    caller,
    signal,
    uncut,
    onUndelivered,
    started: async (session) => {
      hookNotes = await runStartHooks({ session, caller, host, client });
    },
    shutDown: () => host.shutDown(),
  });
  const reply = render(result, { uncut, notes: [...notes, ...hookNotes] });
  const isFact = (part: Part) => uncut && !["log", "page", "raw", "repaint"].includes(part.kind);
  return { ...reply, result: "parts" in result ? { ...result, parts: result.parts.filter(isFact) } : result };
});
