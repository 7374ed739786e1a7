// Keeps the model's input back while a person holds a session or is in the middle of a line there.
// A person is known by a signal that aborts when they leave, which ends whatever they held.

import { EventEmitter } from "node:events";
import { CallError } from "../protocol/errors.ts";
import type { EventStream } from "./event-stream.ts";
import { type Place, placeOf } from "./place.ts";
import type { Terminal } from "./terminal.ts";
import { type CursorLine, TypedLine } from "./typed-line.ts";

export interface Held {
  kind: "hold" | "line";
  message: string;
  person: AbortSignal;
}

export class HeldError extends CallError {
  constructor(message = "") {
    super(`held by a person${message && `: ${message}`}`);
  }
}

/** A person whose last key was no Enter, and came this recently, is still typing, whatever the screen shows. */
const PAUSE_MS = 1500;

/** Emits `change` when `held` or `waiting` has changed, and `left` when a hold has ended with its person's leaving. */
export class Hold extends EventEmitter<{ change: []; left: [] }> {
  /** How many calls are waiting to type. */
  waiting = 0;
  /** Where a person began to type, until a reply has told of it. The model's input is still meant for there. */
  untold: Place | undefined;
  readonly #terminal: Terminal;
  readonly #events: EventStream;
  readonly #messages = new Map<AbortSignal, string>();
  readonly #known = new WeakSet<AbortSignal>();
  readonly #line = new TypedLine();
  #inputs = 0;
  #typist: AbortSignal | undefined;
  /** Who typed last, if not the model. They are still at it while the shell asks for the rest of their command. */
  #author: { person: AbortSignal | undefined; unwatch(): void } | undefined;
  #pause: NodeJS.Timeout | undefined;

  constructor(terminal: Terminal, events: EventStream) {
    super();
    this.setMaxListeners(0);
    this.#terminal = terminal;
    this.#events = events;
  }

  get held(): Held | undefined {
    if (this.#terminal.exited) return undefined;
    const [person, message] = [...this.#messages].at(-1) ?? [
      this.#typist ?? (this.#continues ? this.#author?.person : undefined),
    ];
    return person && { kind: message === undefined ? "line" : "hold", message: message ?? "", person };
  }

  /** Where input would go now, were it not for a person's unfinished line. */
  get place(): Place {
    const now = cursorLine(this.#terminal);
    return placeOf(this.#terminal, this.#line.start?.line === now.line ? this.#line.start : now);
  }

  get #continues(): boolean {
    return this.#terminal.state.shell.prompt?.continues === true;
  }

  take(person: AbortSignal, message: string): void {
    if (!this.#meet(person)) return;
    this.#messages.delete(person);
    this.#messages.set(person, message);
    this.emit("change");
  }

  /** Anybody may end anybody's hold: its owner may have left a page open and gone home. */
  release(): void {
    this.#messages.clear();
    if (this.#author) this.#author.person = undefined;
    this.#forgetTypist();
  }

  /** To be told before the keys are written. No keys: the person did something else, such as a click on a live page. */
  typing(person: AbortSignal, keys = ""): void {
    if (!this.#meet(person)) return;
    this.#inputs++;
    if (keys) this.untold ??= this.place;
    // A command that the model began stays the model's.
    if (keys && (this.#author || !this.#continues))
      this.#author = { person, unwatch: this.#author?.unwatch ?? this.#watchPrompt() };
    this.#line.add(keys, cursorLine(this.#terminal));
    const news = this.#typist !== person;
    this.#typist = person;
    this.#judgeAfterPause();
    if (keys && this.#line.ended) this.#endLine();
    else if (news) this.emit("change");
  }

  /** Like `wait`, for a signal. Once the person has typed on, it could hit a command of theirs, so it may not be sent. */
  async pass(ms: number, signal: AbortSignal): Promise<HeldError | undefined> {
    const inputs = this.#inputs;
    return (await this.wait(ms, signal)) ?? (this.#inputs === inputs ? undefined : new HeldError());
  }

  /** Waits until the model may type. If that takes more than `ms`, returns why it may not. */
  async wait(ms: number, signal: AbortSignal): Promise<HeldError | undefined> {
    if (!this.held) return undefined;
    this.waiting++;
    this.emit("change");
    const free = new AbortController();
    const wake = () => this.held || free.abort(null);
    this.on("change", wake);
    await this.#events.sleep(ms, AbortSignal.any([signal, free.signal]));
    this.off("change", wake);
    this.waiting--;
    this.emit("change");
    signal.throwIfAborted();
    const { held } = this;
    return held && new HeldError(held.message);
  }

  /** Whether somebody who has let go left a line unfinished. It is told once. */
  takeLeftLine(): boolean {
    if (this.held || this.#line.ended) return false;
    const now = cursorLine(this.#terminal);
    const left = !now.fullScreen && this.#line.isOpen(now, false);
    this.#line.end();
    return left;
  }

  /** Whether somebody who has let go left the shell asking for the rest of a command. It is told once. */
  takeLeftCommand(): boolean {
    if (this.held || !this.#author || !this.#continues) return false;
    this.#forgetAuthor();
    return true;
  }

  #watchPrompt(): () => void {
    let continued = this.#continues;
    return this.#events.subscribe((event) => {
      if (event.type === "typed" && event.by === "model") this.#forgetAuthor();
      if (continued === this.#continues) return;
      continued = !continued;
      this.emit("change");
    });
  }

  #forgetAuthor(): void {
    this.#author?.unwatch();
    this.#author = undefined;
  }

  /** Goes on looking while the line is open: a program can also throw it away. */
  #judgeAfterPause(): void {
    clearTimeout(this.#pause);
    const pause = setTimeout(async () => {
      const gathered = !this.#line.ended && (await this.#terminal.mode())?.canonical === true;
      if (this.#pause !== pause) return;
      if (!this.#terminal.exited && this.#line.isOpen(cursorLine(this.#terminal), gathered)) this.#judgeAfterPause();
      else this.#endLine();
    }, PAUSE_MS).unref();
    this.#pause = pause;
  }

  #endLine(): void {
    this.#line.end();
    this.#forgetTypist();
  }

  #forgetTypist(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    this.#typist = undefined;
    this.emit("change");
  }

  #meet(person: AbortSignal): boolean {
    const leave = () => {
      if (this.#messages.delete(person)) this.emit("left");
      if (this.#author?.person === person) this.#author.person = undefined;
      if (this.#typist === person) this.#forgetTypist();
      else this.emit("change");
    };
    if (!this.#known.has(person)) person.addEventListener("abort", leave, { once: true });
    this.#known.add(person);
    return !person.aborted && !this.#terminal.exited;
  }
}

export function cursorLine({ output }: Terminal): CursorLine {
  const { type, baseY, cursorX, cursorY } = output.emulator.terminal.buffer.active;
  if (type === "normal") {
    const { line, before, after } = output.transcript.tail().cursor;
    return { line, before, text: (before + after).trimEnd(), fullScreen: false };
  }
  const row = output.emulator.terminal.buffer.active.getLine(baseY + cursorY);
  const text = row?.translateToString(true) ?? "";
  return { line: cursorY, text, before: row?.translateToString(false, 0, cursorX) ?? "", fullScreen: true };
}
