// timeline and amendReply: what `terseterm history` prints, and a correction to it.

import * as v from "valibot";
import { LIMITS } from "../../protocol/limits.ts";
import { method } from "../method.ts";

export const timeline = method(v.object({ id: v.string() }), async ({ id }, { host }) => {
  const kept = host.registry.get(id).timeline;
  return { dropped: kept.dropped, entries: kept.entries() };
});

const line = v.pipe(v.string(), v.maxLength(LIMITS.replyBytes));

/** The MCP server has added a note of its own to a reply's `status`, so that the model got `given`. */
export const amendReply = method(
  v.object({ id: v.string(), status: line, given: line }),
  async ({ id, status, given }, { host }) => {
    const kept = host.registry.get(id).timeline;
    const entry = kept.entries().findLast((each) => each.by === "model" && each.reply?.endsWith(status));
    if (entry?.by === "model") kept.change(entry.n, { reply: entry.reply?.slice(0, -status.length) + given });
  },
);
