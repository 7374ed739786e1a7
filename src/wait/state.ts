// All that a verdict needs to know of a session's past. Events alone change it, so a trace rebuilds it exactly.

import { PROGRAMS } from "../input/programs.ts";
import type { Output } from "../terminal/output.ts";
import { ClosingLine } from "./closing-line.ts";
import type { EventOf, SessionEvent, ShellCommand, Verdict } from "./events.ts";
import { interrupts, isEditing, isFresh, type LastInput, nextInput, UNTOUCHED } from "./last-input.ts";
import { afterSample, type PendingInput, withWrite } from "./pending-input.ts";
import { blanksAboveCursor, isDrawn, rowsOf } from "./picture.ts";
import { Polling } from "./polling.ts";
import { Prompts } from "./prompts.ts";
import { firstLines, Runs } from "./runs.ts";
import { SharedTerminal } from "./shared-terminal.ts";
import { ShellState } from "./shell-state.ts";
import { TickingScreen } from "./ticking-screen.ts";
import { CALM, LATE_RUN_MS, OPENING_MS, SINCE_INPUT, TICKS } from "./timings.ts";
import { asksToWatch, isShellPrompt, looksLikePrompt, runsScript, scriptIn, trailsOff } from "./wording.ts";

/** A package manager echoes its script within the first few lines. */
const SCRIPT_LINES = 10;
const ACTIVITY = ["output", "write", "signal", "resize"];

export class WaitState {
  readonly output: Output;
  readonly shell = new ShellState();
  readonly prompts = new Prompts();
  input: LastInput = UNTOUCHED;
  pending: PendingInput | undefined;
  /** There has been output since the input. */
  responded = false;
  /** When the last byte went in either direction, or the program was signalled or resized. */
  activeAt = 0;
  outputAt = 0;
  /** The log line on which the output went on after its last pause. */
  burstFrom = 0;
  /** When the last piece of the input was written. */
  typedAt = 0;
  /** The program draws an input box: it takes pastes, and has had a line's Enter held back for it. */
  hasInputBox = false;
  /** The picture around that box, as it was at the Enter. */
  enteredOn: string | undefined;
  /** When the job was last seen at work, in a silence long enough for that to be more than its drawing. */
  workedAt = Number.NEGATIVE_INFINITY;
  /** When the last key of the input was sent. */
  wroteAt = 0;
  signalledAt = Number.NEGATIVE_INFINITY;
  /** The last word of a program that reports its state. */
  report: EventOf<"report"> | undefined;
  /** It has said `working` since the input. */
  reportedWork = false;
  ticking = new TickingScreen();
  closingLine = new ClosingLine();
  sharedTerminal = new SharedTerminal();
  /** The program has been seen to rest between two runs. */
  watches = false;
  runs = new Runs();
  /** A listener whose short timers have proved to be a clock. */
  tickingPid: number | undefined;
  /** The longest timer that the job has been seen with since its last output. */
  longestTimerMs = 0;
  polling = new Polling();
  /** The program has been seen to want input since it last got some. */
  #answered = false;
  /** This program has rested as a watcher. */
  #hasWatched = false;
  /** How many processes had file watches in the last sample. */
  fileWatchers = 0;
  readonly #command: string;
  /** What a package manager has said that it runs for that command. */
  #script = "";
  /** The input whose output has gone past the lines in which that is said. */
  #pastScriptOf: LastInput | undefined;
  /** A wait has ended since the last output. */
  #replied = false;
  /** The last wait ended by its `until`. */
  #awaited = false;
  /** The verdict was `quiet` at that reply; and when the next wait began, once it has. */
  #guess: { waitedFrom?: number } | undefined;
  #verdict: Verdict = "working";

  constructor(output: Output, command: string) {
    this.output = output;
    this.#command = command;
  }

  /** The program has been seen to watch, or its command asks it to. */
  get isWatcher(): boolean {
    return this.#hasWatched || asksToWatch(this.#commandLine);
  }

  get mayWatch(): boolean {
    return this.#hasWatched || this.#watchesFiles;
  }

  /** The same, whatever its command says. */
  get isSeenToWatch(): boolean {
    return this.#hasWatched || this.#showsWatches;
  }

  /** Its output comes in runs that edits set off. */
  get reruns(): boolean {
    return this.#watchesFiles && !PROGRAMS.follower.command.test(this.#commandLine);
  }

  /**
   * Its command or the kernel says so, whereas a job that works in rounds only behaves like a watcher. A server that reloads
   * is never idle as a watcher is, but has watches. So have editors and agents, which take pastes.
   */
  get #watchesFiles(): boolean {
    return asksToWatch(this.#commandLine) || this.#showsWatches;
  }

