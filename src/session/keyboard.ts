// Writes one step's pieces: each after the last was read, and Enter at a person's pace where that matters.

import { encodeKey } from "../input/keys.ts";
import { encodeGesture } from "../input/mouse.ts";
import { kindOfPrompt } from "../input/programs.ts";
import { holdsEnter, type Step } from "../input/step.ts";
import { isSignal, isText, plainly, type Stroke } from "../input/strokes.ts";
import { NO_PAST, pastAfter } from "../input/target.ts";
import type { JobSample } from "../os/probe/probe.ts";
import { isStillAsked, type Place } from "../read/question.ts";
import type { Observation } from "../wait/observation.ts";
import { isUnread } from "../wait/pending-input.ts";
import { rowsOf, textBeforeCursor } from "../wait/picture.ts";
import { ESCAPE_HELD_MS } from "../wait/timings.ts";
import { looksLikePrompt, squeeze } from "../wait/wording.ts";
import type { EventStream } from "./event-stream.ts";
import type { Monitor } from "./monitor.ts";
import type { SeenTarget } from "./target.ts";
import type { Terminal } from "./terminal.ts";

/** Chat-style programs count an Enter within 120 ms of text as part of a paste. */
const ENTER_HOLD_MS = 150;
/** Longer than programs wait for the rest of an escape sequence that is already on its way. */
const ESCAPE_PAUSE_MS = 60;
/** `O` begins the rest of an arrow or a keypad's key, for which vim waits much longer. */
const pauseAfterEscape = (next: Stroke) => (plainly(next).startsWith("O") ? ESCAPE_HELD_MS : ESCAPE_PAUSE_MS);
/** Readline misses a signal that comes while it is still dealing with the keys before it, and then spoils the next line. */
const SIGNAL_PAUSE_MS = 100;
/** How long a piece may stay unread before the next follows anyway; Enter waits longer, as too early it is lost. */
const READ_MS = { key: 100, blindKey: 20, enter: 5000, blindEnter: 300 };
/** Enough of a text's end to know it by on the screen. */
const KNOWN_BY_CHARS = 8;
/** A key such as C-u before the text shows as nothing. */
const UP_TO_KEY = /^.*[\x00-\x1a\x7f]/;

