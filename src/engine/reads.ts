// The ways to read a session once a wait has ended: what is unread, a look back at the log, or the screen.

import { listersIn } from "../input/command-line.ts";
import { kindOfPrompt } from "../input/programs.ts";
import { extended } from "../protocol/objects.ts";
import { type Pattern, patternOf } from "../protocol/pattern.ts";
import type { RequestOf } from "../protocol/requests.ts";
import type { LogFacts, Part, Run, Screen, ScreenRow } from "../protocol/results.ts";
import { lastLineOf, linesBackOf, sliceRuns } from "../protocol/runs.ts";
import { DropSearch, searchAcross, withExcerpts } from "../read/dropped.ts";
import { greenLines } from "../read/green-lines.ts";
import { isPainted, type TakesKeys } from "../read/painted.ts";
import { bookmarkAt, type ReadPosition } from "../read/position.ts";
import { ASKS } from "../read/question.ts";
import { lastBytes, rawPageBytes, unreadBytes } from "../read/raw.ts";
import { afterSearch, hasMatches, searchFullScreen, searchLog, searchScreen } from "../read/search.ts";
import { unreadOf } from "../read/unread.ts";
import { afterLastMatch } from "../read/until.ts";
import { isError, isVerdict } from "../reply/digest/classify.ts";
import { joinHighlights, marked } from "../reply/rows.ts";
import type { Progress } from "../session/given.ts";
import type { Session } from "../session/session.ts";
import type { Context } from "./actions/context.ts";
import { besideMatches, hasUntoldFailure } from "./beside-matches.ts";
import { earlierRunNotes, errorAboveNotes, unmatchedErrorNotes, unreadRunNotes } from "./older-output.ts";

export interface Moment {
  session: Session;
  position: ReadPosition;
  /** The program waits for input; `raw` if it takes single keys. */
  waiting: boolean;
  raw: TakesKeys;
  /** `until` ended the wait. */
  matched: boolean;
  given: Progress;
  /** The log line on which this call began to type. */
  causedFrom?: number;
}

export interface Reading {
  /** What to read is settled at once. Only a search of it may take time. */
  parts: Part[] | Promise<Part[]>;
  /** How the reader's position changes once it has them. */
  change?: Partial<ReadPosition>;
  notes?: string[];
  notesOn?(parts: Part[]): string[];
  foundNothing?(parts: Part[]): boolean;
}

export interface Read {
  (moment: Moment, context: Context): Reading;
  /** It gives only the lines that match a pattern. */
  searches?: boolean;
  grep?: string;
  /** Called as the wait begins. What it returns is called after the read. */
  prepare?(session: Session): () => void;
  /** Its search of the lines that have been dropped since. */
  dropsIn?(session: Session): DropSearch | undefined;
}

interface Filter {
  grep?: string;
  context?: number;
  lines?: number;
  strip_ansi?: boolean;
}

const foundNothing = (parts: Part[]) => !hasMatches(parts);

/** A model that searches a menu must see whether the row that it found is the selected one. */
const rowsFor = ({ condense }: Context) => (condense ? (row: ScreenRow) => marked(joinHighlights(row)) : undefined);

/** The one that a reader still knows when it has only searched another. */
const lastFullScreen = ({ screen }: ReadPosition, searched: Screen, { condense }: Context) =>
  condense && searched.alternate && screen?.alternate ? screen : undefined;

/** Where the last run of a watcher begins, if that is over. */
function latestRunOf({ terminal: { state } }: Session): number | undefined {
  // `watches` is a wait's verdict, and each may have ended by `until` or had no length.
  return state.watches || (state.mayWatch && state.isAtClosingLine) ? state.runs.latestFrom(state.input.at) : undefined;
}

