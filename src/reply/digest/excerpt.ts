// Chosen lines of a log within a budget.

import type { Line } from "../../protocol/runs.ts";
import { type Entry, type Form, printed } from "../forms/survey.ts";
import { cutLine, sizeOf, tokensOf } from "../lines.ts";
import type { LineIndex } from "./line-index.ts";

/** The longest mark for a gap, and what a usual one costs a model. */
export const GAP = { bytes: 42, tokens: 9 };
const COUNT = { bytes: 26, placeBytes: 20, tokens: 6 };
/** Enough to recognise a line, to read a line of source, and for an error's message. */
export const LINE_BYTES = { plain: 200, explaining: 300, error: 500 };

export function span(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, n) => first + n);
}

export class Excerpt {
  readonly #index: LineIndex;
  /** Each line as it is shown, which may be cut. */
  readonly chosen = new Map<number, string>();
  /** For a chosen line that stands for others, how many of those are not shown; and which they are, where the mark is to say so. */
  readonly counts = new Map<number, { unshown: () => number; others: Line[] }>();
  /** Errors that there was no room for. */
  missed: { line: number }[] = [];
  /** The rows that stand out of data, whether or not there was room for them. */
  oddRows: Entry[][] = [];
  left: number;
  /** About what it costs a model so far. */
  tokens = 0;

  constructor(index: LineIndex, room: number) {
    this.#index = index;
    this.left = room - GAP.bytes;
  }

  has(line: number): boolean {
    return this.chosen.has(line);
  }

  /** Adds all of `lines` and the names of their files, or none if they do not fit. `bytes` says where to cut each. */
  add(lines: number[], bytes: number | ((line: number) => number) = LINE_BYTES.plain): boolean {
    const fresh = new Map<number, string>();
    const textAt = (line: number) => fresh.get(line) ?? this.chosen.get(line);
    let cost = 0;
    let tokens = 0;
    for (const line of lines.flatMap((each) => [this.#index.fileAbove(each) ?? [], each].flat())) {
      const entry = this.#index.at(line);
      if (!entry) continue;
      const text = cutLine(printed(entry), entry.label.length + (typeof bytes === "number" ? bytes : bytes(line)));
      const had = textAt(line);
      if (had !== undefined && had.length >= text.length) continue;
      // A line splits a gap, shortens one, or closes one.
      const gaps = had === undefined ? 1 - [line - 1, line + 1].filter((n) => textAt(n) !== undefined).length : 0;
      // A count can be longer than the short line that it stands for.
      const repeats = text === textAt(line - 1) || text === textAt(line + 1);
      cost += Math.max(sizeOf(text), repeats && text ? 6 : 0) + gaps * GAP.bytes;
      if (cost > this.left) return false;
      tokens += (repeats ? 0 : tokensOf(text) - (had ? tokensOf(had) : 0)) + gaps * GAP.tokens;
      fresh.set(line, text);
    }
    this.left -= cost;
    this.tokens += tokens;
    for (const [line, text] of fresh) this.chosen.set(line, text);
    return true;
  }

  /** Runs `work`, which may use only `bytes` of what is left. */
  within<T>(bytes: number, work: () => T): T {
    const kept = Math.max(0, this.left - bytes);
    this.left -= kept;
    const result = work();
    this.left += kept;
    return result;
  }

  /** Has `line` stand for others. `unshown` is asked at the end, as some of them may yet be chosen. */
  count(line: number, unshown: () => number, others: Line[] = []): boolean {
    const bytes = COUNT.bytes + (others.length > 0 ? COUNT.placeBytes : 0);
    if (bytes > this.left || this.counts.has(line)) return false;
    this.left -= bytes;
    this.tokens += COUNT.tokens;
    this.counts.set(line, { unshown, others });
    return true;
  }

  without<T extends { line: number }>(lines: T[]): T[] {
    return lines.filter(({ line }) => !this.has(line));
  }

  shownOf(form: Form): number {
    return [...this.chosen.keys()].filter((line) => this.#index.at(line)?.form === form).length;
  }
}
