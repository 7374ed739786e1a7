// What was done to a session, in order, and which log lines its replies held. It is bounded, and only in memory.

import { EventEmitter } from "node:events";
import { extended } from "../protocol/objects.ts";
import type { CallEntry, Entry, LineRange, PersonEntry } from "../protocol/timeline.ts";

/** Some hours of a model's work on one session. */
const MOST = { entries: 500, chars: 512 * 1024 };
/** Of the lines shown by entries that are gone. Past this, the oldest count as never shown. */
const MOST_RANGES = 10_000;

interface Kept {
  entry: Entry;
  revision: number;
  chars: number;
  shown: LineRange[];
}

/** Emits `change` with every new or changed entry. */
export class Timeline extends EventEmitter<{ change: [] }> {
  /** How many entries are no longer kept. */
  dropped = 0;
  /** Grows with every change. */
  revision = 0;
  /** When the model last called, on `performance.now()`'s clock. */
  calledAt = 0;
  /** The text that it holds. */
  chars = 0;
  /** Who drives the session: the model, once it has called. */
  reader: CallEntry["by"] = "script";
  readonly #kept: Kept[] = [];
  readonly #shownBefore: Record<CallEntry["by"], LineRange[]> = { model: [], script: [] };

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  get last(): Entry | undefined {
    return this.#kept.at(-1)?.entry;
  }

  /** A call of the model's has not been answered yet. */
  get isCalling(): boolean {
    return this.#kept.some(({ entry }) => entry.by === "model" && entry.ms === undefined);
  }

  /** The entries that have been added or changed since that revision. */
  entries(since = 0): Entry[] {
    return this.#kept.flatMap(({ entry, revision }) => (revision > since ? entry : []));
  }

  /** Returns the entry's number. */
  add(fields: Omit<CallEntry, "n" | "at"> | Omit<PersonEntry, "n" | "at">, at = Date.now()): number {
    const n = this.dropped + this.#kept.length + 1;
    if (fields.by === "model") {
      this.reader = "model";
      this.calledAt = performance.now();
    }
    this.#kept.push({ entry: extended(fields, { n, at }), revision: 0, chars: 0, shown: [] });
    this.change(n, {});
    return n;
  }

  /** `shown`: the log lines that the entry's reply held. */
  change(n: number, fields: Partial<Omit<CallEntry, "n" | "by" | "action">>, shown?: LineRange[]): void {
    const kept = this.#kept[n - this.dropped - 1];
    if (!kept) return;
    const entry = Object.assign(kept.entry, fields);
    const chars = entry.text.length + (entry.reply?.length ?? 0);
    this.chars += chars - kept.chars;
    Object.assign(kept, { chars, revision: ++this.revision, shown: shown ? merged(shown) : kept.shown });
    while (this.#kept.length > MOST.entries || this.chars > MOST.chars) this.#dropOldest();
    this.emit("change");
  }

  /**
   * The lines from `first` to `last` that no reply held. Once a model has called, only its replies count: a person's
   * own `terseterm stream` tells it nothing.
   */
  unseen(first: number, last: number): LineRange[] {
    const recent = this.#kept.flatMap(({ entry, shown }) => (entry.by === this.reader ? shown : []));
    const gaps: LineRange[] = [];
    let next = first;
    for (const [from, to] of merged([...this.#shownBefore[this.reader], ...recent, [last + 1, last + 1]])) {
      if (from > next && next <= last) gaps.push([next, from - 1]);
      next = Math.max(next, to + 1);
    }
    return gaps;
  }

  #dropOldest(): void {
    const oldest = this.#kept.shift();
    if (!oldest) return;
    this.dropped++;
    this.chars -= oldest.chars;
    const { by } = oldest.entry;
    if (by === "person") return;
    this.#shownBefore[by].push(...oldest.shown);
    if (this.#shownBefore[by].length > 2 * MOST_RANGES)
      this.#shownBefore[by] = merged(this.#shownBefore[by]).slice(-MOST_RANGES);
  }
}

/** The same lines, in order and in as few ranges as can be. */
export function merged(ranges: LineRange[]): LineRange[] {
  const result: LineRange[] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => a - b)) {
    const previous = result.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else if (first <= last) result.push([first, last]);
  }
  return result;
}
