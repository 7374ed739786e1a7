// A program on its pty, joined to its output and to what the system can tell about it.

import { type Look, look, probeAvailable } from "../os/probe/linux.ts";
import type { Exit, Launch, Pty } from "../os/pty/pty.ts";
import { spawnPty } from "../os/pty/spawn.ts";
import { type TtyMode, ttyModeOf } from "../os/pty/tty-mode.ts";
import type { Size } from "../terminal/log/history.ts";
import { Output } from "../terminal/output.ts";
import { Intake } from "../wait/pending-input.ts";

export interface TerminalOptions {
  launch: Launch;
  ringBytes: number;
  probe: boolean;
  onShown(text: string): void;
  onExit(exit: Exit): void;
}

/** A program that asks and asks without reading gets no more answers than this in its queue. */
const MOST_UNREAD_ANSWERS = 64 * 1024;
/** A mode can change without any output, so an answer from `stty` is only reused for a while. */
const MODE_FRESH_MS = 100;

/** No call waits longer than this for costly output to be drawn; until it is, the program counts as running. */
export const CATCH_UP_MS = 500;

export class Terminal {
  readonly pty: Pty;
  readonly output: Output;
  readonly intake = new Intake();
  readonly #probing: boolean;
  readonly #sleepers = new Set<(urgent: boolean) => void>();
  #mode: { at: number; stamp: number; value: Promise<TtyMode | undefined> } | undefined;
  /** The program has exited, though its last output may still be being worked through. */
  exited = false;

  constructor({ launch, ringBytes, probe, onShown, onExit }: TerminalOptions) {
    this.#probing = probe && probeAvailable();
    this.output = new Output(launch, ringBytes, {
      answer: (text) => {
        if (this.pty.unsentBytes < MOST_UNREAD_ANSWERS) this.write(text);
      },
      shown: onShown,
      flow: (open) => (open ? this.pty.resume() : this.pty.pause()),
    });
    this.pty = spawnPty(launch, {
      data: (bytes) => {
        this.output.append(bytes);
        this.wake(false);
      },
      exit: (exit) => {
        this.exited = true;
        onExit(exit);
      },
    });
  }

  get size(): Size {
    return { cols: this.output.emulator.cols, rows: this.output.emulator.rows };
  }

  /** Changes with every byte in either direction. */
  get stamp(): number {
    return this.output.end + this.intake.writes;
  }

  /** Since the last byte in either direction. */
  get calmMs(): number {
    return performance.now() - Math.max(this.output.lastAt, this.intake.lastAt);
  }

  /** `seen`: a look that the caller has only just taken. `raw`: it knows the terminal to be in raw mode. */
  write(text: string, seen?: Look, raw = false): void {
    if (this.exited) return;
    const bytes = Buffer.from(text);
    this.intake.wrote(bytes, () => seen ?? this.look(), raw);
    this.pty.write(bytes);
  }

  /** The program is told by a signal, and then needs its time to redraw as it does after input. */
  resizePty({ cols, rows }: Size): void {
    if (this.exited) return;
    this.intake.wrote(Buffer.alloc(0), () => this.look());
    this.pty.resize(cols, rows);
  }

  look(): Look | undefined {
    return this.#probing && !this.exited && this.pty.device ? look(this.pty.pid, this.pty.device) : undefined;
  }

  /** Brings the log and the screen up to all that the program has written by now. */
  catchUp(): Promise<void> {
    if (!this.output.behind) this.pty.drain();
    return this.output.settled(CATCH_UP_MS);
  }

  mode(): Promise<TtyMode | undefined> {
    if (this.exited) return Promise.resolve(undefined);
    const now = performance.now();
    if (this.#mode?.stamp !== this.stamp || now - this.#mode.at > Math.max(MODE_FRESH_MS, this.calmMs / 3)) {
      this.#mode = { at: now, stamp: this.stamp, value: ttyModeOf(this.pty.device) };
    }
    return this.#mode.value;
  }

  /** Resolves after `ms`, on an urgent event such as the exit, on `signal`, or, if `onOutput`, on any output. */
  sleep(ms: number, onOutput: boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (urgent: boolean) => {
        if (!urgent && !onOutput) return;
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        signal?.removeEventListener("abort", end);
        resolve();
      };
      const end = () => wake(true);
      const timer = setTimeout(end, ms);
      this.#sleepers.add(wake);
      signal?.addEventListener("abort", end);
    });
  }

  wake(urgent: boolean): void {
    for (const wake of this.#sleepers) wake(urgent);
  }
}
