// stream: the log. What this reader has not seen, or a look back that leaves its place alone.

import { CallError } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { Pattern, patternOf } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import type { Part, Result } from "../../protocol/results.ts";
import { hasMatches, searchLog } from "../../read/search.ts";
import { wholeCharacters } from "../../read/unread.ts";
import { characterStart } from "../../terminal/log/history.ts";
import type { Output } from "../../terminal/output.ts";
import type { Context } from "./context.ts";
import { deliverNews, tell, unreadSince, waitAsAsked } from "./deliver.ts";

type Stream = RequestOf<"stream">;

export async function stream(request: Stream, context: Context): Promise<Result> {
  const { id, grep, from, lines, since_last } = request;
  if (id === undefined && grep !== undefined) return searchAll(request, new Pattern(grep), context);
  const session = context.registry.get(id);
  if (request.column !== undefined && from === undefined)
    throw new CallError("column needs from, the number of the line to go on in");
  const outcome = await waitAsAsked(session, request, context, {
    since: unreadSince(session, context),
    needsNews: true,
  });
  const ranged = from !== undefined || lines !== undefined;
  if (!ranged && (since_last ?? grep === undefined)) return deliverNews(session, outcome, request, context);

  const { output } = session.terminal;
  const raw = request.strip_ansi === false && grep === undefined && from === undefined;
  const parts = raw ? [rawTail(output, lines, context.uncut)] : await lookBack(output, request, context);
  const result = tell(session, outcome.status, parts, context);
  if (grep !== undefined && !hasMatches(parts)) result.session.noMatch = true;
  const { first, texts } = output.transcript.tail();
  const notes = [...(result.notes ?? [])];
  if (from !== undefined && from >= first + texts.length) notes.push(`last line ${first + texts.length - 1}`);
  else if (output.transcript.writer.alternate) notes.push("full screen: see stdout");
  return { ...result, notes };
}

async function lookBack(
  { transcript }: Output,
  { grep, from, lines, column, context: around }: Stream,
  context: Context,
): Promise<Part[]> {
  const pattern = patternOf(grep);
  const tail = transcript.tail();
  const end = tail.first + tail.texts.length - 1;
  const first = from ?? (lines === undefined || pattern ? 1 : Math.max(1, end - lines + 1));
  const last = from !== undefined && lines !== undefined ? from + lines - 1 : end;
  const runs = transcript.runs(first, last, tail);
  const parts: Part[] =
    first < transcript.first ? [{ kind: "gone", first, last: Math.min(last, transcript.first - 1) }] : [];
  if (pattern)
    parts.push(
      await searchLog(runs, { pattern, context: around, last: from === undefined ? lines : undefined }, context),
    );
  else if (from !== undefined)
    parts.push({ kind: "page", runs, keep: "start", column: from === runs[0]?.first ? column : undefined });
  else parts.push(lines === undefined ? { kind: "log", runs } : { kind: "page", runs, keep: "end" });
  return parts;
}

function rawTail({ history: { ring }, fed }: Output, lines: number | undefined, uncut: boolean): Part {
  const kept = ring.slice(ring.start, fed);
  let at = lines === undefined ? -1 : kept.length - Number(kept.at(-1) === 10);
  for (let n = 0; n < (lines ?? 0) && at >= 0; n++) at = at > 0 ? kept.lastIndexOf(10, at - 1) : -1;
  const wanted = ring.start + at + 1;
  const start = characterStart(ring, uncut ? wanted : Math.max(wanted, fed - LIMITS.wholeBytes));
  const { text } = wholeCharacters(ring.slice(start, fed));
  return {
    kind: "raw",
    text,
    goneBytes: at < 0 ? ring.start : 0,
    earlierBytes: uncut ? 0 : start - wanted,
    laterBytes: 0,
  };
}

async function searchAll(request: Stream, pattern: Pattern, context: Context): Promise<Result> {
  const sessions = [...context.registry.live, ...context.registry.ended.reverse()];
  const parts: Part[] = [];
  let found = 0;
  for (const { id, terminal } of sessions) {
    await terminal.catchUp();
    const { transcript } = terminal.output;
    const part = await searchLog(
      transcript.runs(1),
      { pattern, context: request.context, last: request.lines },
      context,
    );
    if (transcript.first > 1) parts.push({ kind: "gone", id, first: 1, last: transcript.first - 1 });
    if (part.matches.length > 0) parts.push({ ...part, matches: part.matches.map((match) => ({ ...match, id })) });
    found += part.more + part.matches.filter(({ index }) => index !== undefined).length;
  }
  return { kind: "search", parts, sessions: sessions.length, found };
}
