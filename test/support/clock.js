// A clock for a session that only the test moves.

import { setImmediate as nextTurn } from "node:timers/promises";

export function manualClock() {
  let now = 0;
  const timers = new Set();
  /** Runs the first timer that is due by `end`, if there is one. */
  function step(end) {
    const [next] = [...timers].sort((a, b) => a.at - b.at);
    if (!next || next.at > end) return false;
    now = next.at;
    next.run();
    return true;
  }
  return {
    timers,
    now: () => now,
    after(ms, run) {
      const timer = { at: now + ms, run };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async advance(ms) {
      const end = now + ms;
      do await nextTurn();
      while (step(end));
      now = end;
    },
    /** Goes from timer to timer until `promise` settles, and stands still while none is set. */
    async runUntil(promise) {
      let settled = false;
      const result = promise.finally(() => (settled = true));
      for (await nextTurn(); !settled; await nextTurn()) step(Number.POSITIVE_INFINITY);
      return result;
    },
  };
}
