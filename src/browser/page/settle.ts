// Waits until a page has finished reacting to a command, and says what is still outstanding if it doesn't.

import { setTimeout as sleep } from "node:timers/promises";
import type { Frame, Page } from "playwright-core";
import { NotResponding, within } from "../errors.ts";
import type { Network } from "../network.ts";
import { activity } from "./watcher.ts";

/** Longer than the gap between a response and the render that follows it. */
const CALM_MS = 100;
/** Each look costs three processes some milliseconds. The longer pause is for a request or a timer, which calm must follow. */
const POLL_MS = { least: 25, most: 75 };
/** Debounces and fake delays are shorter; what is longer tends to hide a message or to be a timeout. */
const SHORT_TIMER_MS = 1500;
/** A timer due later than this is no answer to the command. */
const NOTED_TIMER_MS = 10_000;
/** How long timers, animations and changes may hold a reply: a clock never ends. */
const RESTLESS_MS = 2500;
/** Leaves time to read the page inside the 10 seconds that a call waits by default. */
const SETTLE_MS = 5000;
/** A frame that doesn't answer in this time is loading or computing. */
const ANSWER_MS = 500;

/** Asks every frame; one that is busy or between documents gives null. */
export function askFrames<T>(
  page: Page,
  ask: (frame: Frame) => Promise<T>,
  ms = ANSWER_MS,
): Promise<(T | undefined | null)[]> {
  const answer = async (frame: Frame) => {
    const boxed = await within(ms, Promise.all([ask(frame)])).catch(() => undefined);
    return boxed ? boxed[0] : null;
  };
  // A frame that has no document yet would not answer.
  return Promise.all(page.frames().flatMap((frame) => (frame.url() || !frame.parentFrame() ? answer(frame) : [])));
}

export interface Settling {
  page(): Page;
  network: Network;
  signal: AbortSignal;
  /** Wait this long for everything, long timers included. */
  patience?: number;
  /** Called when the page stands still until a timer fires, as it does while it shows a message for a moment. */
  onPause(): Promise<void>;
}

/** Returns undefined once the page is at rest, or what it is still doing. */
export async function settle({ page, network, signal, patience, onPause }: Settling): Promise<string | undefined> {
  const start = Date.now();
  let answered = start;
  let restless = 0;
  let paused = false;
  for (let last = start, pauseMs = CALM_MS; ; ) {
    // A timer may fire a millisecond early.
    await sleep(pauseMs + 1, undefined, { signal });
    const answers = await askFrames(page(), activity);
    const frames = answers.flatMap((answer) => answer ?? []);
    const now = Date.now();
    const loading = network.pending(page());
    const timer = Math.min(...frames.map((frame) => frame.timer ?? Number.POSITIVE_INFINITY));
    const calm = Math.min(now - start, now - network.lastEvent, ...frames.map((frame) => frame.calm));
    if (answers[0] !== null || loading) answered = now;
    const silent = answers.includes(null);
    const moving = silent || calm < CALM_MS || frames.some((frame) => frame.busy);
    const awaited = timer <= (patience ? NOTED_TIMER_MS : SHORT_TIMER_MS);

    if (!loading && !moving && !awaited) {
      return timer <= NOTED_TIMER_MS ? `a timer is due in ${Math.ceil(timer / 1000)}s: wait` : undefined;
    }
    if (!loading && !silent) restless += now - last;
    last = now;
    if (now - start > (patience ?? SETTLE_MS) || restless > (patience ?? RESTLESS_MS)) {
      if (now - answered > SETTLE_MS / 2) throw new NotResponding();
      return loading ? `still loading ${loading}: wait` : "the page is still active";
    }
    if (!loading && !moving && !paused) await onPause();
    paused = !loading && !moving;
    const outstandingMs = loading ? POLL_MS.most : awaited ? Math.min(timer, POLL_MS.most) : 0;
    pauseMs = Math.max(POLL_MS.least, CALM_MS - calm, outstandingMs);
  }
}
