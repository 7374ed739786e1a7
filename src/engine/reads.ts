// The ways to read a session once a wait has ended: what is unread, a look back at the log, or the screen.

import { type Pattern, patternOf } from "../protocol/pattern.ts";
import type { RequestOf } from "../protocol/requests.ts";
import type { Part } from "../protocol/results.ts";
import { sliceRuns } from "../protocol/runs.ts";
import { isPainted } from "../read/painted.ts";
import { bookmarkAt, type ReadPosition } from "../read/position.ts";
import { lastBytes, rawPageBytes, unreadBytes } from "../read/raw.ts";
import { hasMatches, searchLog, searchScreen } from "../read/search.ts";
import { unreadOf } from "../read/unread.ts";
import type { Session } from "../session/session.ts";
import type { Context } from "./actions/context.ts";

export interface Moment {
  session: Session;
  position: ReadPosition;
  /** The program waits for input; `raw` if it takes single keys. */
  waiting: boolean;
  raw: boolean;
  /** `until` ended the wait. */
  matched: boolean;
  /** The log line on which this call began to type. */
  causedFrom?: number;
}

export interface Reading {
  /** What to read is settled at once. Only a search of it may take time. */
  parts: Part[] | Promise<Part[]>;
  /** How the reader's position changes once it has them. */
  change?: Partial<ReadPosition>;
  notes?: string[];
  foundNothing?(parts: Part[]): boolean;
}

export type Read = (moment: Moment, context: Context) => Reading;

interface Filter {
  grep?: string;
  context?: number;
  lines?: number;
  strip_ansi?: boolean;
}

const foundNothing = (parts: Part[]) => !hasMatches(parts);

export function readUnread({ grep, context: around, lines, strip_ansi }: Filter): Read {
  return ({ session, position, waiting, raw, causedFrom }, context) => {
    const { output, state } = session.terminal;
    const pattern = patternOf(grep);
    if (strip_ansi === false && !pattern) return unreadBytes(output, position, rawPageBytes(context));
    const { parts, change } = unreadOf(state, position, waiting, raw);
    if (!pattern) {
      const givenTo = position.state === undefined && session.given.line > 0 ? session.given.line : undefined;
      const facts = { arrivals: session.arrivals.from(position.line), causedFrom, givenTo };
      const shape = (part: Part): Part => {
        if (part.kind !== "log") return part;
        return lines === undefined
          ? { ...part, ...facts }
          : { kind: "page", runs: part.runs, keep: "end", last: lines };
      };
      return { parts: parts.map(shape), change };
    }
    const search = async (part: Part): Promise<Part> => {
      if (part.kind === "log") return searchLog(part.runs, { pattern, context: around, last: lines }, context);
      if (part.kind !== "repaint") return part;
      return { kind: "screen-matches", matches: searchScreen(part.screen, pattern, part.before ? 1 : part.from) };
    };
    // The reader does not get to see a screen, so the next must not be a diff against it.
    return { parts: Promise.all(parts.map(search)), change: { ...change, screen: undefined }, foundNothing };
  };
}

/** Leaves the reader's place in the log alone. `waits`: the call was given `timeout` or `until`. */
export function readBack(request: RequestOf<"stream">, waits: boolean): Read {
  const { grep, from, lines, strip_ansi } = request;
  return ({ session, position, matched }, context) => {
    const { output } = session.terminal;
    const tail = output.transcript.tail();
    const end = tail.first + tail.texts.length - 1;
    const notes =
      from !== undefined && from > end
        ? [`last line ${end}`]
        : output.emulator.modes.alternate
          ? ["full screen: see stdout"]
          : [];
    const change: Partial<ReadPosition> = matched && context.forModel ? { matched: bookmarkAt(tail) } : {};
    if (strip_ansi === false && grep === undefined && from === undefined)
      return { parts: [lastBytes(output, lines, rawPageBytes(context))], change, notes };

    const pattern = patternOf(grep);
    const first = from ?? (lines === undefined || pattern ? 1 : Math.max(1, end - lines + 1));
    const last = from !== undefined && lines !== undefined ? from + lines - 1 : end;
    const runs = output.transcript.runs(first, last, tail);
    const kept = output.transcript.first;
    const gone: Part[] = first < kept ? [{ kind: "gone", first, last: Math.min(last, kept - 1) }] : [];
    if (!pattern || grep === undefined) {
      const column = from === runs[0]?.first ? request.column : undefined;
      const page: Part = { kind: "page", runs, keep: from === undefined ? "end" : "start", column };
      return {
        parts: [...gone, from === undefined && lines === undefined ? { kind: "log", runs } : page],
        change,
        notes,
      };
    }
    const whole = from === undefined && lines === undefined;
    const told = whole && waits && context.condense && position.searched?.grep === grep ? position.searched.line : 0;
    const search = { pattern, context: request.context, last: from === undefined ? lines : undefined };
    const found = told > 0 ? searchAfter(told, runs, search, context) : searchLog(runs, search, context);
    const searched = whole ? { grep, line: tail.cursor.line - 1 } : position.searched;
    return { parts: found.then((part) => [...gone, part]), change: { ...change, searched }, notes, foundNothing };
  };
}

/** The matches after `line`, with a count of those before. */
async function searchAfter(line: number, ...[runs, search, context]: Parameters<typeof searchLog>) {
  const earlier = await searchLog(sliceRuns(runs, 1, line), { pattern: search.pattern, last: 1 }, context);
  const later = await searchLog(sliceRuns(runs, line + 1), { ...search, last: Number.MAX_SAFE_INTEGER }, context);
  return { ...later, more: later.more + earlier.more + earlier.matches.length };
}

export function readScreen({ grep, from, lines }: RequestOf<"stdout">): Read {
  return ({ session, position, raw }) => {
    const { output, state } = session.terminal;
    const painted = isPainted(state, output.transcript.tail(), raw) || (raw && position.screen !== undefined);
    const screen = output.camera.take(painted);
    const pattern: Pattern | undefined = patternOf(grep);
    if (pattern)
      return { parts: [{ kind: "screen-matches", matches: searchScreen(screen, pattern, from) }], foundNothing };
    if (from !== undefined) return { parts: [{ kind: "screen", screen, from, last: lines }] };
    if (lines === undefined) return { parts: [{ kind: "screen", screen }], change: painted ? { screen } : {} };
    const history = output.camera.history(lines);
    const older = output.camera.scrollbackFull && history.filter(({ wrapped }) => !wrapped).length < lines;
    return { parts: [{ kind: "screen", screen, last: lines, history, older }] };
  };
}
