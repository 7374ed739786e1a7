// What ends a call's wait, given what it asked for and what its reader knows already.

import { kindOfPrompt } from "../input/programs.ts";
import { type Echo, takenAt } from "../read/echo.ts";
import type { Bookmark, ReadPosition } from "../read/position.ts";
import type { Until } from "../read/until.ts";
import { isError } from "../reply/digest/classify.ts";
import type { Session } from "../session/session.ts";
import {
  anyOf,
  commandFails,
  earlierCommandFails,
  finishesRun,
  type Goal,
  listens,
  matches,
  matchesLatestRun,
  stateOf,
  staysStill,
  wantsInput,
} from "../wait/goals.ts";
import { isWaiting } from "../wait/observation.ts";
import type { WaitState } from "../wait/state.ts";
import { CALM } from "../wait/timings.ts";
import { isShellPrompt, looksLikePrompt, saysWatching } from "../wait/wording.ts";
import type { LatestRun } from "./latest-run.ts";
import type { Waiting } from "./waits.ts";

/** `7s`, `2m 7s`. A run's own duration is finer, and the time of day may be that of a new run. */
const ELAPSED = /(?<![\w.])(\d+[hm] ?)*\d+s\b/;

/** The program has fallen silent while `other` has come to a new prompt, as when a request stops a server at a breakpoint. */
export function heldUpBy(other: Session): Goal {
  const { terminal, monitor } = other;
  const { output } = terminal;
  const before = output.end;
  return async (now) => {
    if (now.calmMs < CALM.ignoredKey || now.sample.job?.busy || output.end === before) return undefined;
    const { before: text, line } = output.transcript.tail().cursor;
    const atShell = terminal.state.shell.prompt?.line === line || isShellPrompt(text);
    const asks = !atShell && looksLikePrompt(text) && isWaiting(await monitor.peek());
    // A watcher may come to a prompt of its own after each run, such as ava's `>`. A debugger's has a word in it.
    const holds = asks && (!terminal.state.mayWatch || /\p{L}/u.test(text) || (await other.ports()).length > 0);
    return holds ? { state: stateOf(now) } : undefined;
  };
}

export function stopsShort(inputs: { readonly stopped?: string }[]): Goal {
  return (now) =>
    inputs.some(({ stopped }) => stopped) && now.calmMs >= CALM.ignoredKey ? { state: stateOf(now) } : undefined;
}

export function goalOf(
  session: Session,
  asked: Waiting,
  position: ReadPosition,
  until: Until | undefined,
  latest: LatestRun,
  forModel = false,
): Goal {
  const { state } = session.terminal;
  if (asked.still !== undefined) return staysStill(state, asked.still * 1000);
  if (asked.exit) return () => undefined;
  const told = asked.isRead ? position : undefined;
  const after = asked.failsAfter ?? position.command;
  const failure = anyOf(commandFails(state, after), ...(asked.oneOfMany ? [earlierCommandFails(state, after)] : []));
  const asks = wantsInput(told && asked.oneOfMany ? asKnown(told) : told);
  const prompt: Goal = (now, last) =>
    asked.oneOfMany && isChatter(state, position, !until) ? undefined : asks(now, last);
  const serves = listens(state, asked.oneOfMany ? asKnown(position) : position, () => session.ports());
  if (until) {
    const ofLog = asked.isRead && !asked.since;
    const ofInput = () =>
      until.matchesAfter(forModel && asked.typed ? afterTaking(state, asked.typed.echo) : undefined);
    const match = matches(state, () => (ofLog ? latest.matches(until) : ofInput()));
    // The text may have been awaited of the command before, after all.
    const isOver: Goal = (now, last) => (!ofLog && until.outdated ? asks(now, last) : undefined);
    const other = anyOf(failure, ...(asked.oneOfMany ? [prompt] : []), isOver);
    return anyOf(ofLog ? matchesLatestRun(state, until, { match, serves }) : match, (now, last) =>
      until.found ? undefined : other(now, last),
    );
  }
  const unlessClock =
    (goal: Goal): Goal =>
    (now, last) => {
      const reached = goal(now, last);
      return reached && told && hasOnlyTicked(state, told) ? undefined : reached;
    };
  if (!asked.oneOfMany) return anyOf(serves, prompt, unlessClock(finishesRun(told)));
  const hasRerun = () => state.mayWatch && state.runs.beganAt !== undefined && state.runs.endedAt === undefined;
  const restarted: Goal = (now, last) => (hasRerun() ? serves(now, last) : undefined);
  // A server that has come to rest since it was last read, without a word, has finished nothing.
  return anyOf(failure, prompt, unlessClock(finishesRun(told && { ...told, state: "quiet" })), restarted);
}

/** The end of the log at the later prompt that took a call's first line. What came before is of the command before. */
function afterTaking(state: WaitState, echo: Echo): Bookmark | undefined {
  const held = echo.typed.length === 0 ? echo.later?.[0] : undefined;
  const line = held && kindOfPrompt(held.before) ? held.line : takenAt(state, held ?? echo);
  return line > echo.line ? { line, seen: [] } : undefined;
}

/** A watcher's run has failed without the text that was awaited, and has set no other off. Only an edit can bring that now. */
export function runFails(state: WaitState, position: ReadPosition, until: Until): Goal {
  return (now) => {
    const isOver = now.verdict === "watching" && now.calmMs >= CALM.doubtfulWatcher && state.isAtClosingLine;
    const isNew = now.offset > asKnown(position).offset;
    return isOver && isNew && !until.found && showsNewError(state, position) ? { state: "quiet" } : undefined;
  };
}

/** All that is new is what an idle shell's background job has printed. `butErrors`: and none of that on the screen is an error. */
function isChatter(state: WaitState, position: ReadPosition, butErrors: boolean): boolean {
  const { shell, input } = state;
  const isIdle = shell.done && shell.serial === position.command && input.at === position.inputAt;
  return isIdle && asKnown(position).state === "ready" && !(butErrors && showsNewError(state, position));
}

/** All that is new is the time on a clock in or under a watcher's closing line, as Gradle has. */
function hasOnlyTicked({ output }: WaitState, { line, seen, state }: ReadPosition): boolean {
  const { first, texts } = output.transcript.tail();
  const closing = texts.findLastIndex(saysWatching);
  const changed = texts.flatMap((text, n) => (text === seen[n] ? [] : n));
  const hasTicked = (n: number) => n >= closing && texts[n]?.replace(ELAPSED, "") === seen[n]?.replace(ELAPSED, "");
  return state !== "running" && first === line && closing >= 0 && changed.length > 0 && changed.every(hasTicked);
}

function showsNewError({ output }: WaitState, { line, seen }: ReadPosition): boolean {
  const { first, texts } = output.transcript.tail();
  return texts.some((text, n) => first + n >= line && text !== seen[first + n - line] && isError(text));
}

/** A prompt that a match or a look back has already shown is no new one. */
function asKnown(position: ReadPosition): ReadPosition {
  const state = position.state === "matched" ? "ready" : position.state;
  return { ...position, state, offset: Math.max(position.offset, position.waitedTo) };
}
