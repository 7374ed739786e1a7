// One session from its start to its end: its parts, who watches it, and how it ended.

import { setTimeout as sleep } from "node:timers/promises";
import { type Clock, SYSTEM_CLOCK } from "../os/clock.ts";
import { listeningPorts } from "../os/process/ports.ts";
import { ProcessTree } from "../os/process/process-tree.ts";
import type { Exit, Launch } from "../os/pty/pty.ts";
import type { Leftovers, SessionInfo, Status } from "../protocol/results.ts";
import type { Settings } from "../protocol/settings.ts";
import { Arrivals } from "../read/arrivals.ts";
import { EditsByReader } from "../read/edits-by-reader.ts";
import type { Size } from "../terminal/log/history.ts";
import { EventStream } from "./event-stream.ts";
import { ForgottenProgram } from "./forgotten-program.ts";
import { Given } from "./given.ts";
import { HeldError, Hold } from "./hold.ts";
import { LineByLine } from "./line-by-line.ts";
import { Monitor } from "./monitor.ts";
import { Sampler } from "./sampler.ts";
import { Terminal } from "./terminal.ts";
import { Timeline } from "./timeline.ts";
import { openTrace } from "./trace-file.ts";
import { Typist } from "./typist.ts";

export interface SessionOptions {
  id: string;
  command: string;
  launch: Launch;
  /** The value of the marker in its environment. */
  marker: string;
  /** The client that started it. */
  owner: object;
  settings: Settings;
  clock?: Clock;
}

/** Gets the output without queries, from the moment it subscribes. It must never throw or block. */
export interface Watcher {
  output(text: string): void;
  resize(size: Size): void;
  /** Keys were typed. What they were is never told. */
  typed?(by: "model" | "person"): void;
  end(status: Status): void;
}

/** Children die of the hang-up a moment after their parent; only those left after this have outlived it. */
const HANG_UP_MS = 50;
/** After `stop` has done all it can, a program of another user's may still not exit, or its last output not be drawn. */
const GIVE_UP_MS = 1000;

export class Session {
  /** It changes only when a new session takes its name. */
  id: string;
  /** A later session has taken its name. */
  replaced = false;
  readonly command: string;
  readonly cwd: string;
  readonly marker: string;
  readonly owner: object;
  readonly events: EventStream;
  readonly terminal: Terminal;
  readonly monitor: Monitor;
  readonly typist: Typist;
  readonly hold: Hold;
  readonly timeline = new Timeline();
  /** In milliseconds since 1970. */
  readonly startedAt = Date.now();
  readonly arrivals = new Arrivals();
  readonly edits = new EditsByReader();
  /** Resolves when `ending` is set. */
  readonly ended: Promise<void>;
  /** Set once the program has ended and all its output is in the log. */
  ending: Status | undefined;
  /** How often a person has typed. */
  personInputs = 0;
  /** The reader whose call typed last, or a person. */
  typedBy: object | "person" | undefined;
  readonly given = new Given();
  /** When the last call on it, or the last watcher, left; on the clock of its events. */
  usedAt: number;
  #users = 0;
  readonly #processes: ProcessTree;
  #resolveEnded = () => {};
  /** How much output there was when it was told to stop. */
  stoppedAt: number | undefined;

  constructor({ id, command, launch, marker, owner, settings, clock = SYSTEM_CLOCK }: SessionOptions) {
    this.id = id;
    this.command = command;
    this.cwd = launch.cwd;
    this.marker = marker;
    this.owner = owner;
    this.ended = new Promise((resolve) => {
      this.#resolveEnded = resolve;
    });
    const events = new EventStream(clock);
    this.events = events;
    this.usedAt = events.now();
    const { traceFolder, ringBytes, probe } = settings;
    const trace = traceFolder === undefined ? undefined : openTrace(traceFolder);
    this.terminal = new Terminal({
      launch,
      command,
      ringBytes,
      probe,
      events,
      onExit: (exit) => void this.#exited(exit),
    });
    const { pty, output } = this.terminal;
    if (trace) events.subscribe(trace({ id, pid: pty.pid, command, cols: launch.cols, rows: launch.rows }));
    events.subscribe(({ type, at }) => type === "output" && this.arrivals.note(at, output.transcript));
    this.#processes = new ProcessTree(marker, pty);
    const sampler = new Sampler(this);
    this.monitor = new Monitor(events, (record) => sampler.observe(record), ringBytes / 4);
    const forgotten = new ForgottenProgram(this.terminal, () => this.ports());
    const lines = new LineByLine(this.terminal, events, this.monitor, command, forgotten);
    this.typist = new Typist(this.terminal, events, lines);
    this.hold = new Hold(this.terminal, events);
    this.hold.on("change", () => this.hold.held && this.typist.abortCalls(new HeldError()));
    this.hold.on("left", () => this.timeline.add({ by: "person", action: "left, which ended their hold", text: "" }));
  }

