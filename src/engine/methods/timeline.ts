// timeline: what `terseterm history` prints.

import * as v from "valibot";
import { method } from "../method.ts";

export const timeline = method(v.object({ id: v.string() }), async ({ id }, { host }) => {
  const kept = host.registry.get(id).timeline;
  return { dropped: kept.dropped, entries: kept.entries() };
});