export class Keyboard {
  readonly #terminal: Terminal;
  readonly #events: EventStream;
  readonly #monitor: Monitor;
  /** `showed`: for text to a program that holds Enter, whether that has appeared. `box`: that program is sure to show it. */
  #last: { text: string; offset: number; at: number; readAt: number; showed?: () => boolean; box?: boolean } = {
    text: "",
    offset: 0,
    at: 0,
    readAt: 0,
  };
  /** Where among all the bytes written those of each call begin and end, since the terminal last had taken all. */
  readonly #spans = new Map<AbortSignal, { from: number; to: number }>();
  /** Where those end that cannot be taken back: a paste must come whole, and a person's keys belong to no call. */
  #keptTo = 0;
  past = NO_PAST;
  /** A step is half written. */
  busy = false;

  constructor(terminal: Terminal, events: EventStream, monitor: Monitor) {
    this.#terminal = terminal;
    this.#events = events;
    this.#monitor = monitor;
  }

  /** The first piece is written before this returns, unless it is an Enter that has to be held. */
  async send(
    { text, chunks, submits, into, spareEnter, pasted }: Step,
    target: SeenTarget,
    signal: AbortSignal,
  ): Promise<void> {
    const question = spareEnter && this.#terminal.output.transcript.tail().cursor;
    const { job, mode, argv, readline } = target;
    this.#events.emit({
      type: "input",
      text,
      submits,
      data: into === "command",
      job,
      reader: { mode, argv, readline },
    });
    this.past = pastAfter(target.past, text, target);
    this.busy = true;
    try {
      let reads = true;
      for (const [n, chunk] of chunks.entries()) {
        const held = (question && n > 0) || (plainly(chunk) === "\r" && holdsEnter(target) && isText(this.#last.text));
        if (held) await this.#holdEnter(signal);
        else if (n > 0 && reads) reads = await this.#untilRead(READ_MS.key, READ_MS.blindKey, signal);
        if (n > 0 && this.#last.text.endsWith("\x1b")) await this.#events.sleep(pauseAfterEscape(chunk), signal);
        else if (n > 0 && isSignal(chunk) && isText(this.#last.text)) await this.#events.sleep(SIGNAL_PAUSE_MS, signal);
        if (question && n > 0 && (await this.#hasKeyEnded(question))) return this.#events.emit({ type: "spared" });
        if (n > 0 || held) signal.throwIfAborted();
        const bytes = this.bytesOf(chunk);
        const shows = typeof bytes === "string" && holdsEnter(target) && isText(bytes.slice(-KNOWN_BY_CHARS));
        const showed = shows ? this.#watchFor(bytes) : undefined;
        if (this.#terminal.pty.unsentBytes === 0) this.#spans.clear();
        const from = this.#spans.get(signal)?.from ?? this.#terminal.bytesWritten;
        this.#write(bytes, n === 0 && !held ? job : undefined, mode?.canonical === false);
        this.#spans.set(signal, { from, to: this.#terminal.bytesWritten });
        if (pasted) this.#keptTo = this.#terminal.bytesWritten;
        Object.assign(this.#last, { showed, box: target.modes.paste && kindOfPrompt(target.prompt) === "chat" });
      }
    } finally {
      this.busy = false;
    }
  }

  /** Drops the lines of a call that the terminal has had no room for, and those behind them. Gives their number. */
  takeBack(call: AbortSignal): number {
    const terminal = this.#terminal;
    const span = this.#spans.get(call);
    if (!span || span.to <= terminal.bytesWritten - terminal.pty.unsentBytes) return 0;
    const lines = terminal.takeBack(Math.max(span.from, this.#keptTo));
    for (const [other, each] of this.#spans) {
      each.to = Math.min(each.to, terminal.bytesWritten);
      if (each.from >= each.to) this.#spans.delete(other);
    }
    return lines;
  }

  /** A person's keys, which need no pacing. */
  sendRaw(text: string): void {
    const job = this.#terminal.sampleJob();
    this.#events.emit({ type: "input", text, submits: text.split("\r").length - 1, job });
    this.past = pastAfter(this.past, text);
    this.#write(text, job);
    this.#keptTo = this.#terminal.bytesWritten;
  }

  /** By the modes and the screen of this moment. Throws for a click that cannot be made. */
  bytesOf(stroke: Stroke): string | Buffer {
    if (typeof stroke === "string") return stroke;
    const { emulator } = this.#terminal.output;
    return stroke.mouse ? encodeGesture(stroke.mouse, stroke, emulator) : encodeKey(stroke, emulator.modes);
  }

  #write(bytes: string | Buffer, job: JobSample | undefined, raw = false): void {
    const text = bytes.toString();
    const offset = this.#terminal.output.end;
    this.#last = { text: text.slice(-KNOWN_BY_CHARS), offset, at: this.#events.now(), readAt: 0 };
    this.#terminal.write(bytes, job, raw);
  }

  /** Other output, such as an animation's, is no sign that `text` was read. A paste may be shown as a label. */
  #watchFor(text: string): () => boolean {
    const { output } = this.#terminal;
    const last = squeeze(text.replace(/\x1b\[20[01]~/g, "").slice(-2 * KNOWN_BY_CHARS));
    const end = last.replace(UP_TO_KEY, "").slice(-KNOWN_BY_CHARS);
    const look = () => {
      const tail = output.transcript.tail();
      const times = squeeze(rowsOf(output, tail).join("")).split(end).length;
      return { times, atCursor: textBeforeCursor(output, tail.cursor) };
    };
    const before = look();
    return () => {
      const { times, atCursor } = look();
      // A key or two may be a choice in a menu, which shows nothing of them.
      const ends = end.length <= 2 || squeeze(atCursor).endsWith(end) || /[\]*•●] ?$/.test(atCursor);
      return times > before.times || (atCursor !== before.atCursor && ends);
    };
  }

  async #holdEnter(signal: AbortSignal): Promise<void> {
    if (this.#events.now() - this.#last.at > READ_MS.enter) return;
    const { showed, box } = this.#last;
    await this.#untilRead(READ_MS.enter, box ? READ_MS.enter : READ_MS.blindEnter, signal, showed);
    await this.#events.sleep(ENTER_HOLD_MS - (this.#events.now() - this.#last.readAt), signal);
  }

  /** Another prompt has come, or the program has put the terminal back. In doubt the question is still open. */
  async #hasKeyEnded(question: Place): Promise<boolean> {
    const { output } = this.#terminal;
    const mode = await this.#terminal.mode();
    await this.#terminal.catchUp();
    const asks = looksLikePrompt(output.transcript.tail().cursor.before);
    return mode?.canonical || (asks && !isStillAsked(output, question, this.#last.text));
  }

  /** Waits until the last piece was read and dealt with. False if the program is not reading. */
  async #untilRead(timeoutMs: number, blindMs: number, signal: AbortSignal, showed?: () => boolean): Promise<boolean> {
    const terminal = this.#terminal;
    const since = this.#events.now();
    const dealtWith = ({ sample, at }: Observation) => {
      const { job } = sample;
      const reacted = () => (terminal.output.end > this.#last.offset && (showed?.() ?? true)) || at - since >= blindMs;
      const listens = job?.listener !== undefined && !job.busy;
      // A relay reads at once, whatever the program behind it does.
      const relays = listens && job.listener?.on === "poll" && job.listener.relays.length > 0 && showed;
      // An input box may rest between two pieces of the text, and times its paste from the last.
      const idle = job && !job.indirect && !relays && !(showed && this.#last.box) ? listens : reacted();
      return terminal.exited ? false : (idle && !isUnread(terminal.state.pending, sample)) || undefined;
    };
    const read = await this.#monitor.until(dealtWith, { timeoutMs, signal });
    this.#last.readAt ||= this.#events.now();
    return read ?? false;
  }
}