  get #showsWatches(): boolean {
    const { alternate, paste } = this.output.emulator.modes;
    return this.fileWatchers > 0 && !alternate && !paste;
  }

  get #commandLine(): string {
    return `${this.shell.running?.text ?? this.#command} ${this.#script}`;
  }

  /** A file that changes from then on, in this silence, is not the program's last work. An edit can follow a reply at once. */
  get restsFrom(): number {
    return this.outputAt + (this.#replied ? 0 : OPENING_MS);
  }

  /** It is about to count as `watching`, unless it goes on. */
  get isAtClosingLine(): boolean {
    const tail = this.output.transcript.tail();
    return this.closingLine.of(rowsOf(this.output, tail), blanksAboveCursor(tail)) !== undefined;
  }

  get isOneOfSeveralInRun(): boolean {
    return this.sharedTerminal.isOneInRun(rowsOf(this.output, this.output.transcript.tail()));
  }

  /** Returns the shell command that this event completes. */
  apply(event: SessionEvent): ShellCommand | undefined {
    if (event.type === "mark") return this.#marked(event);
    if (event.type === "output") this.#beforeOutput(event);
    else if (event.type === "input") this.#typed(event);
    else if (event.type === "sample") this.#sampled(event);
    else if (event.type === "report") this.#reported(event);
    else if (event.type === "write") this.#written(event);
    else if (event.type === "spared") this.#enterSpared();
    else if (event.type === "reply") this.#onReply(event);
    else if (event.type === "wait" && this.#guess) this.#guess.waitedFrom ??= event.at;
    else if (event.type === "signal") this.signalledAt = event.at;
    if (event.type === "output") this.#seeRuns(event);
    if (event.type === "write") this.wroteAt = event.at;
    if (ACTIVITY.includes(event.type)) this.activeAt = event.at;
    return undefined;
  }

  /** A pause that output ends by itself tells what the picture before it was. */
  #beforeOutput({ text, at }: EventOf<"output">): void {
    const { output } = this;
    const pausedMs = at - this.outputAt;
    const { restsFrom } = this;
    const unasked = this.responded && this.activeAt === this.outputAt;
    // The run that an edit sets off begins soon after the next call at the latest. Otherwise the guess was wrong.
    const replied = this.#replied && at - (this.#guess?.waitedFrom ?? at) <= LATE_RUN_MS;
    this.outputAt = at;
    this.responded = true;
    this.#replied = false;
    this.longestTimerMs = 0;
    this.polling.speaks();
    this.workedAt = Number.NEGATIVE_INFINITY;
    if (pausedMs < TICKS.betweenPictures) return;
    const tail = output.transcript.tail();
    const { cursor } = tail;
    if (pausedMs >= CALM.plainPrompt) this.burstFrom = cursor.line;
    this.ticking.see(at, () => ({ rows: rowsOf(output, tail), cursorLine: cursor.line }));
    if (!unasked || output.emulator.modes.alternate) return;
    const long = pausedMs >= CALM.plainPrompt;
    const pause = { from: at - pausedMs, to: at, end: { line: tail.first, seen: tail.texts } };
    const rows = rowsOf(output, tail);
    const closing = this.closingLine.of(rows, 0);
    const closed = closing === "said";
    this.sharedTerminal.see(rows, pausedMs);
    // It has rested as a watcher does, though no wait may have been there to see it.
    this.#hasWatched ||= closed && pausedMs >= CALM.watcher && !this.shell.prompt;
    if (closing) this.runs.goesOnAfter(pause.from);
    if (this.mayWatch && (long || replied || closed)) this.runs.paused({ ...pause, closed });
    if ((long || replied) && cursor.before === "") this.runs.keepPause({ ...pause, from: restsFrom });
    // jest leaves the cursor behind its closing line.
    if ((cursor.before === "" || closed) && (long || replied)) {
      const blanks = blanksAboveCursor(tail);
      // A wait can also end within a run, by its `until` or its timeout.
      const withinRun = this.closingLine.known && trailsOff(rows.at(-1) ?? "");
      if ((replied && !withinRun) || this.closingLine.of(rows, blanks)) this.runs.restsSince(at - pausedMs);
      const next = this.#awaited || this.mayWatch ? firstLines(text)[0] : undefined;
      const meant = this.#awaited || this.#verdict === "watching";
      this.closingLine.rested(rows, blanks, { ms: pausedMs, replied, meant, watches: this.mayWatch, next });
    } else if (cursor.before === "") this.closingLine.paused(rows);
    this.runs.resumes(pause, this.input.at, closing === "rested");
    // A watcher goes on from its own prompt, such as ava's, whenever a file changes.
    const isSure = isShellPrompt(cursor.before) || (this.isWatcher && cursor.before === "> ");
    if (long && looksLikePrompt(cursor.before) && !isSure) this.prompts.doubt(cursor.before);
  }

  #seeRuns({ text, at }: EventOf<"output">): void {
    if (this.#pastScriptOf !== this.input) this.#seeScript(text);
    this.runs.seeRestart(text, at, this.mayWatch || this.closingLine.known);
    this.runs.see(text, at);
    if (this.runs.beganAt !== undefined && this.mayWatch) this.runs.seeWords(text, at);
  }

  /** A look at the cursor ends the log's shortcut for floods, so it is not taken for every piece of output. */
  #seeScript(text: string): void {
    const { untouched, atShell, line } = this.input;
    if (!(untouched || atShell) || !runsScript(this.#commandLine)) return;
    if (this.output.transcript.tail().cursor.line >= line + SCRIPT_LINES) this.#pastScriptOf = this.input;
    else this.#script = scriptIn(firstLines(text)) ?? this.#script;
  }

  /** The next question may then stand on the same line. A line end is the program's stand-in for the Enter's echo. */
  #enterSpared(): void {
    if (this.output.transcript.tail().cursor.line === this.input.line) this.input = { ...this.input, enters: 0 };
  }

  #onReply({ matched = false }: EventOf<"reply">): void {
    this.#awaited = matched;
    this.#replied = true;
    this.#guess = this.#verdict === "quiet" ? {} : undefined;
  }

  #marked({ mark, at }: EventOf<"mark">): ShellCommand | undefined {
    const { transcript } = this.output;
    if (mark.kind === "B") this.prompts.learn(transcript.tail().cursor.before, { proved: true });
    // The shell is back, so whoever reported or watched has gone. A theme's or a program's own marks say no such thing.
    if (mark.kind === "D" && mark.ours) this.#forgetProgram();
    return this.shell.see(mark, at, transcript);
  }

  #typed(event: EventOf<"input">): void {
    const { output, prompts } = this;
    const { at, text, submits } = event;
    const { cursor } = output.transcript.tail();
    const hasText = text.trim() !== "" || isEditing(this.input, cursor);
    if (this.shell.isBackAfter(this.input.line)) this.shell.begins(cursor);
    this.shell.typed(at, event.data ? 0 : submits, hasText, interrupts(text));
    this.input = nextInput(this.input, this.#answered, event, this, cursor);
    const prompt = prompts.find(cursor.before);
    if (prompt && submits > 0) prompts.learn(cursor.before, { entries: (prompt.entries ?? 0) + 1 });
    this.responded = this.#answered = this.reportedWork = false;
    this.ticking = new TickingScreen();
    this.runs.typed(at);
  }

  #written(event: EventOf<"write">): void {
    this.pending = withWrite(this.pending, event);
    if (event.answer) return;
    this.typedAt = event.at;
    const { output } = this;
    this.enteredOn = undefined;
    if (!output.emulator.modes.paste) this.hasInputBox = false;
    else if (event.text === "\r" && /^[^\p{Cc}]+$/u.test(this.input.text)) {
      const tail = output.transcript.tail();
      // Without the kernel, git's editor goes by git's name, and has its Enter held too.
      const isEditor = output.emulator.modes.applicationCursor && PROGRAMS.opensEditor.command.test(this.#commandLine);
      this.hasInputBox = isDrawn(output, tail.cursor) && !isEditor;
      if (this.hasInputBox) this.enteredOn = rowsOf(output, tail).join("\n");
    }
  }

  #reported(event: EventOf<"report">): void {
    this.report = event.report === "clear" ? undefined : event;
    this.reportedWork ||= event.report === "working";
  }

  #sampled({ sample, verdict, at }: EventOf<"sample">): void {
    this.#verdict = verdict;
    this.fileWatchers = sample.job?.fileWatchers.length ?? 0;
    this.pending = afterSample(this.pending, sample);
    if (sample.unsentBytes > 0) this.activeAt = at;
    this.longestTimerMs = Math.max(this.longestTimerMs, sample.job?.longestTimerMs ?? 0);
    this.polling.see(sample.job, at);
    if (verdict === "working" && sample.job?.busy && at - this.activeAt >= CALM.afterWork) this.workedAt = at;
    if (verdict === "working") return;
    this.watches = verdict === "watching";
    if (this.watches) this.polling.rests(sample.job, this.longestTimerMs);
    this.#hasWatched ||= this.watches;
    const tail = this.output.transcript.tail();
    const { cursor } = tail;
    if (this.watches) this.closingLine.paused(rowsOf(this.output, tail));
    const listener = sample.job?.listener;
    if (verdict !== "watching" && isFresh(this.input, cursor) && !isDrawn(this.output, cursor)) {
      this.prompts.learn(cursor.before, { mode: sample.mode, pid: listener?.pid, proved: verdict === "ready" });
      if (isShellPrompt(cursor.before) && !this.shell.prompt) this.#forgetProgram();
    }
    const ticks = (listener?.timeoutMs ?? Number.POSITIVE_INFINITY) <= SINCE_INPUT.timer;
    if (verdict === "quiet" && ticks && at - this.input.at >= SINCE_INPUT.timer) this.tickingPid = listener?.pid;
    this.shell.caughtUp();
    this.#answered = true;
  }

  #forgetProgram(): void {
    this.report = undefined;
    this.#script = "";
    this.watches = this.#hasWatched = false;
    this.polling = new Polling();
    this.runs = new Runs();
    this.hasInputBox = false;
    this.closingLine = new ClosingLine();
    this.sharedTerminal = new SharedTerminal();
  }
}
