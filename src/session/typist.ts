// Types into one terminal: calls in order, and each line when its turn has come, planned for whoever is reading then.

import { planStep, refuseEarly } from "../input/input-plan.ts";
import { heredocEndOf, whatOpens } from "../input/programs.ts";
import { isPlainLine, isSignal, plainly, type Stroke } from "../input/strokes.ts";
import { isPromptless, takesAllText } from "../input/target.ts";
import { flushInputQueue } from "../os/pty/input-queue.ts";
import { CallError } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Observation } from "../wait/observation.ts";
import type { EventStream } from "./event-stream.ts";
import { Keyboard } from "./keyboard.ts";
import type { Monitor } from "./monitor.ts";
import { isSameReader, misdirected, type Sent, type Turn, turnOf } from "./next-line.ts";
import { askTarget, type SeenTarget, targetOf } from "./target.ts";
import type { Terminal } from "./terminal.ts";
import { type Typed, TypingCall } from "./typing-call.ts";

/** Of calls sent together, each gets this long to have its own answer before the next one types, or begins to wait. */
const HEAD_START_MS = 500;

export class Typist {
  readonly #terminal: Terminal;
  readonly #events: EventStream;
  readonly #monitor: Monitor;
  readonly #keyboard: Keyboard;
  readonly #command: string;
  /** Those that are typing or wait to, oldest first. */
  readonly #calls = new Set<TypingCall>();
  #queue: Promise<unknown> = Promise.resolve();
  #last: Sent | undefined;
  /** A line has waited so long for its turn that the callers behind it should not be kept from their answers. */
  #stalled = false;
  /** Between two lines of a here-document, where nobody need look for a verdict. */
  #inHeredoc = false;

  constructor(terminal: Terminal, events: EventStream, monitor: Monitor, command: string) {
    this.#terminal = terminal;
    this.#events = events;
    this.#monitor = monitor;
    this.#keyboard = new Keyboard(terminal, events, monitor);
    this.#command = command;
  }

