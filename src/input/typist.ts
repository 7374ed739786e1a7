// Types into one terminal: calls in order, each piece after the last was read, and Enter at a person's pace where that matters.

import type { Look } from "../os/probe/linux.ts";
import { signalForeground } from "../os/process/signals.ts";
import { CallError, messageOf } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { InputPart } from "../protocol/requests.ts";
import type { Echo } from "../read/echo.ts";
import type { Terminal } from "../session/terminal.ts";
import type { Readiness } from "../wait/readiness.ts";
import { asCommands, holdsEnter, planText, type Target } from "./input-plan.ts";
import { encodeKey } from "./keys.ts";
import { commandsOf, isText, plainly, type Stroke, strokesOf } from "./strokes.ts";
import { type SeenTarget, targetOf } from "./target.ts";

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
  readonly #readiness: Readiness;
  readonly #command: string;
  #turn: Promise<unknown> = Promise.resolve();
  /** Interrupts that are waiting; while there is one, nothing pauses. */
  #urgent = 0;
  #last = { text: "", offset: 0, readAt: 0 };
  #lineBytes = 0;

  constructor(terminal: Terminal, readiness: Readiness, command: string) {
    this.#terminal = terminal;
    this.#readiness = readiness;
    this.#command = command;
  }

  /** Resolves once the first piece is written; the rest follows. `before` runs just ahead of that first write. */
  type(parts: InputPart[], signal: AbortSignal, before: () => void): Promise<Typed> {
    const strokes = strokesOf(parts);
    const interrupt = strokes.length > 0 && strokes.every((stroke) => /^\x03+$/.test(plainly(stroke)));
    if (interrupt) this.#urgent++;
    this.#terminal.wake(true);
    return new Promise((resolve, reject) => {
      let released = false;
      let typed: Typed | undefined;
      const release = () => {
        released = true;
        this.#terminal.wake(true);
      };
      this.#turn = this.#turn
        .then(async () => {
          if (interrupt) this.#urgent--;
          const target = await this.#target(strokes.map(plainly).join(""));
          signal.throwIfAborted();
          const droppedBytes = interrupt ? await this.#clearWay(target) : 0;
          await this.#send(strokes, target, (echo) => {
            before();
            typed = { echo, droppedBytes, release };
            resolve(typed);
          });
          await this.#pause(HEAD_START_MS, () => released);
        })
        .catch((error) => {
          if (typed) typed.refusal = messageOf(error);
          else reject(error);
        });
    });
  }

  /** A person's keys, which need no pacing and wait for no call. */
  typeRaw(text: string): void {
    if (this.#terminal.pty.unsentBytes > LIMITS.queuedInputBytes) return;
    const look = this.#terminal.look();
    this.#readiness.aboutToType(text, text.split("\r").length - 1, look);
    this.#write(text, look);
  }

  async #send(given: Stroke[], first: SeenTarget, started: (echo: Echo) => void): Promise<void> {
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
    const { line, before, after } = terminal.output.transcript.tail().cursor;
    const bare =
      plans.some((plan) => plan?.pasted) || first.mode?.echo === true || first.look?.listener?.relays === true;
    const paced =
      plans.some((plan) => plan && plan.chunks.filter((chunk) => chunk.includes("\r")).length > 1) ||
      commandsOf(strokes).length > 1;
    started({ line, before, after, typed: all.split("\r"), bare, paced });

    this.#readiness.typing = true;
    try {
      let target = first;
      let keepsUp = true;
      for (const [n, command] of commandsOf(strokes).entries()) {
        if (n > 0 && keepsUp) {
          const interrupts = SIGNAL_KEY.test(plainly(command[0] ?? ""));
          keepsUp = await this.#untilWaiting(interrupts ? HEAD_START_MS : START_UP_MS);
          target = await this.#target();
        }
        await this.#sendCommand(command, target);
      }
    } finally {
      this.#readiness.typing = false;
    }
  }

  async #sendCommand(strokes: Stroke[], target: SeenTarget): Promise<void> {
    const plans = strokes.map((stroke) =>
      typeof stroke === "string"
        ? planText(stroke, target)
        : { chunks: [stroke], submits: Number(plainly(stroke) === "\r") },
    );
    const submits = plans.reduce((sum, plan) => sum + plan.submits, 0);
    this.#readiness.aboutToType(strokes.map(plainly).join(""), submits, target.look);
    let reads = true;
    for (const [n, chunk] of plans.flatMap((plan): Stroke[] => plan.chunks).entries()) {
      const held = plainly(chunk) === "\r" && holdsEnter(target) && isText(this.#last.text);
      if (held) await this.#holdEnter();
      else if (n > 0 && reads) reads = await this.#untilRead(READ_MS.key, READ_MS.blindKey);
      if (n > 0 && this.#last.text.endsWith("\x1b")) await this.#pause(ESCAPE_PAUSE_MS);
      else if (n > 0 && SIGNAL_KEY.test(plainly(chunk)) && isText(this.#last.text)) await this.#pause(SIGNAL_PAUSE_MS);
      const text = typeof chunk === "string" ? chunk : encodeKey(chunk, this.#terminal.output.emulator.modes);
      this.#write(text, n === 0 && !held ? target.look : undefined, target.mode?.canonical === false);
    }
  }

  /** What follows an Enter may be meant for the program that it starts, in the modes which that program sets. */
  async #untilWaiting(mostMs: number): Promise<boolean> {
    const end = performance.now() + mostMs;
    while (performance.now() < end && this.#urgent === 0 && !this.#terminal.exited) {
      if ((await this.#readiness.assess(true)).verdict) return true;
      await this.#terminal.sleep(Math.min(20, this.#terminal.calmMs / 5), false);
    }
    return false;
  }

  #write(text: string, look: Look | undefined, raw = false): void {
    const tail = text.slice(Math.max(...[..."\r\n\x03\x04\x15"].map((end) => text.lastIndexOf(end))) + 1);
    this.#lineBytes = Buffer.byteLength(tail) + (tail === text ? this.#lineBytes : 0);
    this.#last = { text: text.slice(-8), offset: this.#terminal.output.end, readAt: 0 };
    this.#terminal.write(text, look, raw);
  }

  async #holdEnter(): Promise<void> {
    const longAgo = performance.now() - this.#terminal.intake.lastAt > READ_MS.enter;
    if (longAgo) return;
    await this.#untilRead(READ_MS.enter, READ_MS.blindEnter);
    await this.#pause(ENTER_HOLD_MS - (performance.now() - this.#last.readAt));
  }

  /** Waits until the last piece was read and dealt with. False if the program is not reading. */
  async #untilRead(mostMs: number, blindMs: number): Promise<boolean> {
    const terminal = this.#terminal;
    const since = performance.now();
    for (;;) {
      const look = terminal.look();
      const waited = performance.now() - since;
      const taken = terminal.intake.taken(look, terminal.pty.unsentBytes);
      const reacted = terminal.output.end > this.#last.offset;
      const read =
        taken && (look && !look.indirect ? look.listener !== undefined && !look.busy : reacted || waited >= blindMs);
      if (read || waited >= mostMs || this.#urgent > 0 || terminal.exited) {
        this.#last.readAt ||= performance.now();
        await terminal.catchUp();
        return read;
      }
      await terminal.sleep(Math.min(20, 1 + waited / 8), waited < 20);
    }
  }

  async #pause(ms: number, over = () => false): Promise<void> {
    const end = performance.now() + ms;
    while (performance.now() < end && this.#urgent === 0 && !this.#terminal.exited && !over()) {
      await this.#terminal.sleep(end - performance.now(), false);
    }
  }

  /** An interrupt cannot queue behind input that nobody reads, nor get past a full buffer in the kernel. */
  async #clearWay({ mode }: Target): Promise<number> {
    const { pty } = this.#terminal;
    const dropped = pty.unsentBytes;
    pty.discardUnsent();
    if (dropped > 0 && mode?.signals) await signalForeground(pty, "SIGINT");
    return dropped;
  }

  #target(text?: string): Promise<SeenTarget> {
    return targetOf(this.#terminal, this.#readiness, this.#command, this.#lineBytes, text);
  }
}
