// Gathers the evidence about a terminal, in the order that makes it safe, and remembers what it teaches.

import type { Look } from "../os/probe/linux.ts";
import { RAW, type TtyMode } from "../os/pty/tty-mode.ts";
import type { Terminal } from "../session/terminal.ts";
import type { Cursor } from "../terminal/log/transcript.ts";
import { appearanceOf, cursorRowOf, type Input, isDrawn, isFresh, rowsOf, UNTOUCHED } from "./appearance.ts";
import { asksForSecret, isShellPrompt, squeeze } from "./prompts.ts";
import { type Evidence, isAlone, judge, LONG_MS, type Verdict } from "./rules.ts";
import { ClockWatch } from "./ticking-screen.ts";

export interface Assessment {
  verdict: Verdict;
  hiddenInput: boolean;
  /** A thread of the job is running. */
  busy: boolean;
}

/** C-c, C-d and C-z ask for something as Enter does. */
const ENTERS = /[\r\x03\x04\x1a]$/;
/** No guess is made sooner after output, so there is no point in asking for the mode before. */
const EARLIEST_GUESS_MS = 10;

export class Readiness {
  readonly #terminal: Terminal;
  #input: Input = { ...UNTOUCHED, at: performance.now() };
  /** The count that `marks.prompts` reaches when every line entered so far has had its prompt. */
  #promptsDue = 1;
  #clock = new ClockWatch();
  #tickingPid: number | undefined;
  /** The verdict that held when the last input was typed, or since. */
  #settled = false;
  /** Keys are still being sent. */
  typing = false;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** Must come just before `text` is written. `submits`: how many of its Enters end a command. */
  aboutToType(text: string, submits: number, look: Look | undefined): void {
    const { marks, prompts, transcript, end, pasteStarts } = this.#terminal.output;
    const { cursor } = transcript.tail();
    const before = this.#input;
    const interrupts = /[\x03\x1a]$/.test(text);
    const editing = !before.entered && cursor.line === before.line;
    // Typed ahead of a program at work, text changes nothing about what is being waited for.
    const ahead = !this.#settled && before.entered && !before.untouched && !transcript.writer.alternate;
    this.#promptsDue = interrupts ? marks.prompts + 1 : Math.max(this.#promptsDue, marks.prompts) + submits;
    if (submits > 0 && (text.trim() || editing)) marks.entered();
    this.#input = {
      at: performance.now(),
      offset: end,
      line: cursor.line,
      enters: interrupts ? 0 : submits,
      entered: ENTERS.test(text) || submits > 0 || (ahead && before.expectsPrompt),
      escaped: text.endsWith("\x1b"),
      untouched: false,
      expectsPrompt: editing || ahead ? before.expectsPrompt : prompts.find(cursor.before) !== undefined,
      pasteStarts,
      climbs: transcript.writer.climbs,
      wasDrawn: isDrawn(this.#terminal.output, cursor),
      bare: cursor.before === "" && text.length === 1,
      text: squeeze(text.trimEnd().slice(-200).split("\r").at(-1) ?? ""),
      pids: new Set(look?.bytesRead.keys()),
    };
    this.#settled = false;
    this.#clock = new ClockWatch();
  }

  /** A marked shell is at its prompt and has run every line it was given. */
  get shellDone(): boolean {
    const { marks } = this.#terminal.output;
    return marks.prompt !== undefined && marks.prompts >= this.#promptsDue;
  }

