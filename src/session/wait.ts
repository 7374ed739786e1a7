// Waits on one session for a goal, or on several for the first to reach its own.

import { extended } from "../protocol/objects.ts";
import { type Goal, type Reached, stateOf } from "../wait/goals.ts";
import { Headway } from "../wait/headway.ts";
import { Load } from "../wait/load.ts";
import type { Observation } from "../wait/observation.ts";
import { rowsOf } from "../wait/picture.ts";
import { CALM } from "../wait/timings.ts";
import type { Session } from "./session.ts";

export interface Outcome extends Reached {
  /** The observation that ended the wait. */
  now: Observation;
  timedOut?: boolean;
  /** At the timeout: the job has been running for most of the last seconds. */
  computes?: boolean;
}

export interface Limits {
  timeoutMs: number;
  /** Up to this time, `timeoutMs` counts from the last input, and ends no wait on a program that makes headway. */
  longestMs?: number;
  signal: AbortSignal;
  afterInput?: boolean;
  /** The session is to learn nothing from it. */
  peeks?: boolean;
}

/** Longer than a poll waits for its turn on a busy machine. */
const POLL = { timeoutMs: 200, everyMs: 20 };

/** The exit and the timeout end any wait. One of no length only peeks, and so changes nothing. */
export async function waitFor(session: Session, goal: Goal, limits: Limits): Promise<Outcome> {
  const load = new Load();
  let rested: Observation | undefined;
  const timeoutMs = Math.max(limits.timeoutMs, limits.longestMs ?? 0);
  const givesUp = timeoutMs > limits.timeoutMs ? whenStalled(session, limits.timeoutMs, timeoutMs) : undefined;
  const conclude = async (now: Observation, timeIsUp: boolean): Promise<Outcome | undefined> => {
    if (session.ending) return { now, state: session.ending.state };
    load.see(now);
    const last = timeIsUp || givesUp?.(now) === true;
    const reached = await goal(now, last);
    if (reached) return { now, ...reached };
    if (now.verdict === "watching") rested = now;
    if (!last) return undefined;
    // An idle watcher's own timers make it run now and then, and the last look may have caught it at that.
    const final = rested?.offset === now.offset && now.at - rested.at < CALM.watcher ? rested : now;
    return { now: final, state: stateOf(final), timedOut: true, computes: load.computes };
  };
  const release = session.use();
  try {
    const outcome =
      limits.timeoutMs > 0
        ? session.monitor.until(conclude, extended(limits, { timeoutMs }))
        : conclude(await peekPastPoll(session, limits.signal), true);
    return (await outcome) as Outcome;
  } finally {
    release();
  }
}

/** A single look may catch a watcher that has long been calm awake for its poll, which is no run. */
async function peekPastPoll({ monitor, terminal }: Session, signal: AbortSignal): Promise<Observation> {
  const mayPoll = ({ verdict, sample, calmMs }: Observation) =>
    verdict === "working" && sample.job?.busy && terminal.state.watches && calmMs >= CALM.watcher;
  const first = await monitor.peek();
  if (!mayPoll(first)) return first;
  const isPast = (now: Observation, last: boolean) => (last || !mayPoll(now) ? now : undefined);
  return (await monitor.until(isPast, { ...POLL, peeks: true, signal })) ?? first;
}

function whenStalled({ terminal, events }: Session, usualMs: number, longestMs: number): (now: Observation) => boolean {
  const { state, output } = terminal;
  const began = events.now();
  const headway = new Headway(() => rowsOf(output, output.transcript.tail()), began + longestMs);
  return (now) => !headway.see(now) && now.at - Math.max(began, state.typedAt) >= usualMs;
}

type Racer<T> = (signal: AbortSignal) => Promise<T>;

/**
 * The first to end otherwise than by its timeout, or undefined if none does. The others are called off.
 * `admit` is given the way to enter more while it lasts, and returns how to stop that.
 */
export async function race<T extends { outcome: Outcome }>(
  waits: Racer<T>[],
  signal: AbortSignal,
  admit?: (enter: (wait: Racer<T>) => void) => () => void,
): Promise<T | undefined> {
  const controllers: AbortController[] = [];
  const callOff = () => {
    for (const controller of controllers) controller.abort(signal.reason);
  };
  let stopAdmitting: (() => void) | undefined;
  signal.throwIfAborted();
  signal.addEventListener("abort", callOff);
  try {
    return await new Promise((resolve, reject) => {
      let timedOut = 0;
      const enter = (wait: Racer<T>) => {
        const controller = new AbortController();
        controllers.push(controller);
        wait(controller.signal).then((result) => {
          if (!result.outcome.timedOut) resolve(result);
          else if (++timedOut === controllers.length) resolve(undefined);
        }, reject);
      };
      if (waits.length === 0) resolve(undefined);
      for (const wait of waits) enter(wait);
      stopAdmitting = admit?.(enter);
    });
  } finally {
    stopAdmitting?.();
    signal.removeEventListener("abort", callOff);
    callOff();
  }
}
