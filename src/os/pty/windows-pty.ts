// A ConPTY on Windows. The program's exit and the end of the console's output come separately, and in either order.

import type { System } from "../system.ts";
import { type Conpty, openConpty } from "./node-pty.ts";
import type { Launch, Pty, PtyEvents } from "./pty.ts";
import { windowsCommand } from "./windows-command.ts";

/** A child can keep the console open. Then this much silence after the exit shows that the program's own output is in. */
const CALM_MS = 250;
/** As does this much output: several times what the pipes between it and us can hold. */
const IN_FLIGHT_BYTES = 1024 * 1024;

export class WindowsPty implements Pty {
  readonly device = undefined;
  /** The console takes all input at once. */
  readonly unsentBytes = 0;
  departure: Pty["departure"];
  readonly #console: Conpty;
  readonly #events: PtyEvents;
  /** Set from the program's exit until that has been reported. */
  #code: number | undefined;
  #calm: NodeJS.Timeout | undefined;
  #lateBytes = 0;
  #open = true;
  #paused = false;

  constructor(launch: Launch, events: PtyEvents, system: System) {
    const { file, line } = windowsCommand(launch, system);
    this.#events = events;
    this.#console = openConpty(file, line, launch, {
      data: (text) => {
        const bytes = Buffer.from(text);
        events.data(bytes);
        if (this.#code === undefined) return;
        this.#lateBytes += bytes.length;
        this.#settle();
      },
      exit: (code) => this.#exited(code),
      end: (failure) => {
        if (failure !== undefined) {
          events.data(Buffer.from(`terseterm: cannot start ${file} (Windows error ${failure})\r\n`));
          this.#exited(1);
        }
        this.#open = false;
        this.#settle();
      },
    });
  }

  /** 0 until the console has connected, some tens of milliseconds after the start. */
  get pid(): number {
    return this.#console.pid();
  }

  write(bytes: Buffer): void {
    if (this.#open) this.#console.write(bytes);
  }

  takeBack(): number {
    return 0;
  }

  discardUnsent(): void {}

  /** ConPTY's output comes through a worker thread and cannot be read on demand. */
  drain(): void {}

  pause(): void {
    this.#paused = true;
    this.#console.pause();
    clearTimeout(this.#calm);
  }

  resume(): void {
    this.#paused = false;
    this.#console.resume();
    this.#settle();
  }

  resize(cols: number, rows: number): void {
    if (this.#open && !this.departure) this.#console.resize(cols, rows);
  }

  foregroundName(): undefined {
    return undefined;
  }

  /** Programs on the console get CTRL_CLOSE_EVENT, and the session's own is terminated. */
  close(): void {
    if (!this.#open) return;
    this.#open = this.pid !== 0;
    this.#console.close();
    // It will never be started now.
    if (this.pid === 0) this.#exited(1);
  }

  #exited(code: number): void {
    if (this.departure) return;
    this.departure = { at: Date.now(), alone: false };
    this.#code = code;
    this.#settle();
  }

  #settle(): void {
    clearTimeout(this.#calm);
    if (this.#code === undefined) return;
    if (!this.#open || this.#lateBytes > IN_FLIGHT_BYTES) this.#report();
    else if (!this.#paused) this.#calm = setTimeout(() => this.#report(), CALM_MS);
  }

  #report(): void {
    const code = this.#code;
    if (code === undefined || !this.departure) return;
    this.#code = undefined;
    this.departure.alone = !this.#open;
    this.#events.exit({ code });
  }
}