/** A prompt that the reader knows is not among the unread lines. If it is a label such as `Value: `, they end in what it is for. */
function endingOf({ session: { terminal }, waiting }: Moment, parts: Part[]): LogFacts["endsIn"] {
  const log = parts.at(-1);
  if (terminal.exited || log?.kind !== "log") return undefined;
  const { line, before } = terminal.output.transcript.tail().cursor;
  const { prompt } = terminal.state.shell;
  const isKnown = waiting && before.trim() && lastLineOf(log.runs) < line;
  if (isKnown && (prompt || kindOfPrompt(before) || !ASKS.test(before))) return undefined;
  return prompt ? "prompt" : waiting ? "question" : "work";
}

/** A start that has typed at a prompt is the first to show it, which is not to cost one of the lines that were asked for. */
function endsInUsedPrompt({ session: { terminal }, waiting }: Moment, { runs }: { runs: Run[] }): boolean {
  const { line, before } = terminal.output.transcript.tail().cursor;
  return waiting && lastLineOf(runs) === line && Boolean(terminal.state.prompts.find(before)?.entries);
}

/** A read that also searches the lines which a full log drops during the wait. `drops` has that search. */
function searchingDrops(
  { grep, context, lines, from }: Filter & { from?: number },
  read: (moment: Moment, context: Context, drops?: DropSearch) => Reading,
): Read {
  const searches = new Map<Session, DropSearch>();
  const prepare = (session: Session) => {
    const pattern = patternOf(grep);
    const search = pattern && { pattern, context, last: from === undefined ? lines : undefined };
    if (search) searches.set(session, new DropSearch(session.terminal.output.transcript, search, from ?? 1));
    return () => searches.get(session)?.stop();
  };
  return Object.assign((moment: Moment, context: Context) => read(moment, context, searches.get(moment.session)), {
    prepare,
    dropsIn: (session: Session) => searches.get(session),
    searches: grep !== undefined,
    grep,
  });
}

/** None where the last lines have an error themselves, which may have begun above. */
function aboveLast(runs: Run[], count = 0): Run[] {
  let left = count;
  for (const { line, text } of linesBackOf(runs)) {
    if (left-- === 0) return sliceRuns(runs, 1, line);
    if (isError(text)) break;
  }
  return [];
}

/** The command lines that have run since the reader's last reply. */
function untoldCommands({ session, position }: Moment): string[] {
  const { commands } = session.terminal.state.shell;
  if (commands.length === 0) return position.serial === 0 ? [session.command] : [];
  return commands.filter(({ serial }) => serial > position.command).map(({ text }) => text);
}

