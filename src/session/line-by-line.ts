// Types one call's text: each line when its turn has come, planned for whoever is reading then.

import { namesProgram } from "../input/command-line.ts";
import { forEditor, forOpenBlock, forOpenedWord, opensComment } from "../input/indentation.ts";
import { planStep, refuseEarly, respeltBlock } from "../input/input-plan.ts";
import { withSpareEnter } from "../input/step.ts";
import { isSignal, plainly } from "../input/strokes.ts";
import { isShell } from "../input/target.ts";
import { unforeseen, unforeseenFirst } from "../input/unforeseen.ts";
import { flushInputQueue } from "../os/pty/input-queue.ts";
import { which } from "../os/shell/which.ts";
import { CallError } from "../protocol/errors.ts";
import type { Observation } from "../wait/observation.ts";
import { rowsOf } from "../wait/picture.ts";
import { nextCode, notForShell, OpenBlock } from "./broken-off.ts";
import { failedInViewer } from "./complaint.ts";
import type { EventStream } from "./event-stream.ts";
import { awaitsCommand, isReplAtWork, isTooEarly, mayBeEnding, mustAwaitTurn } from "./first-line.ts";
import type { ForgottenProgram } from "./forgotten-program.ts";
import { Keyboard } from "./keyboard.ts";
import { isSameReader, misdirected, rejection } from "./misdirected.ts";
import type { Monitor } from "./monitor.ts";
import { isNextCommand, staysWatching, stillWatching } from "./next-command.ts";
import { type Sent, type Turn, turnOf } from "./next-line.ts";
import { askTarget, type SeenTarget, targetOf } from "./target.ts";
import type { Terminal } from "./terminal.ts";
import type { TypingCall } from "./typing-call.ts";

/** A shell that takes longer than this over one line of a here-document gets a proper look. */
const PROMPT_AGAIN_MS = 500;
/** A line may wait for hours, behind a server, and should cost next to nothing meanwhile. */
const LONG_WAIT = { afterMs: 10_000, everyMs: 250 };
/** A program that has stopped reading gets this long to end or to read again. It may only be polling, and do neither. */
const ENDING_MS = 3000;

export class LineByLine {
  readonly keyboard: Keyboard;
  readonly #terminal: Terminal;
  readonly #events: EventStream;
  readonly #monitor: Monitor;
  readonly #command: string;
  readonly #forgotten: ForgottenProgram;
  readonly #isInstalled = (name: string) => which(name, this.#terminal.env) !== undefined;
  readonly #block = new OpenBlock();
  #last: Sent | undefined;
  #inHeredoc = false;
  /** The line that waits for its turn is the shell's next command, behind a watcher that stays. */
  awaitsShell = false;

  constructor(terminal: Terminal, events: EventStream, monitor: Monitor, command: string, forgotten: ForgottenProgram) {
    this.keyboard = new Keyboard(terminal, events, monitor);
    this.#terminal = terminal;
    this.#events = events;
    this.#monitor = monitor;
    this.#command = command;
    this.#forgotten = forgotten;
  }

  /** A command is half sent, so nobody need look for a verdict. */
  get midLine(): boolean {
    return this.keyboard.busy || this.#inHeredoc;
  }

  /** The reader of the last line has been told to end, so its end stops no later call. */
  forgetLast(): void {
    this.#last = undefined;
  }

  /** Throws why it cannot go on. A call that has begun already has waited behind another, and goes on from that one's text. */
  async type(call: TypingCall): Promise<void> {
    const { strokes, signal } = call;
    const { state, output } = this.#terminal;
    const { check } = call.manner;
    call.takeBack = () => this.keyboard.takeBack(signal);
    let target = call.begun ? undefined : await this.#firstTarget(call);
    while (call.at < strokes.length) {
      let turn: Turn = "now";
      const last = this.#last;
      if (!target) {
        const next = await this.#nextTurn(call);
        if (!next) break;
        ({ turn, target } = next);
        if (call.at === 0 && check?.belief() === "waits") check.run();
        const astray = last && this.#astray(last, target, call);
        if (astray) {
          call.misdirected = strokes.slice(call.at);
          throw new CallError(astray);
        }
      }
      signal.throwIfAborted();
      const isNewReader = call.at === 0 || !last || !isSameReader(last.target, target);
      if (isNewReader && strokes.length > 1) refuseEarly(strokes, call.at, target);
      if (call.manner.guarded) this.#respell(call, last, target);
      const step = planStep(strokes, call.at, target, turn === "ahead");
      this.#block.typed(strokes[call.at], target);
      call.advance(step, target, output.transcript.tail().cursor, turn === "now");
      this.#last = { step, target, serial: state.shell.serial };
      await this.keyboard.send(call.manner.guarded ? withSpareEnter(step, target) : step, target, signal);
      target = undefined;
    }
    if (call.linesLeft > 0) throw new CallError("the program has ended");
    call.done = true;
  }

