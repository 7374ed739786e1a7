// Notes on unread output that is older than what a call asked for. It could pass for the effect of an input, or be passed over.

import type { Pattern } from "../protocol/pattern.ts";
import type { Match, Part, Run, Status } from "../protocol/results.ts";
import { lastLineOf, linesOf, sliceRuns, textsOf } from "../protocol/runs.ts";
import type { ReadPosition } from "../read/position.ts";
import { isError } from "../reply/digest/classify.ts";
import { hasFailed } from "../reply/status.ts";
import type { Session } from "../session/session.ts";
import { firstLineAfter } from "../wait/runs.ts";

export const ONLY_EARLIER_RUN = "only an earlier run matches";

/** Lines looked at on each side of the input. A longer answer is not mistaken for what stands above it. */
const NEAR_LINES = 200;
/** So many are judged in a few milliseconds. */
const PASSED_LINES = 2000;

/** For the status line. `causedFrom`: the log line on which the call began to type. */
export function olderOutputNotes(parts: Part[], causedFrom: number, status: Status): string[] {
  // A failure need not sound like one, as `File exists` does not.
  const failedNow = hasFailed({ ...status, earlierFailures: [] });
  for (const part of parts) {
    if (
      part.kind === "matches" &&
      part.facts &&
      !part.facts.typedAhead &&
      (part.matches[0]?.line ?? causedFrom) < causedFrom
    )
      return [`typed at line ${causedFrom}`];
    if (failedNow || part.kind !== "log" || part.typedAhead || lastLineOf(part.runs) > causedFrom + NEAR_LINES)
      continue;
    const older = sliceRuns(part.runs, causedFrom - NEAR_LINES, causedFrom - 1);
    if (hasError(older) && !hasError(sliceRuns(part.runs, causedFrom))) return ["the error is older than the input"];
  }
  return [];
}

/** For a search of a watcher's whole log, whose last match would pass for its present result. */
export function earlierRunNotes(session: Session, parts: Part[]): string[] {
  const last = matchesIn(parts).at(-1);
  return last && last.line < latestRunFrom(session) ? [ONLY_EARLIER_RUN] : [];
}

/** For a search of its unread runs. An earlier one's failure may be mended, or may not have been run again. */
export function unreadRunNotes(session: Session, parts: Part[], runFrom = 0): string[] {
  const from = Math.max(runFrom, latestRunFrom(session));
  return matchesIn(parts).some(({ line }) => line < from) ? [`latest run from line ${from}`] : [];
}

function latestRunFrom({ terminal: { state } }: Session): number {
  const { closed, restarts } = state.runs;
  const ends = [closed, restarts.all.findLast(({ announced }) => announced)?.before];
  return state.mayWatch ? Math.max(...ends.map((end) => (end ? firstLineAfter(end) : 0))) : 0;
}

function matchesIn(parts: Part[]): Match[] {
  return parts
    .flatMap((part) => (part.kind === "matches" && (part.keep === "end" || part.more === 0) ? part.matches : []))
    .filter(({ index }) => index !== undefined);
}

/** For a read of the last lines, from `first` on. */
export function errorAboveNotes(session: Session, position: ReadPosition, first: number): string[] {
  const from = Math.max(position.unfinished ?? 1, position.looked ?? 1, first - PASSED_LINES);
  return from < first ? passedErrorNotes(session, session.terminal.output.transcript.runs(from, first - 1)) : [];
}

/** Of a program that goes on, and is not the one that the reply is about. */
export function hasUnreadError(session: Session, position: ReadPosition): boolean {
  return errorAboveNotes(session, position, session.terminal.output.transcript.tail().cursor.line).length > 0;
}

/** For `unread` lines that a search or a limit passes over, and which then count as read. */
export function unmatchedErrorNotes(session: Session, unread: Run[], pattern?: Pattern): string[] {
  const passed = sliceRuns(unread, lastLineOf(unread) - PASSED_LINES);
  return passedErrorNotes(session, passed, pattern);
}

/** What is shown of a program that goes on would pass for a sign of its health. An ended command has its status, and a watcher its latest run. */
function passedErrorNotes({ terminal }: Session, passed: Run[], shown?: Pattern): string[] {
  const { state } = terminal;
  if (terminal.exited || state.shell.prompt || state.watches || state.isAtClosingLine) return [];
  const errors = [...linesOf(passed)].filter(({ text }) => isError(text));
  const found = new Set(shown?.firstIn(errors.map(({ text }) => text)).map(({ item }) => item));
  const last = errors.findLast((_, n) => !found.has(n));
  return last ? [`unread error at line ${last.line}`] : [];
}

const hasError = (runs: Run[]) => runs.flatMap(textsOf).some(isError);
