// The finished lines of a log, numbered from 1 for good, in blocks that are dropped oldest first.

import { LIMITS } from "../../protocol/limits.ts";
import type { Run } from "../../protocol/results.ts";
import { runOf, sliceRuns } from "../../protocol/runs.ts";
import { Block } from "./block.ts";
import { Excerpts } from "./excerpts.ts";

/** Small enough that reading the last line of a block is cheap, large enough that blocks are few. */
const BLOCK_CHARS = 32 * 1024;
/** A block of a flood's lines. When it is dropped it must be sifted before the program has filled the pty. */
const RAW_CHARS = 64 * 1024;
/** Blocks are compressed once they are this old. A flood drops its own sooner, and so pays for none. */
const COMPRESS_MS = 1000;
/** Excerpts of dropped lines take at most this much of the log's size again. */
const EXCERPT_SHARE = 1 / 16;

/** Gets lines as they are dropped: as they were stored, and as a run that is tidied if it is read. */
export type DropListener = (rough: string, run: Run) => void;

export class LineStore {
  readonly #capacity: number;
  #blocks: Block[] = [];
  #recent: string[] = [];
  #recentChars = 0;
  /** The newest lines, if they came by `addRaw`, until they fill a block. Either this or `#recent` is empty. */
  #raw = { text: "", count: 0 };
  #blockChars = 0;
  #timer: NodeJS.Timeout | undefined;
  /** The first line of the last block that was compressed. */
  #compressed = 0;
  readonly excerpts: Excerpts;
  readonly dropListeners = new Set<DropListener>();
  /** The start of a line whose later rows are still on the screen. */
  open: string | undefined;
  /** The number of the last finished line. */
  count = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
    this.excerpts = new Excerpts(capacity * EXCERPT_SHARE);
  }

  /** The number of the oldest line that is kept. */
  get first(): number {
    return this.#blocks[0]?.first ?? this.count - this.#recent.length + 1;
  }

  get allocatedBytes(): number {
    const chars = this.#recentChars + this.#raw.text.length + (this.open?.length ?? 0) + this.excerpts.chars;
    return this.#blocks.reduce((sum, block) => sum + block.allocatedBytes, chars * 2);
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
    this.sealRaw();
    this.count++;
    this.#recent.push(line);
    this.#recentChars += line.length + 1;
    if (this.#recentChars >= BLOCK_CHARS) this.#seal();
  }

  /** Takes `count` whole lines, each ending in CRLF. They cannot be read before `sealRaw`. */
  addRaw(text: string, count: number): void {
    this.closeOpen();
    this.#seal();
    if (this.#raw.text.length + text.length > RAW_CHARS) this.sealRaw();
    this.#raw.text += text;
    this.#raw.count += count;
    this.count += count;
  }

  sealRaw(): void {
    const { text, count } = this.#raw;
    if (count === 0) return;
    this.#raw = { text: "", count: 0 };
    this.#push(new Block({ first: this.count - count + 1, count, text }, true));
  }

  /** The blocks that hold lines from `from` on, as they are stored: perhaps with CRs and trailing spaces. */
  blocksFrom(from: number): Block[] {
    return this.#blocks.slice(this.#blocks.findLastIndex(({ first, count }) => first + count <= from) + 1);
  }

  runs(from: number, to: number): Run[] {
    if (from > this.count) return [];
    const blocks = this.blocksFrom(from).filter((block) => block.first <= to);
    const firstRecent = this.count - this.#recent.length + 1;
    const skip = Math.max(0, from - firstRecent);
    const recent = runOf(firstRecent + skip, this.#recent.slice(skip));
    return sliceRuns([...blocks.map((block) => block.run()), recent], from, to);
  }

  #seal(): void {
    if (this.#recent.length === 0) return;
    const block = runOf(this.count - this.#recent.length + 1, this.#recent);
    this.#recent = [];
    this.#recentChars = 0;
    this.#push(new Block(block, false));
  }

  #push(block: Block): void {
    this.#blocks.push(block);
    this.#blockChars += block.chars;
    while (this.#dropOldest());
    this.#compressLater();
  }

  /** Each look ends a block, and a few lines alone do not show which of them is odd. So small blocks go together. */
  #dropOldest(): boolean {
    let [count, chars] = [0, 0];
    while (chars < BLOCK_CHARS && count < this.#blocks.length) chars += this.#blocks[count++]?.chars ?? 0;
    // What the byte ring still holds, the log holds too.
    if (this.#blockChars - chars < this.#capacity) return false;
    const { first } = this;
    const dropped = this.#blocks.splice(0, count);
    this.#blockChars -= chars;
    const texts = dropped.map(({ text }) => text);
    this.excerpts.sift(first, texts.join(""));
    for (const [n, block] of dropped.entries())
      for (const listener of this.dropListeners) listener(texts[n] ?? "", block.run());
    return true;
  }

  /** The newest block stays as it is, since most reads touch it. */
  #compressLater(): void {
    const last = this.#blocks.at(-2)?.first ?? 0;
    if (this.#timer || last <= this.#compressed) return;
    this.#timer = setTimeout(async () => {
      const next = () => this.#blocks.find(({ first }) => first > this.#compressed && first <= last);
      for (let block = next(); block; block = next()) {
        await block.compress();
        this.#compressed = block.first;
      }
      this.#timer = undefined;
      this.#compressLater();
    }, COMPRESS_MS).unref();
  }
}

/** Drops trailing spaces and tabs, which nobody can see. */
export function trimLine(text: string): string {
  let end = text.length;
  while (end > 0 && (text[end - 1] === " " || text[end - 1] === "\t")) end--;
  return text.slice(0, end);
}
