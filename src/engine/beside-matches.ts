// What a model gets beside the matches of a search of new output, since without it the matches would mislead.

import { Pattern } from "../protocol/pattern.ts";
import type { LogFacts, Match, Part, Run } from "../protocol/results.ts";
import { sliceRuns } from "../protocol/runs.ts";
import { hasMatches, searchLog } from "../read/search.ts";
import { isVerdict, VERDICT } from "../reply/digest/classify.ts";
import { readLog } from "../reply/digest/reading.ts";
import { inTurns, type Steps } from "../reply/steps.ts";
import { untoldFailures } from "../session/status.ts";
import type { Context } from "./actions/context.ts";
import type { Moment } from "./reads.ts";

const MOST_MISSED_FAILURES = 5;
/** Enough for the error of a command that failed before it got to what was searched for. */
const CAUSE_LINES = 4;
/** More are what its tests print. */
const MOST_ODD_LINES = 2;

/** Looks at the session at once, and gives what adds to the matches once they are found. */
export function besideMatches(moment: Moment, unread: Part[], facts: LogFacts, pattern: Pattern, context: Context) {
  const { session, waiting, causedFrom } = moment;
  const { output, state } = session.terminal;
  const { line, before } = output.transcript.tail().cursor;
  const runs = unread.flatMap((part) => (part.kind === "log" ? part.runs : []));
  const failed = hasUntoldFailure(moment);
  // A new prompt may be a question, which the next input would answer unawares.
  const asks = waiting && !state.shell.prompt?.ours && !output.emulator.modes.alternate && before.trim() !== "";

  return async (found: Part[], most = Number.POSITIVE_INFINITY): Promise<Part[]> => {
    const all = await withFailures(found, pattern, most, runs, context);
    if (failed && runs.length > 0 && !hasMatches(all))
      return [...all, { kind: "page", runs, keep: "end", last: CAUSE_LINES, causedFrom }];
    const shown = new Set(all.flatMap((part) => (part.kind === "matches" ? part.matches.map(({ line }) => line) : [])));
    const odd = failed && runs.length > 0 ? await inTurns(oddBeforeErrors(runs, facts), context.signal) : [];
    const matches = odd.filter(({ line }) => !shown.has(line));
    if (matches.length > 0) all.unshift({ kind: "matches", matches, keep: "start", more: 0 });
    return asks && !shown.has(line) ? [...all, { kind: "log", runs: sliceRuns(runs, line, line) }] : all;
  };
}

/** The few lines that alone break the routine before a failure. One may be its cause, in words that no pattern foresaw. */
function* oddBeforeErrors(runs: Run[], facts: LogFacts): Steps<Match[]> {
  const { index, odd, routine, errors } = yield* readLog(runs, facts, true);
  const isRoutine = (line: number) => {
    const entry = index.at(line);
    return entry ? entry.form !== undefined && routine.has(entry.form) : line >= index.first && line <= index.last;
  };
  const firstError = errors[0]?.line ?? index.last;
  const lone = odd
    .flatMap((group) => (group.length === 1 ? group : []))
    .filter(({ line }) => line < firstError && isRoutine(line - 1) && isRoutine(line + 1));
  return lone.length > MOST_ODD_LINES ? [] : lone.map(({ line, label, text }) => ({ line, text: label + text }));
}

/** The program has, or the shell's last command, and this reply is the one to say so. */
export function hasUntoldFailure({ session, position, given }: Moment): boolean {
  const { ending } = session;
  if (ending) return ending.state !== "stopped" && ending.exitCode !== 0;
  return Boolean(untoldFailures(session, position, given).commandStatus);
}

/** A search for `fail` means failed tests, also where their runner marks them `not ok` or `✖`. */
async function withFailures(
  found: Part[],
  pattern: Pattern,
  most: number,
  runs: Run[],
  context: Context,
): Promise<Part[]> {
  const own = found.findLast((part) => part.kind === "matches");
  // `failed` alone is a search for the totals.
  const seeksFailures = pattern.test("fail") || pattern.test("FAILED");
  if (
    !own ||
    own.more > 0 ||
    own.matches.length >= most ||
    !seeksFailures ||
    own.matches.some(({ text }) => isVerdict(text))
  )
    return found;
  const search = {
    pattern: new Pattern(VERDICT.source),
    last: Math.min(MOST_MISSED_FAILURES, most - own.matches.length),
    explained: isVerdict,
  };
  const missed = await searchLog(runs, search, context);
  if (missed.more > 0) return [...found, missed];
  const byLine = new Map([...missed.matches, ...own.matches].map((match) => [match.line, match]));
  const matches = [...byLine.values()].sort((a, b) => a.line - b.line);
  return found.map((part) => (part === own ? { ...own, matches } : part));
}
