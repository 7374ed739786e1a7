// One session from its start to its end: its terminal, who watches it, and how it ended.

import { setTimeout as sleep } from "node:timers/promises";
import { Typist } from "../input/typist.ts";
import { listeningPorts } from "../os/process/ports.ts";
import { ProcessTree } from "../os/process/process-tree.ts";
import { hasDied } from "../os/process/procfs.ts";
import type { Exit, Launch } from "../os/pty/pty.ts";
import type { Leftovers, SessionInfo, Status } from "../protocol/results.ts";
import type { Settings } from "../protocol/settings.ts";
import type { Size } from "../terminal/log/history.ts";
import { type Assessment, Readiness } from "../wait/readiness.ts";
import { CATCH_UP_MS, Terminal } from "./terminal.ts";

export interface SessionOptions {
  id: string;
  command: string;
  launch: Launch;
  /** The value of the marker in its environment. */
  marker: string;
  /** The client that started it. */
  owner: object;
  settings: Settings;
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
  readonly id: string;
  readonly command: string;
  readonly cwd: string;
  readonly marker: string;
  readonly owner: object;
  readonly terminal: Terminal;
  readonly readiness: Readiness;
  readonly typist: Typist;
  /** Resolves when `ending` is set. */
  readonly ended: Promise<void>;
  /** Set once the program has ended and all its output is in the log. */
  ending: Status | undefined;
  /** How often a person has typed. */
  personInputs = 0;
  /** When it was last read or typed into, or lost its last watcher. */
  usedAt = performance.now();
  readonly #processes: ProcessTree;
  readonly #watchers = new Set<Watcher>();
  #resolveEnded = () => {};
  #stopping = false;

  constructor({ id, command, launch, marker, owner, settings }: SessionOptions) {
    this.id = id;
    this.command = command;
    this.cwd = launch.cwd;
    this.marker = marker;
    this.owner = owner;
    this.ended = new Promise((resolve) => {
      this.#resolveEnded = resolve;
    });
    this.terminal = new Terminal({
      launch,
      ringBytes: settings.ringBytes,
      probe: settings.probe,
      onShown: (text) => this.#tell((watcher) => watcher.output(text)),
      onExit: (exit) => void this.#exited(exit),
    });
    this.#processes = new ProcessTree(marker, this.terminal.pty);
    this.readiness = new Readiness(this.terminal);
    this.typist = new Typist(this.terminal, this.readiness, command);
  }

  get watched(): boolean {
    return this.#watchers.size > 0;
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

  /** Looks at the program once, and brings the log and the screen up to date. */
  async assess(): Promise<Assessment> {
    const { terminal } = this;
    const now = terminal.exited || this.ending ? undefined : await this.readiness.assess();
    // The news of an exit comes from another thread, and a caller who knows of it already must not be told "running".
    if (now && !terminal.exited && (now.verdict || !hasDied(terminal.pty.pid))) return now;
    await (this.ending ? terminal.catchUp() : terminal.sleep(CATCH_UP_MS, false));
    return { verdict: undefined, hiddenInput: false, busy: false };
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
    if (!this.ending) this.#watchers.add(watcher);
    const stop = () => {
      this.#watchers.delete(watcher);
      this.usedAt = performance.now();
    };
    return { screen: this.terminal.output.emulator.serialize(scrollback), stop };
  }

  noteTyping(by: "model" | "person"): void {
    if (by === "person") this.personInputs++;
    this.#tell((watcher) => watcher.typed?.(by));
  }

  async resize(size: Size): Promise<void> {
    const { terminal } = this;
    await terminal.catchUp();
    if (size.cols === terminal.size.cols && size.rows === terminal.size.rows) return;
    terminal.output.resize(size);
    terminal.resizePty(size);
    this.#tell((watcher) => watcher.resize(terminal.size));
  }

  /** Ends the program and every process that provably belongs to it. The log stays. */
  async stop(): Promise<Leftovers> {
    this.#stopping ||= !this.terminal.exited;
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
    this.#resolveEnded();
    this.terminal.wake(true);
    this.#tell((watcher) => watcher.end(status));
    this.#watchers.clear();
  }

  #tell(tell: (watcher: Watcher) => void): void {
    for (const watcher of this.#watchers) tell(watcher);
  }
}
