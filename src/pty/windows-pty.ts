// A ConPTY on Windows, through node-pty's public interface.

import type { IPty } from "node-pty";
import { loadNodePty } from "./node-pty.ts";
import type { Launch, Pty, PtyEvents } from "./pty.ts";

export class WindowsPty implements Pty {
  readonly device = undefined;
  readonly unsentBytes = 0;
  readonly #pty: IPty;
  #open = true;

  constructor({ file, args, ...options }: Launch, events: PtyEvents, spawn = loadNodePty().spawn) {
    this.#pty = spawn(file, args, { name: "xterm-256color", ...options });
    this.#pty.onData((text) => events.data(Buffer.from(text)));
    this.#pty.onExit(({ exitCode }) => {
      this.#open = false;
      events.exit({ code: exitCode });
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  write(bytes: Buffer): void {
    if (this.#open) this.#pty.write(bytes);
  }

  /** The pipe takes everything at once, so nothing is ever unsent. */
  discardUnsent(): void {}

  /** ConPTY's output comes through a worker thread and cannot be read on demand. */
  drain(): void {}

  pause(): void {
    this.#pty.pause();
  }

  resume(): void {
    this.#pty.resume();
  }

  resize(cols: number, rows: number): void {
    if (this.#open) this.#pty.resize(cols, rows);
  }

  foregroundName(): undefined {
    return undefined;
  }

  close(): void {
    if (this.#open) this.#pty.kill();
    this.#open = false;
  }
}
