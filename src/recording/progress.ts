// A progress bar for long renders.

/** A render that ends sooner shows none. */
const QUIET_MS = 1000;
const REDRAW_MS = 200;
const BAR_CELLS = 24;

/** Passes on a few reports a second, once the work has proved long. */
export function sparingly(report: (fraction: number) => void): (fraction: number) => void {
  let next = performance.now() + QUIET_MS;
  return (fraction) => {
    if (performance.now() < next) return;
    next = performance.now() + REDRAW_MS;
    report(fraction);
  };
}

/** Only a terminal gets the bar, and it is gone when the work ends. */
export async function withProgressBar<T>(work: (show: (fraction: number) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  let shown = false;
  try {
    return await work((fraction) => {
      if (!stderr.isTTY) return;
      const bar = "█".repeat(Math.round(fraction * BAR_CELLS)).padEnd(BAR_CELLS, "░");
      stderr.write(`\rrendering ${bar} ${Math.floor(fraction * 100)}%`);
      shown = true;
    });
  } finally {
    if (shown) stderr.write("\r\x1b[K");
  }
}
