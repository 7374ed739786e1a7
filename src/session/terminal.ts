// A program on its pty, joined to its output. All that passes between them is told to the session's event stream.

import { LinuxProbe, probeAvailable } from "../os/probe/linux.ts";
import { type JobSample, type Probe, pidsOf } from "../os/probe/probe.ts";
import { signalForeground } from "../os/process/signals.ts";
import type { Exit, Launch, Pty } from "../os/pty/pty.ts";
import { spawnPty } from "../os/pty/spawn.ts";
import { type TtyMode, ttyModeOf } from "../os/pty/tty-mode.ts";
import type { Size } from "../terminal/log/history.ts";
import { Output } from "../terminal/output.ts";
import type { Report } from "../terminal/reports.ts";
import { knownMode, usualMode } from "../wait/known-mode.ts";
import { WaitState } from "../wait/state.ts";
import type { EventStream } from "./event-stream.ts";

export interface TerminalOptions {
  launch: Launch;
  command: string;
  ringBytes: number;
  probe: boolean;
  events: EventStream;
  /** Comes before the last output has been worked through. */
  onExit(exit: Exit): void;
}

/** A program that asks and asks without reading gets no more answers than this in its queue. */
const MOST_UNREAD_ANSWERS = 64 * 1024;
/** A mode can change without any output, so an answer from `stty` is only reused for this, or a third of the calm. */
const MODE_FRESH_MS = 100;

/** No call waits longer than this for costly output to be drawn; until it is, the program counts as running. */
export const CATCH_UP_MS = 500;

export class Terminal {
  readonly pty: Pty;
  readonly output: Output;
  /** What the events so far add up to. */
  readonly state: WaitState;
  readonly probe: Probe | undefined;
  /** As the program was started with it. */
  readonly env: Launch["env"];
  readonly #events: EventStream;
  #mode: { at: number; stamp: number; value: Promise<TtyMode | undefined> } | undefined;
  /** Counts all that has been done to the program: writes, signals and resizes. */
  touches = 0;
  bytesWritten = 0;
  /** The program has exited, though its last output may still be being worked through. */
  exited = false;

  constructor({ launch, command, ringBytes, probe, events, onExit }: TerminalOptions) {
    this.#events = events;
    this.env = launch.env;
    this.output = new Output(launch, ringBytes, {
      answer: (text) => {
        if (this.pty.unsentBytes < MOST_UNREAD_ANSWERS) this.write(text, undefined, false, true);
      },
      flow: (open) => (open ? this.pty.resume() : this.pty.pause()),
      piece: (text) => events.emit({ type: "output", text }),
      shown: (text) => events.emit({ type: "shown", text }),
      mark: (mark) => events.emit({ type: "mark", mark }),
      report: (report) => this.#reported(report),
    });
    this.state = new WaitState(this.output, command);
    events.subscribe((event) => {
      const command = this.state.apply(event);
      if (command) events.emit({ type: "command", command });
    });
    this.pty = spawnPty(launch, {
      data: (bytes) => this.output.append(bytes),
      exit: (exit) => {
        this.exited = true;
        onExit(exit);
      },
    });
    const { pid, device } = this.pty;
    this.probe = probe && device && probeAvailable() ? new LinuxProbe(pid, device) : undefined;
  }

  get size(): Size {
    return { cols: this.output.emulator.cols, rows: this.output.emulator.rows };
  }

  /** Changes with every byte in either direction. */
  get stamp(): number {
    return this.output.end + this.touches;
  }

  /** Since the last byte in either direction. */
  get calmMs(): number {
    return this.output.fed < this.output.end ? 0 : this.#events.now() - this.state.activeAt;
  }

  /** `seen`: a sample that the caller has only just taken. `raw`: it knows the terminal to be in raw mode. */
  write(bytes: string | Buffer, seen?: JobSample, raw = false, answer?: boolean): void {
    if (this.exited) return;
    this.touches++;
    const job = seen ?? (this.state.pending ? undefined : this.sampleJob());
    // The program wakes while the event is dealt with. Its answer can only be read in a later turn.
    this.pty.write(Buffer.from(bytes));
    this.bytesWritten += Buffer.byteLength(bytes);
    this.#events.emit({ type: "write", text: bytes.toString(), raw, answer, job });
  }

  /** Drops the lines from that byte on which the pty has not taken, and gives their number. */
  takeBack(fromByte: number): number {
    const { unsentBytes } = this.pty;
    const lines = this.pty.takeBack(this.bytesWritten - fromByte);
    this.bytesWritten -= unsentBytes - this.pty.unsentBytes;
    return lines;
  }

  /** Sends one signal to the foreground job. */
  async signal(signal: NodeJS.Signals): Promise<void> {
    await signalForeground(this.pty, signal);
    this.touches++;
    this.#events.emit({ type: "signal", signal });
  }

  resize({ cols, rows }: Size): void {
    this.output.resize({ cols, rows });
    if (!this.exited) this.pty.resize(cols, rows);
    this.touches++;
    this.#events.emit({ type: "resize", cols, rows });
  }

  sampleJob(): JobSample | undefined {
    return this.exited ? undefined : this.probe?.sample();
  }

  /** The end of the output, with what the pty still holds: the kernel tells of that in no order with other sessions' events. */
  writtenByNow(): number {
    if (!this.output.behind) this.pty.drain();
    return this.output.end;
  }

  /** Brings the log and the screen up to all that the program has written by now. */
  catchUp(mostMs = CATCH_UP_MS): Promise<void> {
    if (this.output.behind) return this.#catchUpFromBehind(mostMs);
    this.pty.drain();
    return this.output.settled(mostMs);
  }

  /** The pty has not been read meanwhile, so the backlog is not the last of the output. It is worked off first, to stay bounded. */
  async #catchUpFromBehind(mostMs: number): Promise<void> {
    const { end } = this.output;
    const deadline = performance.now() + mostMs;
    await this.output.settled(mostMs);
    if (this.output.fed < end) return;
    this.pty.drain();
    await this.output.settled(deadline - performance.now());
  }

  /** What the mode is likely to be, where the session's past tells. That is enough for a verdict, and for one short line. */
  likelyMode(pid?: number): TtyMode | undefined {
    return usualMode(this.state, pid) ?? (this.exited ? undefined : knownMode(this.state, pid));
  }

  /** The terminal's mode: from the session's past where that is plain, and otherwise from `stty`. `pid`: who is listening. */
  async mode(pid?: number): Promise<TtyMode | undefined> {
    if (this.exited) return undefined;
    const known = knownMode(this.state, pid);
    if (known) return known;
    const now = this.#events.now();
    if (this.#mode?.stamp !== this.stamp || now - this.#mode.at > Math.max(MODE_FRESH_MS, this.calmMs / 3)) {
      this.#mode = { at: now, stamp: this.stamp, value: ttyModeOf(this.pty.device) };
    }
    return this.#mode.value;
  }

  /** Progress is reported many times a second, and it is the same program's each time. */
  #reported(report: Report): void {
    const last = this.state.report;
    if (report === (last?.report ?? "clear") && (!last || last.at >= this.state.typedAt)) return;
    const who = { foreground: this.pty.foregroundName(), pids: pidsOf(this.sampleJob()) };
    this.#events.emit({ type: "report", report, ...who });
  }
}