  /** Who gets the call's first piece. Undefined if that has to wait for its turn, as a later line does. */
  async #firstTarget(call: TypingCall): Promise<SeenTarget | undefined> {
    const { strokes, signal } = call;
    const { state, output } = this.#terminal;
    const { check, follows, guarded } = call.manner;
    const now = await this.#monitor.observe(signal);
    const target = await this.#look(now, call);
    if (this.#terminal.exited) throw new CallError("the program has ended; read what it left with stream");
    check?.run();
    for (const stroke of new Set(strokes)) this.keyboard.bytesOf(stroke);
    const last = this.#last;
    const astray =
      follows && (last ? this.#astray(last, target, call) : unforeseenFirst(strokes, target, this.#command));
    if (astray) throw new CallError(`not typed: ${astray}`);
    // A line for the shell, while its last command goes on: that may have asked something since, or ask before its end.
    const isForShell =
      guarded && last && (isShell(last.target) || target.past.command) && (follows || check?.sawNoQuestion);
    const isUnasked = isForShell && !follows && !target.marked;
    call.isCommand = Boolean(isUnasked) && namesProgram(plainly(strokes[0] ?? ""), this.#isInstalled);
    const taken = isForShell && unforeseen(strokes, 0, target, last.target, { isCommand: call.isCommand });
    if (taken) check?.refuseIfUnread(taken);
    if (guarded) await this.#forgotten.refuseOnce(strokes[0], now, target);
    // The kernel would throw that input away in silence.
    if (call.interrupts || (isSignal(strokes[0]) && target.mode?.signals))
      call.dropped.bytes = this.#dropUnread(target);

    const belief = check?.belief();
    const isEarly = isTooEarly(strokes, target);
    const isAtWork = last !== undefined && now.verdict === "working" && mustAwaitTurn(strokes, last);
    const keepsRepl = isAtWork && !follows && belief === "busy" && isReplAtWork(state, last, target);
    const isBehindReader = isAtWork && (follows || keepsRepl || (belief === "busy" && isEarly));
    const isBehindLast = isBehindReader || (isForShell && awaitsCommand(state, call, target));
    const mayEnd = belief === "waits" && mayBeEnding(strokes, now);
    if (isBehindLast || isEarly || mayEnd || strokes.length === 0) call.begin(output.transcript.tail().cursor);
    if (!call.begun) return target;
    this.#last = isBehindLast ? { ...last, keepsRepl, awaitsShell: !isBehindReader } : undefined;
    return mayEnd && !isBehindLast && !isEarly ? this.#targetAfterPause(call) : undefined;
  }

  /** Spells a model's lines so that they mean to this reader what they do in a file. */
  #respell({ strokes, at }: TypingCall, last: Sent | undefined, target: SeenTarget): void {
    const { output } = this.#terminal;
    const block = last && at > 0 && respeltBlock(strokes, at - 1, last.target, target);
    if (block) strokes.splice(at - 1, block.count, ...block.spelt);
    const opened = target.modes.alternate && forOpenedWord(strokes, at, target);
    if (opened) strokes.splice(at, opened.count, ...opened.spelt);
    const own = target.modes.alternate
      ? forEditor(strokes, at, target, rowsOf(output, output.transcript.tail()))
      : at === 0 && forOpenBlock(strokes, target);
    if (own) strokes.splice(at, own.count, ...own.spelt);
  }

  /** Why the call's next line must not follow `last`. */
  #astray(last: Sent, target: SeenTarget, call: TypingCall): string | undefined {
    const { state, output } = this.#terminal;
    const { strokes, at, manner } = call;
    const why = misdirected(state, last, target, call) ?? rejection(state, last, target, call);
    if (why || !manner.guarded) return why;
    const rows = target.modes.alternate && at > 0 ? rowsOf(output, output.transcript.tail()) : [];
    const inEditor = failedInViewer(output, last, strokes[at]) ?? opensComment(strokes, at, target, rows);
    const code = nextCode(strokes, at);
    if (inEditor || !code) return inEditor;
    return (
      this.#block.brokenBefore(code, state, last, target) ?? notForShell(code, state, last, target, this.#isInstalled)
    );
  }

