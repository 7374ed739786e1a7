// What one call types: how far that has got, where its echo will be, and why it stopped short.

import { kindOfProgram, kindOfPrompt } from "../input/programs.ts";
import type { Step } from "../input/step.ts";
import { byLine, countLines, linesIn, plainly, type Stroke } from "../input/strokes.ts";
import { asksQuestion, isShell, QUESTION, type Target } from "../input/target.ts";
import { CallError, messageOf } from "../protocol/errors.ts";
import { extended } from "../protocol/objects.ts";
import type { Echo } from "../read/echo.ts";
import type { Cursor } from "../terminal/log/transcript.ts";
import { isContinuation, lettersOf } from "../wait/wording.ts";

export interface Typed {
  readonly echo: Echo;
  /** What an interrupt has thrown away: input that the program had not taken, and lines that waited for their turn. */
  readonly dropped: { bytes: number; lines: number };
  readonly done: boolean;
  /** Says what was not typed, and why. */
  readonly stopped?: string;
  /** It stopped short, and not at its caller's wish. */
  readonly cutOff: boolean;
  /** What it has not typed, where it stopped at a program that the next line was not for. */
  readonly misdirected?: Stroke[];
  /** Another call has taken that over, so nothing is missing after all. */
  handOver(): void;
  /** Gives another reason why that is missing. */
  restate(reason: string): void;
  /** The call has its answer. What is left is typed even so, and the next call need not give it time. */
  release(): void;
  /** Its call is cancelled, also after its answer. */
  cancel(): void;
}

export interface Manner {
  /** Its first line is as much the next line of the input before it as if they had come in one call. */
  follows?: boolean;
  /** It is a model's, so it is typed as it was meant: a line for a shell is refused once where none is, and answers keep to their questions. */
  guarded?: boolean;
  check?: Check;
}

/** Whether the first key still goes to the program that it is meant for. */
export interface Check {
  /** What the caller believes of a shell's command that it talks to: it `waits` for input, or is `busy` with the caller's last. */
  belief(): "waits" | "busy" | undefined;
  /** Throws if not. */
  run(): void;
  /** The caller's last reply showed a program at work, and no server, so it knows of no question. */
  sawNoQuestion: boolean;
  /** Throws if there is output that the caller has not had, which the reply then shows. */
  refuseIfUnread(why: string): void;
}

const CANCELLED = "its call was cancelled";

export class TypingCall implements Typed {
  readonly strokes: Stroke[];
  /** The index of the first stroke that has not been typed. */
  at = 0;
  echo: Echo = { line: 0, before: "", after: "", typed: [], bare: false };
  readonly dropped = { bytes: 0, lines: 0 };
  /** Its caller waits for an answer, or has had one. */
  begun = false;
  done = false;
  stopped: string | undefined;
  cutOff = false;
  misdirected: Stroke[] | undefined;
  /** Its first line names a program, and its caller has seen no question, so that line is no answer. */
  isCommand = false;
  /** The questions at which it has typed. */
  readonly questions = new Set<string>();
  readonly manner: Manner;
  /** Its caller has had the answer, or will get none. */
  released = false;
  /** It has begun, but its turn to type has not come. */
  onWait: (() => void) | undefined;
  onRelease: (() => void) | undefined;
  onCutShort: (() => void) | undefined;
  /** Drops what it has written and the terminal has not taken, and gives the number of lines. */
  takeBack: (() => number) | undefined;
  readonly #aborter = new AbortController();
  readonly #cancellation: AbortSignal;
  readonly #before: () => void;
  readonly #prompts = new Set<string>();
  #settle = { resolve: (_: Typed) => {}, reject: (_: unknown) => {} };
  /** Resolves when it has begun. */
  readonly typed = new Promise<Typed>((resolve, reject) => {
    this.#settle = { resolve, reject };
  });

  constructor(strokes: Stroke[], cancel: AbortSignal, before: () => void, manner: Manner) {
    this.manner = manner;
    this.strokes = byLine(strokes);
    this.#cancellation = cancel;
    this.#before = before;
    cancel.addEventListener("abort", this.cancel);
  }

