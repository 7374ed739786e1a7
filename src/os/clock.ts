// Time as a session knows it. A test or a replay gives it another.

export interface Clock {
  /** In milliseconds, from any start. */
  now(): number;
  /** Calls `run` in `ms`, unless the returned function is called first. */
  after(ms: number, run: () => void): () => void;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => performance.now(),
  after(ms, run) {
    const timer = setTimeout(run, ms);
    return () => clearTimeout(timer);
  },
};
