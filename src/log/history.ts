// A session's raw output with the times at which it came and the resizes in between: enough to replay it.

import { StringDecoder } from "node:string_decoder";
import { Ring } from "./ring.ts";

export interface Size {
  cols: number;
  rows: number;
}

/** `time` is in milliseconds since the session started. */
export type HistoryEvent = { time: number; text: string } | ({ time: number } & Size);

export interface Replay extends Size {
  /** Bytes before the first event that the ring has dropped. */
  goneBytes: number;
  events: HistoryEvent[];
}

/** Output closer together than this shares a timestamp: no player shows more than 100 frames a second. */
const TICK_MS = 10;
/** Past this many (1.6 MB), the older half lose every other timestamp. Their bytes stay. */
const MOST_STAMPS = 100_000;
const MOST_RESIZES = 10_000;

export class History {
  readonly ring: Ring;
  #offsets: number[] = [];
  #times: number[] = [];
  #firstSize: Size;
  #resizes: (Size & { offset: number; time: number })[] = [];

  constructor(capacity: number, size: Size) {
    this.ring = new Ring(capacity);
    this.#firstSize = { cols: size.cols, rows: size.rows };
  }

  get allocatedBytes(): number {
    return this.ring.allocatedBytes + this.#offsets.length * 16 + this.#resizes.length * 64;
  }

  append(bytes: Buffer, time: number): void {
    const last = this.#times.at(-1);
    if (last === undefined || time - last >= TICK_MS || this.#resizes.at(-1)?.offset === this.ring.end) {
      if (this.#offsets.length >= MOST_STAMPS) this.#thin();
      this.#offsets.push(this.ring.end);
      this.#times.push(time);
    }
    this.ring.append(bytes);
  }

  resized({ cols, rows }: Size, time: number): void {
    this.#resizes.push({ cols, rows, time, offset: this.ring.end });
    if (this.#resizes.length > MOST_RESIZES) this.#firstSize = this.#resizes.shift() ?? this.#firstSize;
  }

  replay(): Replay {
    const { start, end } = this.ring;
    const { cols, rows } = this.#resizes.findLast(({ offset }) => offset < start) ?? this.#firstSize;
    const resizes = this.#resizes.filter(({ offset }) => offset >= start).reverse();
    const events: HistoryEvent[] = [];
    const resizesUpTo = (limit: number) => {
      for (let next = resizes.at(-1); next && next.offset <= limit; next = resizes.at(-1)) {
        events.push({ time: next.time, cols: next.cols, rows: next.rows });
        resizes.pop();
      }
    };
    const decoder = new StringDecoder("utf8");
    const first = characterStart(this.ring, start);
    this.#offsets.forEach((offset, n) => {
      resizesUpTo(offset);
      const text = decoder.write(this.ring.slice(Math.max(offset, first), this.#offsets[n + 1] ?? end));
      if (text) events.push({ time: this.#times[n] ?? 0, text });
    });
    resizesUpTo(end);
    return { cols, rows, goneBytes: start, events };
  }

  #thin(): void {
    const atResize = new Set(this.#resizes.map(({ offset }) => offset));
    const keep = (_: number, n: number) =>
      (this.#offsets[n + 1] ?? this.ring.end) > this.ring.start &&
      (n % 2 === 0 ||
        n > MOST_STAMPS / 2 ||
        atResize.has(this.#offsets[n] ?? 0) ||
        (this.#offsets[n] ?? 0) <= this.ring.start);
    this.#times = this.#times.filter(keep);
    this.#offsets = this.#offsets.filter(keep);
  }
}

/** The first offset from `offset` on that is not inside a UTF-8 character. */
export function characterStart(ring: Ring, offset: number): number {
  const inside = ring.slice(offset, offset + 3).findIndex((byte) => (byte & 0xc0) !== 0x80);
  return Math.min(ring.end, offset + (inside < 0 ? 3 : inside));
}