export function readUnread(filter: Filter): Read {
  const { grep, context: around, lines, strip_ansi } = filter;
  return searchingDrops(filter, (moment, context, drops) => {
    const { session, position, waiting, raw, given, causedFrom } = moment;
    const { output, state } = session.terminal;
    const pattern = patternOf(grep);
    if (strip_ansi === false && !pattern) return unreadBytes(output, position, rawPageBytes(context));
    const givenTo = position.state === undefined && given.line > 0 ? given.line : undefined;
    const namesStatements = context.condense && !pattern && lines === undefined;
    const { parts, change, notes } = unreadOf(state, position, waiting, raw, { givenTo, namesStatements });
    const isJudged = (pattern || lines === undefined) && parts.some(({ kind }) => kind === "log");
    const facts = {
      arrivals: session.arrivals.from(position.line),
      green: context.condense && isJudged ? greenLines(output.history.ring, position.offset) : undefined,
      causedFrom,
      typedAhead: (causedFrom ?? 0) > (position.echoes.at(-1)?.line ?? Number.POSITIVE_INFINITY),
      givenTo,
      // Of two watchers in one terminal, neither's run replaces the other's.
      latestFrom: state.fileWatchers > 1 ? undefined : latestRunOf(session),
      endsIn: endingOf(moment, parts),
      lists: context.condense ? listersIn(untoldCommands(moment)) : undefined,
    };
    const unread = parts.flatMap((part) => (part.kind === "log" && context.condense ? part.runs : []));
    if (!pattern) {
      const shape = (part: Part): Part | Part[] => {
        if (part.kind === "gone" && lines === undefined && !context.uncut)
          return withExcerpts(output.transcript, part, { isError, counts: context.condense });
        if (part.kind === "gone" && context.condense && hasUntoldFailure(moment))
          return withExcerpts(output.transcript, part, { isError, most: 1 });
        // A first full screen comes whole: the caller cannot have known what its last rows would hold.
        if (part.kind === "repaint" && (part.before || !part.screen.alternate)) return { ...part, last: lines };
        if (part.kind !== "log") return part;
        return lines === undefined
          ? extended(part, facts)
          : {
              kind: "page",
              runs: part.runs,
              keep: "end",
              last: lines + Number(endsInUsedPrompt(moment, part)),
              causedFrom,
            };
      };
      const shaped = parts.flatMap(shape);
      const above = shaped.flatMap((part) => (part.kind === "page" ? aboveLast(unread, part.last) : []));
      return { parts: shaped, change, notes: [...(notes ?? []), ...unmatchedErrorNotes(session, above)] };
    }
    const passed = unmatchedErrorNotes(session, unread, pattern);
    const gone = parts.find((part) => part.kind === "gone");
    const explained = context.condense && lines === undefined ? isVerdict : undefined;
    const search = async (part: Part): Promise<Part[]> => {
      if (part.kind === "log")
        return searchAcross(output.transcript, { gone, runs: part.runs, drops }, async (all) => {
          const found = await searchLog(all, { pattern, context: around, last: lines, explained }, context);
          return explained && !around ? { ...found, facts } : found;
        });
      if (part.kind !== "repaint") return [];
      const matches = searchScreen(part.screen, pattern, part.before ? 1 : part.from, rowsFor(context));
      return [{ kind: "screen-matches", matches, asRows: context.condense }];
    };
    const complete = context.condense ? besideMatches(moment, parts, facts, pattern, context) : undefined;
    const found = Promise.all(parts.map(search)).then((each) => complete?.(each.flat(), lines) ?? each.flat());
    // The reader does not get to see this screen, so the next can only be a diff against the last that it had.
    const { screen } = change;
    const last = screen && lastFullScreen(position, screen, context);
    const known = screen && last && afterSearch(last, screen, searchScreen(screen, pattern, 1, rowsFor(context)));
    // A first read has searched the whole log.
    const whole = grep !== undefined && position.offset === 0 && lines === undefined && !change.screen;
    const searched = whole ? { grep, line: (change.unfinished ?? 1) - 1 } : position.searched;
    const notesOn = (all: Part[]) => (context.condense ? unreadRunNotes(session, all, facts.latestFrom) : []);
    return { parts: found, change: { ...change, screen: known, searched }, notes: passed, notesOn, foundNothing };
  });
}

