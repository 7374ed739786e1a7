// Types into one terminal: calls in order, each piece after the last was read, and Enter at a person's pace where that matters.

import { asCommands, holdsEnter, planText } from "../input/input-plan.ts";
import { encodeKey } from "../input/keys.ts";
import { commandsOf, isText, plainly, type Stroke } from "../input/strokes.ts";
import type { JobSample } from "../os/probe/probe.ts";
import { flushInputQueue } from "../os/pty/input-queue.ts";
import { CallError, messageOf } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Echo } from "../read/echo.ts";
import type { Observation } from "../wait/observation.ts";
import { isUnread } from "../wait/pending-input.ts";
import type { EventStream } from "./event-stream.ts";
import type { Monitor } from "./monitor.ts";
import { type SeenTarget, targetOf } from "./target.ts";
import type { Terminal } from "./terminal.ts";

export interface Typed {
  echo: Echo;
  /** Earlier input that the program had not taken, and that an interrupt has thrown away. */
  droppedBytes: number;
  /** Why the later part of the input was not sent, once that has happened. */
  refusal?: string;
  /** The call is over, so the next need not give it time. */
  release(): void;
}

/** Chat-style programs count an Enter within 120 ms of text as part of a paste. */
const ENTER_HOLD_MS = 150;
/** Longer than programs wait for the rest of an escape sequence that is already on its way. */
const ESCAPE_PAUSE_MS = 60;
/** Readline misses a signal that comes while it is still dealing with the keys before it, and then spoils the next line. */
const SIGNAL_PAUSE_MS = 100;
const SIGNAL_KEY = /^[\x03\x1a\x1c]/;
/** How long a piece may stay unread before the next follows anyway; Enter waits longer, as too early it is lost. */
const READ_MS = { key: 100, blindKey: 20, enter: 5000, blindEnter: 300 };
/** Of calls sent together, each gets this long to have its own answer before the next one types. */
const HEAD_START_MS = 500;
/** How long what follows an Enter waits for the program to want it. After that, all the rest is typed ahead. */
const START_UP_MS = 5000;

export class Typist {
  readonly #terminal: Terminal;
  readonly #events: EventStream;
  readonly #monitor: Monitor;
  readonly #command: string;
  #turn: Promise<unknown> = Promise.resolve();
  /** One for each call that is typing or waits its turn. An interrupt waits for nothing, and aborts them all. */
  readonly #calls = new Set<AbortController>();
  #last = { text: "", offset: 0, at: 0, readAt: 0 };
  #lineBytes = 0;
  /** `line`: a command is half sent. `call`: more commands are to follow. */
  typing: "line" | "call" | undefined;

  constructor(terminal: Terminal, events: EventStream, monitor: Monitor, command: string) {
    this.#terminal = terminal;
    this.#events = events;
    this.#monitor = monitor;
    this.#command = command;
  }

