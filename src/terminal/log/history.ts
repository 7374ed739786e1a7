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
  /** To be read once, at any pace: later output does not change them. */
  events: Iterable<HistoryEvent>;
}

type Resize = Size & { offset: number; time: number };

interface Copy {
  bytes: Buffer;
  /** The offset of the first of `bytes`. */
  first: number;
  offsets: number[];
  times: number[];
  resizes: Resize[];
}

/** Output closer together than this shares a timestamp: no player shows more than 100 frames a second. */
const TICK_MS = 10;
/** Past this many (1.6 MB), the older half lose every other timestamp. Their bytes stay. */
const MOST_STAMPS = 100_000;
const MOST_RESIZES = 10_000;
/** A flood puts megabytes under one timestamp; in events of this size, none holds its reader up. */
const EVENT_BYTES = 64 * 1024;

export class History {
  readonly ring: Ring;
  #offsets: number[] = [];
  #times: number[] = [];
  #firstSize: Size;
  #resizes: Resize[] = [];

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
    const { start } = this.ring;
    const { cols, rows } = this.#resizes.findLast(({ offset }) => offset < start) ?? this.#firstSize;
    const first = characterStart(this.ring, start);
    const copy = {
      bytes: Buffer.from(this.ring.slice(first)),
      first,
      offsets: this.#offsets.slice(),
      times: this.#times.slice(),
      resizes: this.#resizes.filter(({ offset }) => offset >= start),
    };
    return { cols, rows, goneBytes: start, events: eventsOf(copy) };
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

function* eventsOf({ bytes, first, offsets, times, resizes }: Copy): Generator<HistoryEvent> {
  const decoder = new StringDecoder("utf8");
  let passed = 0;
  function* resizesUpTo(limit: number) {
    for (let next = resizes[passed]; next && next.offset <= limit; next = resizes[++passed]) {
      yield { time: next.time, cols: next.cols, rows: next.rows };
    }
  }
  for (const [n, offset] of offsets.entries()) {
    yield* resizesUpTo(offset);
    const end = (offsets[n + 1] ?? first + bytes.length) - first;
    for (let at = Math.max(0, offset - first); at < end; at += EVENT_BYTES) {
      const text = decoder.write(bytes.subarray(at, Math.min(end, at + EVENT_BYTES)));
      if (text) yield { time: times[n] ?? 0, text };
    }
  }
  yield* resizesUpTo(Number.POSITIVE_INFINITY);
}

/** The first offset from `offset` on that is not inside a UTF-8 character. */
export function characterStart(ring: Ring, offset: number): number {
  const inside = ring.slice(offset, offset + 3).findIndex((byte) => (byte & 0xc0) !== 0x80);
  return Math.min(ring.end, offset + (inside < 0 ? 3 : inside));
}
