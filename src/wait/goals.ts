// What a wait can be for. Each goal is a predicate on the monitor's observations; the exit and the timeout end any wait.

import type { State } from "../protocol/results.ts";
import { interrupts } from "./last-input.ts";
import { isWaiting, type Observation } from "./observation.ts";
import type { WaitState } from "./state.ts";
import { AFTER_MATCH, CALM, EDIT_MS, MARGIN, NEVER, SERVER, SINCE_INPUT } from "./timings.ts";
import { looksLikePrompt } from "./wording.ts";

export interface Reached {
  state: State;
  /** Of a server that has gone idle. */
  ports?: number[];
}

/** `last`: the time is up. */
export type Goal = (now: Observation, last: boolean) => Reached | undefined | Promise<Reached | undefined>;

/** What the caller knows already, which does not end a wait again. */
export interface Told {
  state?: State;
  offset: number;
  waitedTo: number;
  ports: readonly number[];
}

export function stateOf(now: Observation): State {
  return !isWaiting(now) ? "running" : now.verdict === "ready" ? "ready" : "quiet";
}

/** The first of `goals` that is reached. */
export function anyOf(...goals: Goal[]): Goal {
  return async (now, last) => {
    for (const goal of goals) {
      const reached = await goal(now, last);
      if (reached) return reached;
    }
    return undefined;
  };
}

/** `told`: for a read, to which a prompt that was there all along is no news. */
export function wantsInput(told?: Told): Goal {
  return (now) => {
    const stale = now.offset === told?.offset && (told.state === "ready" || told.state === "quiet");
    return isWaiting(now) && now.verdict !== "watching" && !stale ? { state: stateOf(now) } : undefined;
  };
}

/** A watcher has finished a run. `told`: for a read, which may follow an edit that the watcher has not noticed yet. */
export function finishesRun(told?: Told): Goal {
  let first: Observation | undefined;
  return (now) => {
    first ??= now;
    if (!isWaiting(now) || now.verdict !== "watching") return undefined;
    if (!told) return { state: "quiet" };
    // Where the run had ended before the call, a timer that is pending may be the next poll, or the next run.
    const timerMs = (now.offset === first.offset && first.sample.job?.longestTimerMs) || 0;
    const noticedMs = Math.max(EDIT_MS, timerMs <= SINCE_INPUT.timer ? timerMs + MARGIN.unseenWake : 0);
    const stale = now.offset === Math.max(told.offset, told.waitedTo) && told.state !== "running";
    return !stale && now.at - first.at >= noticedMs ? { state: "quiet" } : undefined;
  };
}

/** After a match, the rest of the line, a prompt or the exit is usually a moment away, and saves a call. */
export function matches({ output }: WaitState, found: () => Promise<boolean>): Goal {
  let matchedAt: number | undefined;
  return async (now, last) => {
    matchedAt = (await found()) ? (matchedAt ?? now.at) : undefined;
    if (matchedAt === undefined) return undefined;
    const grace = output.emulator.modes.alternate ? AFTER_MATCH.screen : AFTER_MATCH.log;
    const settled = now.calmMs >= grace.calmMs && !now.sample.job?.busy && !now.sample.overtaken;
    return last || settled || isWaiting(now) || now.at - matchedAt >= grace.mostMs ? { state: "matched" } : undefined;
  };
}

/**
 * For a read: `match`, unless the text was a watcher's from before the call. An edit may have set a later run off since, so
 * then the wait goes on until the watcher rests, and ends there whether or not its latest run matches. A server may never
 * rest, so with a match it is enough that it `serves`.
 */
export function matchesLatestRun(
  state: WaitState,
  until: { found: boolean; outdated: boolean },
  { match, serves }: { match: Goal; serves: Goal },
): Goal {
  const rests = finishesRun({ state: "running", offset: 0, waitedTo: 0, ports: [] });
  let isOld: boolean | undefined;
  return async (now, last) => {
    const reached = await match(now, last);
    isOld ??= (until.found || until.outdated) && (state.watches || now.verdict === "watching");
    const awaitsRest = isOld || (until.outdated && (!reached || state.closingLine.known));
    if (last || now.verdict === "ready" || !awaitsRest) return reached;
    const rested = (await rests(now, last)) ?? (reached && (await serves(now, last)));
    return rested && until.found ? { state: "matched" } : rested;
  };
}

