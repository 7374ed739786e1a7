// Chosen lines of a log within a budget, and the marks for the gaps between them.

import { cutLine, fold, omitted, sizeOf, withCount } from "../lines.ts";
import type { LineIndex } from "./line-index.ts";

/** The longest mark for a gap. */
const GAP_BYTES = 36;
/** A gap whose text costs no more than its mark is filled. A run of one character, as in a rule, is about one token. */
const FILLED = { lines: 3, bytes: 100, distinctBytes: 30 };

export function span(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, n) => first + n);
}

export class Excerpt {
  readonly #index: LineIndex;
  readonly #chosen = new Map<number, string>();
  readonly #notes = new Map<number, string>();
  left: number;

  constructor(index: LineIndex, room: number) {
    this.#index = index;
    this.left = room;
  }

  has(line: number): boolean {
    return this.#chosen.has(line);
  }

  /** `lines` are in order; `bytesOf` says where to cut each. */
  add(lines: number[], bytesOf: (line: number) => number): void {
    this.#add(lines, bytesOf, Number.POSITIVE_INFINITY);
  }

  /** Adds all of them, or none if they do not fit. */
  tryToAdd(lines: number[], bytesOf: (line: number) => number): boolean {
    return this.#add(lines, bytesOf, this.left);
  }

  /** A remark that follows a chosen line. */
  tryToNote(line: number, note: string): boolean {
    if (sizeOf(note) > this.left || this.#notes.has(line)) return false;
    this.left -= sizeOf(note);
    this.#notes.set(line, note);
    return true;
  }

  lines(): string[] {
    const body: string[] = [];
    const chosen = [...this.#chosen].sort(([a], [b]) => a - b).map(([line, text]) => ({ line, text }));
    let next = this.#index.first;
    for (const { line, text, count } of fold(chosen)) {
      if (line > next) body.push(...(this.#filling(next, line - 1) ?? [omitted(next, line - 1)]));
      body.push(withCount(text, count), ...span(line, line + count - 1).flatMap((n) => this.#notes.get(n) ?? []));
      next = line + count;
    }
    return body;
  }

  #add(lines: number[], bytesOf: (line: number) => number, room: number): boolean {
    const fresh = new Map<number, string>();
    let cost = 0;
    for (const line of lines) {
      const whole = this.#index.at(line);
      if (whole === undefined) continue;
      const text = cutLine({ line, text: whole }, bytesOf(line));
      const had = this.#chosen.get(line);
      if (had !== undefined && had.length >= text.length) continue;
      const opensGap = had === undefined && !fresh.has(line - 1) && !this.#chosen.has(line - 1);
      // A count can be longer than the short line that it stands for.
      cost += Math.max(sizeOf(text), text === fresh.get(line - 1) ? 6 : 0) + (opensGap ? GAP_BYTES : 0);
      fresh.set(line, text);
    }
    if (cost > room) return false;
    this.left -= cost;
    for (const [line, text] of fresh) this.#chosen.set(line, text);
    return true;
  }

  #filling(first: number, last: number): string[] | undefined {
    if (last - first >= FILLED.lines) return undefined;
    const texts = span(first, last).flatMap((line) => this.#index.at(line) ?? []);
    const text = texts.join("\n");
    const extra = Math.max(0, sizeOf(text) - GAP_BYTES);
    if (sizeOf(text) > FILLED.bytes || (extra > 0 && extra > this.left)) return undefined;
    if (sizeOf(text.replace(/(\W)\1+/g, "$1")) > FILLED.distinctBytes) return undefined;
    this.left -= extra;
    return texts;
  }
}
