// Rendering can take seconds for a huge log, on the thread that serves every session. So it is written as generators
// that pause after each bounded piece of work, and their caller decides whether anything else runs in the pauses.

import { setTimeout as sleep } from "node:timers/promises";

/** The other sessions get a turn this often. */
const TURN_MS = 10;
/** Long enough for a call that takes several turns of the event loop. */
const PAUSE_MS = 2;

export type Steps<T> = Generator<void, T>;

/** Runs all the steps at once. */
export function finish<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Runs the steps with pauses. */
export async function inTurns<T>(steps: Steps<T>, signal?: AbortSignal): Promise<T> {
  for (let began = performance.now(); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - began < TURN_MS) continue;
    await sleep(PAUSE_MS, undefined, { signal });
    began = performance.now();
  }
}