  /**
   * Resolves once the first piece is written; the rest follows, unless `cancel` aborts or an interrupt comes.
   * `before` runs just ahead of that first write.
   */
  type(strokes: Stroke[], cancel: AbortSignal, before: () => void): Promise<Typed> {
    const interrupts = strokes.length > 0 && strokes.every((stroke) => /^\x03+$/.test(plainly(stroke)));
    if (interrupts) for (const earlier of this.#calls) earlier.abort(new CallError("a C-c came after it"));
    const call = new AbortController();
    const { signal } = call;
    const stop = () => call.abort(cancel.reason);
    cancel.addEventListener("abort", stop);
    this.#calls.add(call);
    return new Promise((resolve, reject) => {
      const released = new AbortController();
      signal.addEventListener("abort", () => released.abort(null));
      let typed: Typed | undefined;
      this.#turn = this.#turn
        .then(async () => {
          const target = await this.#target(cancel, strokes.map(plainly).join(""));
          cancel.throwIfAborted();
          const droppedBytes = interrupts ? this.#dropUnread(target) : 0;
          await this.#send(strokes, target, signal, (echo) => {
            before();
            typed = { echo, droppedBytes, release: () => released.abort(null) };
            resolve(typed);
          });
          await this.#events.sleep(HEAD_START_MS, released.signal);
        })
        .catch((error) => {
          if (typed) typed.refusal = messageOf(error);
          else reject(error);
        })
        .finally(() => {
          cancel.removeEventListener("abort", stop);
          this.#calls.delete(call);
        });
    });
  }

  /** Every call that is typing, or waiting to, stops where it is. */
  abortCalls(reason: Error): void {
    for (const call of this.#calls) call.abort(reason);
  }

  /** A person's keys, which need no pacing and wait for no call. */
  typeRaw(text: string): void {
    if (this.#terminal.pty.unsentBytes > LIMITS.queuedInputBytes) return;
    const job = this.#terminal.sampleJob();
    this.#events.emit({ type: "input", text, submits: text.split("\r").length - 1, job });
    this.#write(text, job);
  }

  async #send(given: Stroke[], first: SeenTarget, signal: AbortSignal, started: (echo: Echo) => void): Promise<void> {
    const terminal = this.#terminal;
    const all = given.map(plainly).join("");
    const strokes = given.flatMap(
      (stroke): Stroke[] => (typeof stroke === "string" && asCommands(stroke, first)) || [stroke],
    );
    if (terminal.exited) throw new CallError("the program has ended; read what it left with stream");
    if (terminal.pty.unsentBytes + all.length > LIMITS.queuedInputBytes) {
      throw new CallError("over the limit of 4 MiB of input that the program has not read; send C-c, or stop it");
    }
    // Every text is planned once here, so that a refusal comes before anything is sent.
    const plans = strokes.map((stroke) => (typeof stroke === "string" ? planText(stroke, first) : undefined));
    const commands = commandsOf(strokes);
    const { line, before, after } = terminal.output.transcript.tail().cursor;
    const relayed = Boolean(first.job?.listener?.relays.length);
    const bare = plans.some((plan) => plan?.pasted) || first.mode?.echo === true || relayed;
    const paced =
      plans.some((plan) => plan && plan.chunks.filter((chunk) => chunk.includes("\r")).length > 1) ||
      commands.length > 1;
    started({ line, before, after, typed: all.split("\r"), bare, paced });

    try {
      let target = first;
      let keepsUp = true;
      for (const [n, command] of commands.entries()) {
        if (n > 0 && keepsUp) {
          this.typing = "call";
          const interrupts = SIGNAL_KEY.test(plainly(command[0] ?? ""));
          keepsUp = await this.#untilWanted(interrupts ? HEAD_START_MS : START_UP_MS, signal);
          target = await this.#target(signal);
        }
        if (n > 0) signal.throwIfAborted();
        this.typing = "line";
        await this.#sendCommand(command, target, signal);
      }
    } finally {
      this.typing = undefined;
    }
  }

  async #sendCommand(strokes: Stroke[], target: SeenTarget, signal: AbortSignal): Promise<void> {
    const plans = strokes.map((stroke) =>
      typeof stroke === "string"
        ? planText(stroke, target)
        : { chunks: [stroke], submits: Number(plainly(stroke) === "\r") },
    );
    const submits = plans.reduce((sum, plan) => sum + plan.submits, 0);
    this.#events.emit({ type: "input", text: strokes.map(plainly).join(""), submits, job: target.job });
    let reads = true;
    for (const [n, chunk] of plans.flatMap((plan): Stroke[] => plan.chunks).entries()) {
      const held = plainly(chunk) === "\r" && holdsEnter(target) && isText(this.#last.text);
      if (held) await this.#holdEnter(signal);
      else if (n > 0 && reads) reads = await this.#untilRead(READ_MS.key, READ_MS.blindKey, signal);
      if (n > 0 && this.#last.text.endsWith("\x1b")) await this.#events.sleep(ESCAPE_PAUSE_MS, signal);
      else if (n > 0 && SIGNAL_KEY.test(plainly(chunk)) && isText(this.#last.text))
        await this.#events.sleep(SIGNAL_PAUSE_MS, signal);
      if (n > 0 || held) signal.throwIfAborted();
      const text = typeof chunk === "string" ? chunk : encodeKey(chunk, this.#terminal.output.emulator.modes);
      this.#write(text, n === 0 && !held ? target.job : undefined, target.mode?.canonical === false);
    }
  }

  /** What follows an Enter may be meant for the program that it starts, in the modes which that program sets. */
  async #untilWanted(timeoutMs: number, signal: AbortSignal): Promise<boolean> {
    const wanted = ({ verdict }: Observation) => (this.#terminal.exited ? false : verdict !== "working" || undefined);
    return (await this.#monitor.until(wanted, { timeoutMs, signal })) ?? false;
  }

  #write(text: string, job: JobSample | undefined, raw = false): void {
    const tail = text.slice(Math.max(...[..."\r\n\x03\x04\x15"].map((end) => text.lastIndexOf(end))) + 1);
    this.#lineBytes = Buffer.byteLength(tail) + (tail === text ? this.#lineBytes : 0);
    this.#last = { text: text.slice(-8), offset: this.#terminal.output.end, at: this.#events.now(), readAt: 0 };
    this.#terminal.write(text, job, raw);
  }

  async #holdEnter(signal: AbortSignal): Promise<void> {
    if (this.#events.now() - this.#last.at > READ_MS.enter) return;
    await this.#untilRead(READ_MS.enter, READ_MS.blindEnter, signal);
    await this.#events.sleep(ENTER_HOLD_MS - (this.#events.now() - this.#last.readAt), signal);
  }

  /** Waits until the last piece was read and dealt with. False if the program is not reading. */
  async #untilRead(timeoutMs: number, blindMs: number, signal: AbortSignal): Promise<boolean> {
    const terminal = this.#terminal;
    const since = this.#events.now();
    const dealtWith = ({ sample, at }: Observation) => {
      const { job } = sample;
      const reacted = terminal.output.end > this.#last.offset || at - since >= blindMs;
      const idle = job && !job.indirect ? job.listener !== undefined && !job.busy : reacted;
      return terminal.exited ? false : (idle && !isUnread(terminal.state.pending, sample)) || undefined;
    };
    const read = await this.#monitor.until(dealtWith, { timeoutMs, signal });
    this.#last.readAt ||= this.#events.now();
    return read ?? false;
  }

  /** An interrupt cannot queue behind input that nobody reads, neither here nor in the kernel. */
  #dropUnread({ mode }: SeenTarget): number {
    const { pty } = this.#terminal;
    const unsent = pty.unsentBytes;
    pty.discardUnsent();
    return unsent + (mode?.signals && (mode.canonical || unsent > 0) ? flushInputQueue(pty.device) : 0);
  }

  /** The look that this takes also teaches the session the prompt that is being typed at, whether or not anybody waited for it. */
  async #target(signal: AbortSignal, text?: string): Promise<SeenTarget> {
    const now = await this.#monitor.observe(signal);
    return targetOf(this.#terminal, now, this.#command, this.#lineBytes, text);
  }
}