/** The shell is back at its prompt, and its last command, which came after the one numbered `after`, failed. */
export function commandFails({ shell, output }: WaitState, after: number): Goal {
  return (now) => {
    const failed = shell.serial > after && shell.commands.at(-1)?.status !== 0;
    // The shell's state may have moved on since the observation, to output that no other goal has looked at.
    return failed && shell.done && isWaiting(now) && now.offset === output.fed ? { state: stateOf(now) } : undefined;
  };
}

/** Such a command has failed, and the shell has gone on to a later line. One that is quick has its time to end. */
export function earlierCommandFails({ shell }: WaitState, after: number): Goal {
  return (now) => {
    const failed = shell.commands.find(({ serial, status }) => serial > after && status !== 0);
    return failed && now.at - failed.endedAt >= CALM.afterWork ? { state: stateOf(now) } : undefined;
  };
}

/** The screen has looked the same for `ms`, counting from the start of the wait. */
export function staysStill({ output }: WaitState, ms: number): Goal {
  let last = { offset: -1, picture: "", at: 0 };
  return (now) => {
    if (now.offset !== last.offset) {
      const picture = output.transcript.tail().first + JSON.stringify(output.camera.take(true).rows);
      last = { offset: now.offset, picture, at: picture === last.picture ? last.at : now.at };
    }
    if (now.at - last.at < ms) return undefined;
    return { state: stateOf(now) === "ready" ? "ready" : "quiet" };
  };
}

/** A server has gone idle, on a port that the caller does not know of or after output that it has not had. */
export function listens(state: WaitState, told: Told, listening: () => Promise<number[]>): Goal {
  let checkAt = Number.NEGATIVE_INFINITY;
  let busyAt = Number.NEGATIVE_INFINITY;
  let seen: number[] = [];
  /** Set while an end is put off for a port that may only just have opened. */
  let dueAt = NEVER;
  return async ({ at, calmMs, offset, verdict, sample, moreToType }, last) => {
    // A program that says when it is done may well listen on a port meanwhile.
    if (verdict === "ready" || last || state.report) return undefined;
    // So may a debugger at its prompt.
    const listener = sample.job?.listener;
    if (listener && looksLikePrompt(state.output.transcript.tail().cursor.before)) return undefined;
    // And ssh, which has passed a command on to a far shell, has ports for its tunnels.
    const { input } = state;
    if (listener && input.atShell && !input.inCommand && listener.pid === input.listener?.pid) return undefined;
    // A server that is shutting down keeps its port, and would pass for the one that is started next.
    if (interrupts(input.text) && (moreToType || at - input.at < SERVER.shutdownMs)) return undefined;
    if (sample.job?.busy) {
      // A server's own timers make it run now and then; only being caught at it twice running is work.
      if (at - busyAt <= SERVER.twiceMs) checkAt = Math.max(checkAt, at + SERVER.newPortMs);
      busyAt = at;
      return undefined;
    }
    const isDue = at >= dueAt;
    if ((calmMs < SERVER.newPortMs && !isDue) || at < checkAt) return undefined;
    checkAt = at + SERVER.checkMs;
    const { activeAt } = state;
    const ports = await listening();
    const isNew = ports.some((port) => !told.ports.includes(port));
    const restarts = (sample.job?.youngestWorkerMs ?? NEVER) < calmMs + SERVER.ageErrorMs;
    const isIdle = calmMs >= (restarts || state.isOneOfSeveralInRun ? SERVER.restartMs : SERVER.knownPortMs);
    const hasSpoken = ports.length > 0 && offset > told.offset && isIdle && verdict !== "watching";
    const ends = isDue ? ports.length > 0 : (isNew || hasSpoken) && state.activeAt === activeAt;
    // After a silent start the calm is long already, and the words that follow the port are still to come.
    const putsOff = ends && !isDue && ports.some((port) => !seen.includes(port));
    seen = ports;
    if (putsOff) {
      checkAt = at + SERVER.newPortMs;
      dueAt = Math.min(dueAt, at + SERVER.bannerMs);
      return undefined;
    }
    if (ends || isDue) dueAt = NEVER;
    return ends ? { state: "running", ports } : undefined;
  };
}