  get typing(): Typist["typing"] {
    return this.typist.typing;
  }

  get allocatedBytes(): number {
    return this.terminal.output.allocatedBytes + 2 * this.timeline.chars;
  }

  /** A call waits on it, or a person watches it. */
  get inUse(): boolean {
    return this.#users > 0;
  }

  /** It is in use until the returned function is called. */
  use(): () => void {
    let using = true;
    this.#users++;
    return () => {
      if (using) this.#users--;
      using = false;
      this.usedAt = this.events.now();
    };
  }

  info(status: Status): SessionInfo {
    return {
      id: this.id,
      pid: this.terminal.pty.pid,
      command: this.command,
      cwd: this.cwd,
      ...this.terminal.size,
      ...status,
    };
  }

  /** How it ended, with the children that outlived it counted afresh. */
  async endedStatus(): Promise<Status> {
    if (this.ending?.stillRunning) this.ending.stillRunning = (await this.#processes.members()).length || undefined;
    return { ...(this.ending ?? { state: "running" }) };
  }

  ports(): Promise<number[]> {
    return this.terminal.exited ? Promise.resolve([]) : listeningPorts(this.terminal.pty.pid, this.#processes);
  }

  /**
   * Subscribes, and in the same step returns the output that draws the present screen, so that nothing falls
   * between the two. An ended session gives its last screen, and never calls the watcher.
   */
  watch(watcher: Watcher, scrollback: number): { screen: string; stop(): void } {
    const release = this.use();
    const leave = this.events.subscribe((event) => {
      if (event.type === "shown") watcher.output(event.text);
      else if (event.type === "resize") watcher.resize({ cols: event.cols, rows: event.rows });
      else if (event.type === "typed") watcher.typed?.(event.by);
      else if (event.type === "exit") {
        leave();
        watcher.end(event.status);
      }
    });
    if (this.ending) leave();
    const stop = () => {
      leave();
      release();
    };
    return { screen: this.terminal.output.emulator.serialize(scrollback), stop };
  }

  noteTyping(by: object | "person"): void {
    this.typedBy = by;
    if (by === "person") this.personInputs++;
    this.events.emit({ type: "typed", by: by === "person" ? by : "model" });
  }

  async resize(size: Size): Promise<void> {
    const { terminal } = this;
    await terminal.catchUp();
    if (size.cols !== terminal.size.cols || size.rows !== terminal.size.rows) terminal.resize(size);
  }

  get #stopping(): boolean {
    return this.stoppedAt !== undefined;
  }

  /** Ends the program and every process that provably belongs to it. The log stays. */
  async stop(): Promise<Leftovers> {
    if (!this.terminal.exited) this.stoppedAt ??= this.terminal.writtenByNow();
    const leftovers = await this.#processes.end();
    await (this.#stopping ? Promise.race([this.ended, sleep(GIVE_UP_MS, undefined, { ref: false })]) : this.ended);
    this.terminal.pty.close();
    this.#end({ state: "stopped" });
    return leftovers;
  }

  dispose(): void {
    this.terminal.pty.close();
    this.terminal.output.dispose();
  }

  async #exited({ code, signal }: Exit): Promise<void> {
    let left = (await this.#processes.leaderExited()).length;
    if (left > 0 && !this.#stopping) {
      await sleep(HANG_UP_MS);
      left = (await this.#processes.members()).length;
    }
    await this.terminal.output.finish();
    if (this.#stopping) this.#end({ state: "stopped" });
    else
      this.#end({
        ...(signal ? { state: "killed", signal } : { state: "exit" }),
        exitCode: code,
        stillRunning: left || undefined,
      });
  }

  #end(status: Status): void {
    if (this.ending) return;
    this.ending = status;
    this.typist.programEnded();
    this.#resolveEnded();
    this.events.emit({ type: "exit", status });
  }
}
