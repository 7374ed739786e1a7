// Remembers when something was going on, to explain events that are reported a little later.

/** Reports lag by milliseconds, and so by a few spans at the most. */
const KEPT = 16;

export class Spans {
  private readonly spans: { from: number; to: number }[] = [];

  /** Returns the function that ends the span. */
  open(): () => void {
    const span = { from: Date.now(), to: Number.POSITIVE_INFINITY };
    if (this.spans.push(span) > KEPT) this.spans.shift();
    return () => {
      span.to = Math.min(span.to, Date.now());
    };
  }

  /** The browser rounds its clock, by up to a millisecond. */
  cover(time: number): boolean {
    return this.spans.some(({ from, to }) => from - 1 <= time && time <= to + 1);
  }
}