  /** The cursor is on a line that the last input was not typed on. */
  isFresh(cursor: Cursor): boolean {
    return isFresh(this.#input, cursor);
  }

  /** `between`: asked by the typist itself, between two commands of one call. */
  async assess(between = false): Promise<Assessment> {
    const terminal = this.#terminal;
    const { writes } = terminal.intake;
    // Output is read after the look: what the program wrote before it blocked is then sure to be in.
    const look = this.#steadyLook();
    const taken = terminal.intake.taken(look, terminal.pty.unsentBytes);
    await terminal.catchUp();
    const atWork = { verdict: undefined, hiddenInput: false, busy: look?.busy ?? false };
    const { stamp } = terminal;
    const moved = () => terminal.exited || terminal.intake.writes !== writes || terminal.stamp !== stamp;
    if (!taken || (this.typing && !between) || moved() || terminal.output.fed < terminal.output.end) return atWork;

    const { cursor } = terminal.output.transcript.tail();
    const unsure = !look || (!look.listener && look.indirect && !look.busy);
    const marked = this.#marked(cursor);
    const asks = unsure && !marked && terminal.calmMs >= EARLIEST_GUESS_MS;
    const mode = asks
      ? await terminal.mode()
      : look?.listener && isDrawn(this.#terminal.output, cursor)
        ? RAW
        : undefined;
    const verdict = judge(this.#evidence(look, mode, cursor));
    if (!verdict) return atWork;

    const pid = look?.listener?.pid;
    const remembered = asks ? undefined : (this.knownMode(cursor, pid) ?? this.usualMode(cursor, pid));
    const modeNow = asks ? mode : (remembered ?? (await terminal.mode()));
    if (asks || modeNow !== RAW) await terminal.catchUp();
    if (moved()) return atWork;
    if (this.isFresh(cursor) && !isDrawn(this.#terminal.output, cursor))
      terminal.output.prompts.learn(cursor.before, { mode: modeNow, pid });
    const timerMs = look?.listener?.timeoutMs ?? Number.POSITIVE_INFINITY;
    if (verdict === "quiet" && timerMs <= LONG_MS && performance.now() - this.#input.at >= LONG_MS)
      this.#tickingPid = pid;
    this.#promptsDue = terminal.output.marks.prompts;
    this.#settled = true;
    // Behind ssh or sudo the terminal is raw whatever the far end does, and only the prompt's words tell.
    const hiddenInput =
      !modeNow?.echo &&
      (modeNow?.canonical || (!terminal.output.transcript.writer.alternate && asksForSecret(cursor.before)));
    return { verdict, hiddenInput, busy: false };
  }

  /** The mode, where it is plain without asking `stty`. */
  knownMode(cursor: Cursor, pid: number | undefined): TtyMode | undefined {
    const { marks, prompts, transcript } = this.#terminal.output;
    if (marks.prompt?.ours && marks.prompt.line === cursor.line && this.shellDone) return RAW;
    if (pid === undefined) return undefined;
    if (transcript.writer.alternate && !asksForSecret(cursorRowOf(this.#terminal.output).text.trimEnd())) return RAW;
    const prompt = prompts.find(cursor.before);
    return prompt?.pid === pid && prompt.mode?.canonical === false ? RAW : undefined;
  }

  /**
   * The mode that a shell with no line editor had at this prompt before. Its last command may have changed that, so it
   * serves only where a change does no harm: such a prompt asks for no secret, and takes one short line in any mode.
   */
  usualMode(cursor: Cursor, pid: number | undefined): TtyMode | undefined {
    if (pid === undefined || !isShellPrompt(cursor.before) || asksForSecret(cursor.before)) return undefined;
    const prompt = this.#terminal.output.prompts.find(cursor.before);
    return prompt?.pid === pid && prompt.mode?.echo ? prompt.mode : undefined;
  }

  /** Threads are read one after another; only two equal looks show that all were asleep at once. */
  #steadyLook(): Look | undefined {
    const first = this.#terminal.look();
    if (!first?.composite || !isAlone(first)) return first;
    const second = this.#terminal.look();
    return second && second.fingerprint !== first.fingerprint ? { ...second, busy: true } : second;
  }

  #marked(cursor: Cursor): Evidence["marked"] {
    const { prompt } = this.#terminal.output.marks;
    if (!this.shellDone || prompt?.line !== cursor.line) return undefined;
    return prompt.ours ? "ours" : "theirs";
  }

  #evidence(look: Look | undefined, mode: TtyMode | undefined, cursor: Cursor): Evidence {
    const { output, calmMs } = this.#terminal;
    const input = this.#input;
    const pid = look?.listener?.pid;
    return {
      ...input,
      ...appearanceOf(output, cursor, input, mode),
      look,
      mode,
      calmMs,
      sinceInputMs: performance.now() - input.at,
      onlyDigitsMs: this.#clock.tickingMs(output.fed, () => rowsOf(output).join("\n"), cursor.line),
      marked: this.#marked(cursor),
      newWorkers: look?.working.some((worker) => !input.pids.has(worker) && worker !== pid) ?? false,
      ticks: pid !== undefined && pid === this.#tickingPid,
    };
  }
}
