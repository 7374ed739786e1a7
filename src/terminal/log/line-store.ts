// The finished lines of a log, numbered from 1 for good, in blocks that are dropped oldest first.

import { LIMITS } from "../../protocol/limits.ts";
import type { Run } from "../../protocol/results.ts";
import { runOf, sliceRuns } from "../../protocol/runs.ts";

/** Small enough that reading the last line of a block is cheap, large enough that blocks are few. */
const BLOCK_CHARS = 32 * 1024;

interface Block extends Run {
  /** Still as the program wrote it, with CRLF line ends: most of a flood is never read. */
  raw?: boolean;
}

export class LineStore {
  readonly #capacity: number;
  #blocks: Block[] = [];
  #recent: string[] = [];
  #recentChars = 0;
  #blockChars = 0;
  /** The start of a line whose later rows are still on the screen. */
  open: string | undefined;
  /** The number of the last finished line. */
  count = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** The number of the oldest line that is kept. */
  get first(): number {
    return this.#blocks[0]?.first ?? this.count - this.#recent.length + 1;
  }

  get chars(): number {
    return this.#blockChars + this.#recentChars + (this.open?.length ?? 0);
  }

  /** Takes a row that has left the screen. `continues`: the row below it belongs to the same line. */
  addRow(text: string, continues: boolean): void {
    this.open = (this.open ?? "") + text;
    if (!continues || this.open.length >= LIMITS.lineChars) this.closeOpen();
  }

  closeOpen(): void {
    if (this.open === undefined) return;
    const line = trimLine(this.open);
    this.open = undefined;
    this.count++;
    this.#recent.push(line);
    this.#recentChars += line.length + 1;
    if (this.#recentChars >= BLOCK_CHARS) this.#seal();
  }

  /** Takes `count` whole lines, each ending in CRLF. */
  addRaw(text: string, count: number): void {
    this.#seal();
    this.#push({ first: this.count + 1, count, text, raw: true });
    this.count += count;
  }

  /** The blocks that hold lines from `from` on, as they are stored: perhaps with CRs and trailing spaces. */
  blocksFrom(from: number): Block[] {
    return this.#blocks.slice(this.#blocks.findLastIndex(({ first, count }) => first + count <= from) + 1);
  }

  runs(from: number, to: number): Run[] {
    const blocks = this.blocksFrom(from).filter((block) => block.first <= to);
    const firstRecent = this.count - this.#recent.length + 1;
    const skip = Math.max(0, from - firstRecent);
    const recent = runOf(firstRecent + skip, this.#recent.slice(skip));
    return sliceRuns([...blocks.map((block) => this.#cooked(block)), recent], from, to);
  }

  #cooked(block: Block): Run {
    if (block.raw) {
      const lines = withoutReturns(block.text);
      const text = /[ \t]\n/.test(lines) ? lines.replace(/(?<![ \t])[ \t]+\n/g, "\n") : lines;
      this.#blockChars += text.length - block.text.length;
      Object.assign(block, { text, raw: false });
    }
    return { first: block.first, count: block.count, text: block.text };
  }

  #seal(): void {
    if (this.#recent.length === 0) return;
    const block = runOf(this.count - this.#recent.length + 1, this.#recent);
    this.#recent = [];
    this.#recentChars = 0;
    this.#push(block);
  }

  #push(block: Block): void {
    this.#blocks.push(block);
    this.#blockChars += block.text.length;
    // What the byte ring still holds, the log holds too.
    for (let oldest = this.#blocks[0]; oldest; oldest = this.#blocks[0]) {
      if (this.#blockChars - oldest.text.length < this.#capacity) break;
      this.#blockChars -= oldest.text.length;
      this.#blocks.shift();
    }
  }
}

/** `replace` pays for each match, which over millions of short lines would hold up every session. */
function withoutReturns(text: string): string {
  const bytes = Buffer.from(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte !== 13) bytes[length++] = byte;
  }
  return bytes.toString("utf8", 0, length);
}

/** Drops trailing spaces and tabs, which nobody can see. */
export function trimLine(text: string): string {
  let end = text.length;
  while (end > 0 && (text[end - 1] === " " || text[end - 1] === "\t")) end--;
  return text.slice(0, end);
}
