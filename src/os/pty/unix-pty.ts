// A pty on Linux and macOS that loses no byte and never touches a descriptor it has closed.

import { closeSync, constants as fsConstants, openSync, readSync } from "node:fs";
import type { SocketConstructorOpts } from "node:net";
import { constants } from "node:os";
import { ReadStream } from "node:tty";
import { fork, loadNative } from "./node-pty.ts";
import type { Launch, Pty, PtyEvents } from "./pty.ts";
import { WriteQueue } from "./write-queue.ts";

/** Twice what the kernel holds for a pty, so a drain takes all that was written before it, yet ends under a flood. */
const DRAIN_BYTES = 136 * 1024;
/** Reads are synchronous and their bytes are copied at once, so all terminals share one buffer. */
const scratch = Buffer.allocUnsafeSlow(64 * 1024);

export class UnixPty implements Pty {
  readonly pid: number;
  readonly device: string;
  readonly #events: PtyEvents;
  readonly #stream: ReadStream;
  readonly #queue: WriteQueue;
  #master: number | undefined;
  /** Held while the program lives: one that closes its descriptors and works on must not be hung up on. */
  #slave: number | undefined;

  constructor(launch: Launch, events: PtyEvents) {
    const child = fork(launch, (code, signal) => this.#exited(code, signal));
    this.pid = child.pid;
    this.device = child.pty;
    this.#events = events;
    this.#master = child.fd;
    this.#queue = new WriteQueue(child.fd);
    try {
      this.#slave = openSync(child.pty, fsConstants.O_RDWR | fsConstants.O_NOCTTY | fsConstants.O_NONBLOCK);
    } catch {
      // Out of descriptors, or the program took the terminal for itself. Reading to the end works without it.
    }
    // `onread` bypasses the stream's own buffer, so `drain` cannot overtake bytes that wait there.
    const onread = { buffer: scratch, callback: (count: number) => events.data(scratch.subarray(0, count)) };
    this.#stream = new ReadStream(child.fd, { onread, allowHalfOpen: true } as SocketConstructorOpts);
    // libuv reports the end on a hang-up even when bytes are left; `close` drains them.
    this.#stream.on("end", () => this.close());
    this.#stream.on("error", () => this.close());
    this.#stream.resume();
  }

  get unsentBytes(): number {
    return this.#queue.bytes;
  }

  write(bytes: Buffer): void {
    if (this.#fd() !== undefined) this.#queue.push(bytes);
  }

  takeBack(bytes: number): number {
    return this.#queue.takeBack(bytes);
  }

  discardUnsent(): void {
    this.#queue.clear();
  }

  drain(): void {
    for (let total = 0, fd = this.#fd(); fd !== undefined && total < DRAIN_BYTES; fd = this.#fd()) {
      const count = readOrZero(fd);
      if (count === 0) return;
      total += count;
      this.#events.data(scratch.subarray(0, count));
    }
  }

  pause(): void {
    this.#stream.pause();
  }

  resume(): void {
    if (this.#fd() !== undefined) this.#stream.resume();
  }

  resize(cols: number, rows: number): void {
    const fd = this.#fd();
    if (fd !== undefined) loadNative().native.resize(fd, cols, rows, 0, 0);
  }

  foregroundName(): string | undefined {
    const fd = this.#fd();
    return fd === undefined ? undefined : loadNative().native.process(fd, this.device);
  }

  close(): void {
    this.drain();
    this.#master = undefined;
    this.#queue.close();
    this.#releaseSlave();
    this.#stream.destroy();
  }

  /** The stream closes the descriptor by itself on a read error, a tick before it says so. */
  #fd(): number | undefined {
    return this.#stream.destroyed ? undefined : this.#master;
  }

  #releaseSlave(): void {
    if (this.#slave !== undefined) closeSync(this.#slave);
    this.#slave = undefined;
  }

  #exited(code: number, signalNumber: number): void {
    this.drain();
    this.#queue.close();
    this.#releaseSlave();
    const name = Object.entries(constants.signals).find(([, number]) => number === signalNumber)?.[0];
    this.#events.exit(signalNumber ? { code: 128 + signalNumber, signal: name ?? `SIG${signalNumber}` } : { code });
  }
}

/** EAGAIN (nothing now) and EIO (nothing ever again) both end a drain. */
function readOrZero(fd: number): number {
  // An empty read is the usual case, and the stack trace of its error costs more than the system call.
  const depth = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return readSync(fd, scratch, 0, scratch.length, null);
  } catch {
    return 0;
  } finally {
    Error.stackTraceLimit = depth;
  }
}