  /** Waits for a program that has stopped reading to read again, or to end. */
  async #targetAfterPause(call: TypingCall): Promise<SeenTarget | undefined> {
    const goal = (now: Observation, last: boolean) => (last || !mayBeEnding(call.strokes, now) ? now : undefined);
    const now = await this.#monitor.until(goal, { timeoutMs: ENDING_MS, signal: call.signal });
    if (!now || this.#terminal.exited) return undefined;
    const target = await this.#look(now, call);
    call.manner.check?.run();
    if (call.manner.guarded && mayBeEnding(call.strokes, now))
      throw new CallError("it has stopped reading; send it again if that is meant");
    return target;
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
      return { turn: "now", target: targetOf(terminal.state, last.target, terminal.sampleJob(), this.keyboard.past) };
    const serverHolds = this.#forgotten.serverHold(plainly(strokes[at] ?? ""));
    const goal = async (now: Observation) => {
      const { past } = this.keyboard;
      this.awaitsShell = isNextCommand(past, strokes[at]) && staysWatching(terminal.state, now.sample, past);
      const turn = terminal.exited ? "unseen" : turnOf(terminal.state, now, past, last, strokes, at);
      const isDue = turn === "now" || turn === "ahead";
      if (isDue && isNextCommand(past, strokes[at]) && (await serverHolds(now, past))) return undefined;
      return turn && { turn, now };
    };
    const wait = async () =>
      (await this.#monitor.until(goal, { timeoutMs: LONG_WAIT.afterMs, signal })) ??
      (await this.#monitor.until(goal, { timeoutMs: Number.POSITIVE_INFINITY, everyMs: LONG_WAIT.everyMs, signal }));
    const found = await wait().finally(() => {
      this.awaitsShell = false;
    });
    if (!found || terminal.exited) return undefined;
    if (found.turn === "unseen") throw new CallError("nothing is seen to read it; send it again once something does");
    if (found.turn === "watched") throw new CallError(stillWatching(this.keyboard.past));
    return { turn: found.turn, target: await this.#look(found.now, call) };
  }

  /** Inside a here-document the same prompt on a new line is all the evidence needed, and far cheaper than a verdict. */
  async #asksAgain({ prompt, marked }: SeenTarget, signal: AbortSignal): Promise<boolean> {
    const { output, state } = this.#terminal;
    for (const end = this.#events.now() + PROMPT_AGAIN_MS; this.#events.now() < end && !signal.aborted; ) {
      const news = new AbortController();
      const leave = this.#events.subscribe(({ type }) => type === "output" && news.abort(null));
      await this.#terminal.catchUp();
      const { line, before } = output.transcript.tail().cursor;
      // zsh draws its prompt before it marks it.
      const again = line > state.input.line && before === prompt && (!marked || state.shell.prompt?.line === line);
      if (!again) await this.#events.sleep(PROMPT_AGAIN_MS, news.signal);
      leave();
      if (again || this.#terminal.exited) return again;
    }
    return false;
  }

  #look(now: Observation, { strokes, at }: TypingCall): Promise<SeenTarget> {
    return askTarget(this.#terminal, now, this.keyboard.past, this.#command, strokes.slice(at, at + 2));
  }

  /** An interrupt cannot queue behind input that nobody reads, neither here nor in the kernel. */
  #dropUnread({ mode }: SeenTarget): number {
    const { pty } = this.#terminal;
    const unsent = pty.unsentBytes;
    pty.discardUnsent();
    return unsent + (mode?.signals && (mode.canonical || unsent > 0) ? flushInputQueue(pty.device) : 0);
  }
}