/** Leaves the reader's place in the log alone. `waits`: the call was given `timeout` or `until`. */
export function readBack(request: RequestOf<"stream">, waits: boolean): Read {
  const { grep, from, lines, strip_ansi } = request;
  return searchingDrops(request, ({ session, position, matched }, context, drops) => {
    const { output } = session.terminal;
    const tail = output.transcript.tail();
    const end = tail.first + tail.texts.length - 1;
    const notes =
      from !== undefined && from > end
        ? [`last line ${end}`]
        : output.emulator.modes.alternate
          ? ["full screen: see stdout"]
          : [];
    // The last lines of a wait that brought none would pass for its result.
    const seenTo = Math.max(position.offset, position.waitedTo);
    if (waits && context.condense && !matched && lines !== undefined && seenTo > 0 && seenTo === output.fed)
      notes.push("nothing new");
    // A search shows nothing of what follows the match, which is then still there for the next `until`.
    const until =
      matched && grep !== undefined && !session.terminal.state.mayWatch ? patternOf(request.until) : undefined;
    const used = (until && afterLastMatch(output, until, position.matched ?? position)) ?? bookmarkAt(tail);
    const change: Partial<ReadPosition> = matched && context.forModel ? { matched: used } : {};
    if (strip_ansi === false && grep === undefined && from === undefined)
      return { parts: [lastBytes(output, lines, rawPageBytes(context))], change, notes };

    const pattern = patternOf(grep);
    const first = from ?? (lines === undefined || pattern ? 1 : Math.max(1, end - lines + 1));
    const last = from !== undefined && lines !== undefined ? from + lines - 1 : end;
    const runs = output.transcript.runs(first, last, tail);
    const kept = output.transcript.first;
    const gone = first < kept ? { kind: "gone" as const, first, last: Math.min(last, kept - 1) } : undefined;
    if (!pattern || grep === undefined) {
      const column = from === runs[0]?.first ? request.column : undefined;
      const page: Part = { kind: "page", runs, keep: from === undefined ? "end" : "start", column };
      if (context.condense && from === undefined) notes.push(...errorAboveNotes(session, position, first));
      const dropped = !gone
        ? []
        : context.uncut
          ? [gone]
          : withExcerpts(output.transcript, gone, { isError, counts: context.condense });
      return {
        parts: [...dropped, from === undefined && lines === undefined ? { kind: "log", runs } : page],
        change: from === undefined ? { ...change, looked: tail.cursor.line } : change,
        notes,
      };
    }
    if (last < end && context.forModel) notes.push(`searched lines ${first}-${last} only: omit from for all`);
    const whole = from === undefined && lines === undefined;
    const given = position.searched?.grep === grep ? position.searched.line : 0;
    // What was read of a watcher's earlier runs would pass for the run that is awaited.
    const outdated = Math.min(latestRunOf(session) ?? 0, position.unfinished ?? 0) - 1;
    const told = whole && waits && context.condense ? Math.max(given, outdated) : 0;
    const search = { pattern, context: request.context, last: from === undefined ? lines : undefined };
    const searched = whole ? { grep, line: tail.cursor.line - 1 } : position.searched;
    const onScreen = last >= end && context.forModel ? searchFullScreen(output, pattern) : [];
    const parts = searchAcross(output.transcript, { gone, runs, drops }, (all) =>
      told > 0 ? searchAfter(told, all, search, context) : searchLog(all, search, context),
    ).then((inLog): Part[] =>
      onScreen.length > 0 ? [...inLog, { kind: "screen-matches", matches: onScreen }] : inLog,
    );
    const notesOn = (found: Part[]) => (context.condense && from === undefined ? earlierRunNotes(session, found) : []);
    return { parts, change: { ...change, searched }, notes, notesOn, foundNothing };
  });
}

/** The matches after `line`, with a count of those before. */
async function searchAfter(line: number, ...[runs, search, context]: Parameters<typeof searchLog>) {
  const earlier = await searchLog(sliceRuns(runs, 1, line), { pattern: search.pattern, last: 1 }, context);
  const later = await searchLog(sliceRuns(runs, line + 1), { ...search, last: Number.MAX_SAFE_INTEGER }, context);
  return { ...later, more: later.more + earlier.more + earlier.matches.length };
}

export function readScreen({ grep, from, lines }: RequestOf<"stdout">): Read {
  return ({ session, position, raw }, context) => {
    const { output, state } = session.terminal;
    const painted = isPainted(state, output.transcript.tail(), raw) || (raw && position.screen !== undefined);
    const screen = output.camera.take(painted);
    const pattern: Pattern | undefined = patternOf(grep);
    if (pattern) {
      const matches = searchScreen(screen, pattern, from, rowsFor(context));
      const known = lastFullScreen(position, screen, context);
      const change = known && { screen: afterSearch(known, screen, matches) };
      return { parts: [{ kind: "screen-matches", matches }], change, foundNothing };
    }
    if (from !== undefined) return { parts: [{ kind: "screen", screen, from, last: lines }] };
    if (lines === undefined) return { parts: [{ kind: "screen", screen }], change: painted ? { screen } : {} };
    const history = output.camera.history(lines);
    const older = output.camera.scrollbackFull && history.filter(({ wrapped }) => !wrapped).length < lines;
    return { parts: [{ kind: "screen", screen, last: lines, history, older }] };
  };
}
