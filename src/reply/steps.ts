// Rendering can take seconds for a huge log, on the thread that serves every session. So it is written as generators
// that pause after each bounded piece of work, and their caller decides whether anything else runs in the pauses.

export type Steps<T> = Generator<void, T>;

/** Runs all the steps at once. */
export function finish<T>(steps: Steps<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
