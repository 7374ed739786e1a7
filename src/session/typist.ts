// Types into one terminal: calls in the order that they came, but for an interrupt, which ends those before it.

import { isSignal, plainly, type Stroke } from "../input/strokes.ts";
import { CallError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { EventStream, Nap } from "./event-stream.ts";
import { HeldError } from "./hold.ts";
import type { LineByLine } from "./line-by-line.ts";
import type { Typing } from "./sampler.ts";
import type { Terminal } from "./terminal.ts";
import { type Manner, type Typed, TypingCall } from "./typing-call.ts";

/** Of calls sent together, each gets this long to have its own answer before the next one types, or begins to wait. */
const HEAD_START_MS = 500;

export class Typist {
  readonly #terminal: Terminal;
  readonly #events: EventStream;
  readonly #lines: LineByLine;
  /** Those that are typing or wait to, oldest first. */
  readonly #calls = new Set<TypingCall>();
  #queue: Promise<unknown> = Promise.resolve();
  /** A line has waited so long for its turn that the callers behind it should not be kept from their answers. */
  #stalled = false;

  constructor(terminal: Terminal, events: EventStream, lines: LineByLine) {
    this.#terminal = terminal;
    this.#events = events;
    this.#lines = lines;
  }

  get typing(): Typing {
    if (this.#lines.midLine) return "line";
    if (this.#lines.awaitsShell) return "shell";
    return [...this.#calls].some(({ begun, done }) => begun && !done) ? "call" : undefined;
  }

  /** How many lines wait for their turn, of calls that have begun. */
  get linesLeft(): number {
    return [...this.#calls].reduce((sum, call) => sum + (call.begun ? call.linesLeft : 0), 0);
  }

  /**
   * Resolves once the first piece is written, or has to wait; the rest follows, unless `cancel` aborts before the call is
   * released, or an interrupt comes. `before` runs just ahead of that, and may throw to refuse the call.
   */
  type(strokes: Stroke[], cancel: AbortSignal, before: () => void, manner: Manner): Promise<Typed> {
    cancel.throwIfAborted();
    const call = new TypingCall(strokes, cancel, before, manner);
    const queued = [...this.#calls, call].flatMap((each) => (each.done ? [] : each.strokes.slice(each.at)));
    const size = queued.reduce((sum, stroke) => sum + plainly(stroke).length, this.#terminal.pty.unsentBytes);
    const waits = this.#stalled || [...this.#calls].some(({ released, done }) => released && !done);
    if (call.interrupts || (waits && isSignal(strokes[0]))) this.#cutIn(call);
    else if (size > LIMITS.queuedInputBytes) {
      call.stop(new CallError("over the limit of 4 MiB of input that the program has not read; send C-c, or stop it"));
    }
    this.#calls.add(call);
    call.onCutShort = () => this.#stopBehind(call);
    if (this.#stalled) this.#stall();
    this.#queue = this.#queue
      .then(() => this.#run(call))
      .catch((error) => {
        // One that a person keeps back is tried again.
        const cutsShort = !call.done && !(error instanceof HeldError);
        call.cut(error);
        if (cutsShort) this.#stopBehind(call);
      })
      .finally(() => this.#calls.delete(call));
    return call.typed;
  }

  /** Every call that is typing, or waiting to, stops where it is. */
  abortCalls(reason: Error): void {
    for (const call of this.#calls) call.cut(reason);
    this.#lines.forgetLast();
  }

  /** The reply that tells of the end may be made before a call that is between two lines would find that out. */
  programEnded(): void {
    for (const call of this.#calls) {
      if (call.begun && call.linesLeft > 0) call.stop(new CallError("the program has ended"));
    }
  }

  /** A person's keys, which wait for no call. */
  typeRaw(text: string): void {
    if (this.#terminal.pty.unsentBytes <= LIMITS.queuedInputBytes) this.#lines.keyboard.sendRaw(text);
  }

  async #run(call: TypingCall): Promise<void> {
    let slow: Nap | undefined;
    const watch = () => {
      slow = this.#events.nap(HEAD_START_MS);
      void slow.over.then(() => slow && this.#stall());
    };
    if (call.strokes.length > 1 || call.begun) watch();
    else call.onWait = watch;
    try {
      await this.#lines.type(call);
    } finally {
      slow?.wake();
      slow = undefined;
      this.#stalled = false;
    }
    if (call.released) return;
    const headStart = this.#events.nap(HEAD_START_MS);
    call.onRelease = headStart.wake;
    await headStart.over;
  }

  /** The calls that already wait behind one count on its text having been typed. */
  #stopBehind(call: TypingCall): void {
    const calls = [...this.#calls];
    for (const later of calls.slice(calls.indexOf(call) + 1))
      later.stop(new CallError("the input before it stopped short"));
  }

  /** Ends the calls before this one, which begins with a signal. */
  #cutIn(call: TypingCall): void {
    call.dropped.lines = this.linesLeft;
    const reason = new CallError(call.interrupts ? "a C-c came after it" : "an interrupt came after it");
    for (const earlier of this.#calls) {
      if (earlier === call) break;
      earlier.stop(reason, !earlier.released);
    }
    this.#stalled = false;
  }

  #stall(): void {
    // A signal that came during the head start is not to wait for ever behind a line that the program does not ask for.
    const signal = [...this.#calls]
      .slice(1)
      .find(({ begun, done, strokes }) => !begun && !done && isSignal(strokes[0]));
    if (signal) {
      this.#cutIn(signal);
      return;
    }
    this.#stalled = true;
    for (const call of this.#calls) {
      try {
        if (call !== this.#calls.values().next().value) call.begin(this.#terminal.output.transcript.tail().cursor);
      } catch (error) {
        call.stop(error);
      }
    }
  }
}
