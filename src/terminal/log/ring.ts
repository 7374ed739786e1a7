// The newest bytes of a stream, addressed by their offset since the stream began.

/** Most sessions print little, so a ring starts small and doubles. */
const FIRST_BYTES = 4096;

export class Ring {
  readonly capacity: number;
  #buffer = Buffer.alloc(0);
  /** The offset after the newest byte. */
  end = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** The offset of the oldest byte that is kept. */
  get start(): number {
    return Math.max(0, this.end - this.capacity);
  }

  get allocatedBytes(): number {
    return this.#buffer.length;
  }

  append(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.#grow(Math.min(this.end + bytes.length, this.capacity));
    const kept = bytes.length > this.capacity ? bytes.subarray(bytes.length - this.capacity) : bytes;
    const copied = kept.copy(this.#buffer, (this.end + bytes.length - kept.length) % this.capacity);
    if (copied < kept.length) kept.copy(this.#buffer, 0, copied);
    this.end += bytes.length;
  }

  /** What is kept of the bytes from `from` up to `to`. It may be a view, valid until the next `append`. */
  slice(from: number, to = this.end): Buffer {
    const first = Math.max(from, this.start);
    const length = Math.max(0, Math.min(to, this.end) - first);
    const at = first % this.capacity;
    const head = this.#buffer.subarray(at, at + length);
    return head.length === length ? head : Buffer.concat([head, this.#buffer.subarray(0, length - head.length)]);
  }

  #grow(needed: number): void {
    if (needed <= this.#buffer.length) return;
    const size = Math.min(this.capacity, Math.max(needed, FIRST_BYTES, this.#buffer.length * 2));
    const grown = Buffer.allocUnsafeSlow(size);
    this.#buffer.copy(grown);
    this.#buffer = grown;
  }
}