  /** `line`: a command is half sent. `call`: more commands are to follow. */
  get typing(): "line" | "call" | undefined {
    return this.#keyboard.busy || this.#inHeredoc
      ? "line"
      : [...this.#calls].some(({ begun, done }) => begun && !done)
        ? "call"
        : undefined;
  }

  /** How many lines wait for their turn, of calls that have begun. */
  get linesLeft(): number {
    return [...this.#calls].reduce((sum, call) => sum + (call.begun ? call.linesLeft : 0), 0);
  }

  /**
   * Resolves once the first piece is written, or has to wait; the rest follows, unless `cancel` aborts before the call is
   * released, or an interrupt comes. `before` runs just ahead of that, and may throw to refuse the call.
   */
  type(strokes: Stroke[], cancel: AbortSignal, before: () => void): Promise<Typed> {
    cancel.throwIfAborted();
    const call = new TypingCall(strokes, cancel, before);
    const queued = [...this.#calls, call].flatMap((each) => (each.done ? [] : each.strokes.slice(each.at)));
    const size = queued.reduce((sum, stroke) => sum + plainly(stroke).length, this.#terminal.pty.unsentBytes);
    const waits = this.#stalled || [...this.#calls].some(({ released, done }) => released.aborted && !done);
    if (isInterrupt(call) || (waits && isSignal(strokes[0]))) {
      call.dropped.lines = this.linesLeft;
      for (const earlier of this.#calls) earlier.stop(new CallError("a C-c came after it"), !earlier.released.aborted);
      this.#stalled = false;
    } else if (size > LIMITS.queuedInputBytes) {
      call.stop(new CallError("over the limit of 4 MiB of input that the program has not read; send C-c, or stop it"));
    }
    this.#calls.add(call);
    if (this.#stalled) this.#stall();
    this.#queue = this.#queue
      .then(() => this.#run(call))
      .catch((error) => {
        // The calls that already wait behind it count on its text having been typed.
        const others = call.begun && !call.done ? [...this.#calls].filter((other) => other !== call) : [];
        call.stop(error);
        for (const other of others) other.stop(new CallError("the input before it stopped short"));
      })
      .finally(() => this.#calls.delete(call));
    return call.typed;
  }

  /** Every call that is typing, or waiting to, stops where it is. */
  abortCalls(reason: Error): void {
    for (const call of this.#calls) call.stop(reason);
  }

  /** A person's keys, which wait for no call. */
  typeRaw(text: string): void {
    if (this.#terminal.pty.unsentBytes <= LIMITS.queuedInputBytes) this.#keyboard.sendRaw(text);
  }

  async #run(call: TypingCall): Promise<void> {
    const { strokes, signal } = call;
    const { state, output } = this.#terminal;
    const slow = new AbortController();
    const stallLater = async () => {
      await this.#events.sleep(HEAD_START_MS, slow.signal);
      if (!slow.signal.aborted) this.#stall();
    };
    if (strokes.length > 1 || call.begun) void stallLater();
    try {
      let target: SeenTarget | undefined;
      if (!call.begun) {
        target = await this.#look(await this.#monitor.observe(signal), call);
        if (this.#terminal.exited) throw new CallError("the program has ended; read what it left with stream");
        for (const stroke of new Set(strokes)) this.#keyboard.bytesOf(stroke);
        if (isInterrupt(call)) call.dropped.bytes = this.#dropUnread(target);
        if (isTooEarly(strokes, target) || strokes.length === 0) call.begin(output.transcript.tail().cursor);
        if (call.begun) target = this.#last = undefined;
      }
      while (call.at < strokes.length) {
        let turn: Turn = "now";
        const last = this.#last;
        if (!target) {
          const next = await this.#nextTurn(call);
          if (!next) break;
          ({ turn, target } = next);
          const astray = last && misdirected(state, last, target, strokes, call.at);
          if (astray) throw new CallError(astray);
        }
        signal.throwIfAborted();
        const isNewReader = call.at === 0 || !last || !isSameReader(last.target, target);
        if (isNewReader && strokes.length > 1) refuseEarly(strokes, call.at, target);
        const step = planStep(strokes, call.at, target, turn === "ahead");
        call.advance(step, target, output.transcript.tail().cursor, turn === "now");
        this.#last = { step, target, serial: state.shell.serial };
        await this.#keyboard.send(step, target, signal);
        target = undefined;
      }
      if (call.linesLeft > 0) throw new CallError("the program has ended");
      call.done = true;
    } finally {
      slow.abort(null);
      this.#stalled = false;
    }
    await this.#events.sleep(HEAD_START_MS, call.released);
  }

  #stall(): void {
    this.#stalled = true;
    for (const call of this.#calls) {
      try {
        if (call !== this.#calls.values().next().value) call.begin(this.#terminal.output.transcript.tail().cursor);
      } catch (error) {
        call.stop(error);
      }
    }
  }

  /** Undefined if the program ends first. */
  async #nextTurn(call: TypingCall): Promise<{ turn: Turn; target: SeenTarget } | undefined> {
    const terminal = this.#terminal;
    const { signal, strokes, at } = call;
    const last = this.#last;
    this.#inHeredoc = last?.step.into === "heredoc" && !last.step.pasted;
    const again = last && this.#inHeredoc && (await this.#asksAgain(last.target, signal));
    this.#inHeredoc = false;
    if (again)
      return { turn: "now", target: targetOf(terminal.state, last.target, last.target.job, this.#keyboard.past) };
    const goal = (now: Observation) => {
      const turn = terminal.exited ? "unseen" : turnOf(terminal.state, now, this.#keyboard.past, last, strokes, at);
      return turn && { turn, now };
    };
    const found = await this.#monitor.until(goal, { timeoutMs: Number.POSITIVE_INFINITY, signal });
    if (!found || terminal.exited) return undefined;
    if (found.turn === "unseen") throw new CallError("nothing is seen to read it; send it again once something does");
    return { turn: found.turn, target: await this.#look(found.now, call) };
  }

  /** Inside a here-document the same prompt on a new line is all the evidence needed, and far cheaper than a verdict. */
  async #asksAgain({ prompt }: SeenTarget, signal: AbortSignal): Promise<boolean> {
    const { output, state } = this.#terminal;
    for (const end = this.#events.now() + HEAD_START_MS; this.#events.now() < end && !signal.aborted; ) {
      const news = new AbortController();
      const leave = this.#events.subscribe(({ type }) => type === "output" && news.abort(null));
      await this.#terminal.catchUp();
      const { line, before } = output.transcript.tail().cursor;
      const again = line > state.input.line && before === prompt;
      if (!again) await this.#events.sleep(HEAD_START_MS, news.signal);
      leave();
      if (again || this.#terminal.exited) return again;
    }
    return false;
  }

  #look(now: Observation, { strokes, at }: TypingCall): Promise<SeenTarget> {
    return askTarget(this.#terminal, now, this.#keyboard.past, this.#command, strokes.slice(at, at + 2));
  }

  /** An interrupt cannot queue behind input that nobody reads, neither here nor in the kernel. */
  #dropUnread({ mode }: SeenTarget): number {
    const { pty } = this.#terminal;
    const unsent = pty.unsentBytes;
    pty.discardUnsent();
    return unsent + (mode?.signals && (mode.canonical || unsent > 0) ? flushInputQueue(pty.device) : 0);
  }
}

function isInterrupt({ strokes }: TypingCall): boolean {
  return strokes.length > 0 && strokes.every((stroke) => /^\x03+$/.test(plainly(stroke)));
}

/** A call's first line goes to whoever is there. But a shell's command is at work, and this text is for the shell. */
function isTooEarly([first, second]: Stroke[], target: SeenTarget): boolean {
  const { job, past } = target;
  if (!isPlainLine(first) || !first.endsWith("\r") || (!first.includes("\t") && typeof second !== "string"))
    return false;
  if (job && !job.listener && !job.indirect) return past.prompted && !target.marked;
  const unseen = !target.reading && past.atShell && isPromptless(target) && !takesAllText(target);
  return unseen && Boolean(whatOpens(first) ?? heredocEndOf(first));
}
