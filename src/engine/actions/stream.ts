// stream: the log. What this reader has not seen, or a look back that leaves its place alone.

import { CallError } from "../../protocol/errors.ts";
import { Pattern } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import { exchange } from "../exchange.ts";
import { readBack, readUnread } from "../reads.ts";
import { secondsOf } from "../waits.ts";
import type { Context } from "./context.ts";
import { searchAll } from "./search-all.ts";
import { streamAny } from "./stream-all.ts";

export async function stream(request: RequestOf<"stream">, context: Context): Promise<Result> {
  const { id, grep, from, lines, since_last } = request;
  const wait = { ...request, isRead: true };
  const waits = secondsOf(wait) > 0;
  if (id === undefined && grep !== undefined && !waits) return searchAll(request, new Pattern(grep), context);
  if (request.column !== undefined && from === undefined)
    throw new CallError("column needs from, the number of the line to go on in");
  const asksForNews = since_last ?? (id === undefined && !waits);
  const lastOfAll = lines !== undefined && !(asksForNews && context.condense);
  const looksBack = from !== undefined || lastOfAll || !(since_last ?? grep === undefined);
  const read = looksBack ? readBack(request, waits) : readUnread(request);
  if (id === undefined && (waits || (context.condense && !looksBack))) return streamAny(request, read, context);
  return exchange(context.registry.get(id), { wait, read }, context);
}