  readonly cancel = (): void => {
    const cutsShort = !this.done && this.at < this.strokes.length;
    const tell = cutsShort && this.begun;
    const unsent = this.takeBack?.() ?? 0;
    const lines = unsent + this.linesLeft;
    this.stop(tell ? new CallError(CANCELLED) : this.#cancellation.reason, tell);
    if (unsent > 0) this.stopped = notTyped(CANCELLED, lines);
    if (cutsShort || unsent > 0) this.onCutShort?.();
  };

  get signal(): AbortSignal {
    return this.#aborter.signal;
  }

  /** It is C-c and nothing else. */
  get interrupts(): boolean {
    return this.strokes.length > 0 && this.strokes.every((stroke) => /^\x03+$/.test(plainly(stroke)));
  }

  get linesLeft(): number {
    return this.done ? 0 : linesIn(this.strokes.slice(this.at));
  }

  handOver(): void {
    this.stopped = undefined;
    this.cutOff = false;
  }

  restate(reason: string): void {
    this.stopped = notTyped(reason, linesIn(this.strokes.slice(this.at)));
  }

  release(): void {
    this.#cancellation.removeEventListener("abort", this.cancel);
    this.released = true;
    this.onRelease?.();
  }

  /** Lets the caller begin to wait. Without an `echo`, its turn to type has not come yet. */
  begin({ line, before }: Cursor, echo?: Echo): void {
    if (this.begun || this.done) return;
    this.#before();
    this.echo = extended(echo ?? { ...this.echo, line, before }, { later: [] });
    this.begun = true;
    if (!echo) this.onWait?.();
    this.#settle.resolve(this);
  }

  /** `step` is about to be written at `cursor`. `proper`: its turn has come, so the last step's echo is complete. */
  advance(step: Step, target: Target, cursor: Cursor, proper: boolean): void {
    const { line, before, after } = cursor;
    const bare = step.pasted || target.mode?.echo === true || target.relayed || target.continues;
    const through = step.into === "heredoc" ? Number.POSITIVE_INFINITY : undefined;
    const echo: Echo = {
      line,
      before,
      after,
      typed: step.text.split("\r"),
      bare,
      ahead: !target.reading && !target.marked,
      through,
      to: kindOfProgram(target.argv[0]),
    };
    const last = this.#lastEcho;
    if (this.at > 0) last.through = target.continues && proper && !last.asked ? line - 1 : undefined;
    if (proper && this.at > 0 && line > last.line && before !== "") last.end = line;

    // A REPL's prompt within a statement has the words of its usual one, or none: `php { `, `+ `.
    const prompt = lettersOf(before);
    const kind = kindOfPrompt(before);
    const usual =
      target.marked || isContinuation(before.trimStart()) || (kind && kind !== "shell") || before.trim() === "";
    const isNew = prompt !== "" && !this.#prompts.has(prompt);
    const asked = !usual && (isNew || (QUESTION.test(target.prompt) && !isShell(target)));
    if (!this.begun) this.begin(cursor, echo);
    else {
      // Once `still to type` has gone from the status line, nothing else would show where a debugger got its last `c`.
      const isLate = this.released && step.next >= this.strokes.length && kindOfPrompt(before) === "commands";
      this.echo.later?.push({ ...echo, asked: asked || isLate });
    }
    if (this.at === 0 || isShell(target)) this.#prompts.add(prompt);
    if (asksQuestion(target)) this.questions.add(target.prompt);
    this.at = step.next;
  }

  /** `stop`, for a reason that its caller does not know of. */
  cut(reason: unknown): void {
    this.cutOff ||= this.begun && !this.done;
    this.stop(reason);
  }

  /** Nothing more of it is typed. One that has not begun is refused; `tell`: the others' callers are told. */
  stop(reason: unknown, tell = true): void {
    if (!this.done) {
      const lines = this.linesLeft;
      if (!this.begun) this.#settle.reject(reason);
      else if (tell) this.stopped = notTyped(messageOf(reason), lines);
      if (this.#lastEcho.through) this.#lastEcho.through = undefined;
    }
    this.done = true;
    this.#aborter.abort(reason);
    this.release();
  }

  get #lastEcho(): Echo {
    return this.echo.later?.at(-1) ?? this.echo;
  }
}

function notTyped(reason: string, lines: number): string {
  return `the rest was not typed: ${reason}${lines > 0 ? ` (${countLines(lines)})` : ""}`;
}
