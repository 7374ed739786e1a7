// Input for a non-blocking descriptor, held back without spinning while the program is not reading.

import { writeSync } from "node:fs";
import { codeOf } from "../../protocol/errors.ts";

/** A pty gives no event when it has room again. This bounds both the idle cost and the delay. */
const LONGEST_RETRY_MS = 100;
const LINE_END = /[\r\n]/;
const LINES = /[^\r\n]*[\r\n]|[^\r\n]+/g;

export class WriteQueue {
  #fd: number | undefined;
  #chunks: Buffer[] = [];
  #timer: NodeJS.Timeout | undefined;
  #retryMs = 1;
  bytes = 0;

  constructor(fd: number) {
    this.#fd = fd;
  }

  push(chunk: Buffer): void {
    if (this.#fd === undefined || chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.bytes += chunk.length;
    if (!this.#timer) this.#flush();
  }

  /** Drops whole lines among the last `most` bytes, and gives their number. Half a line would join whatever is typed next. */
  takeBack(most: number): number {
    const all = Buffer.concat(this.#chunks).toString("latin1");
    const from = Math.max(0, all.length - most);
    const kept = most > all.length ? all.search(LINE_END) + 1 || all.length : from;
    this.#chunks = kept > 0 ? [Buffer.from(all.slice(0, kept), "latin1")] : [];
    this.bytes = kept;
    return all.slice(kept).match(LINES)?.length ?? 0;
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#chunks = [];
    this.bytes = 0;
  }

  /** Must come before the descriptor is closed: its number is soon another file's. */
  close(): void {
    this.clear();
    this.#fd = undefined;
  }

  #flush(): void {
    this.#timer = undefined;
    for (let chunk = this.#chunks[0]; chunk && this.#fd !== undefined; chunk = this.#chunks[0]) {
      try {
        const written = writeSync(this.#fd, chunk);
        this.bytes -= written;
        this.#retryMs = 1;
        if (written === chunk.length) this.#chunks.shift();
        else this.#chunks[0] = chunk.subarray(written);
      } catch (error) {
        // Any other error means that the terminal has hung up, and nobody is left to read.
        if (codeOf(error) !== "EAGAIN") this.clear();
        else this.#timer = setTimeout(() => this.#flush(), this.#retryMs);
        this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
        return;
      }
    }
  }
}
