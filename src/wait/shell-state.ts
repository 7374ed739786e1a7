// What a shell's marks say: whether it is at its prompt, whether it has run all that it was given, and how each command ended.

import { extended } from "../protocol/objects.ts";
import { linesOf } from "../protocol/runs.ts";
import type { Cursor, Transcript } from "../terminal/log/transcript.ts";
import type { Mark } from "../terminal/reports.ts";
import type { ShellCommand } from "./events.ts";

export interface ShellPrompt {
  /** The log lines on which it starts and ends. */
  first: number;
  line: number;
  ours: boolean;
  /** It asks for the rest of a quote, a here-document or a block. */
  continues: boolean;
}

export type RunningCommand = Pick<ShellCommand, "text" | "typedOn" | "firstLine" | "startedAt">;

/** Far more than a reader leaves unread. */
const MOST_COMMANDS = 1000;
/** Enough to recognise a command by. */
const COMMAND = { lines: 10, chars: 1000 };

export class ShellState {
  /** Undefined while a command runs. */
  prompt: ShellPrompt | undefined;
  running: RunningCommand | undefined;
  /** The commands that have ended, oldest first. */
  readonly commands: ShellCommand[] = [];
  /** How many prompts there have been; redrawing one does not count. */
  #prompts = 0;
  /** What that count reaches when every line entered so far has had its prompt. */
  #due = 1;
  #first: number | undefined;
  #last = { line: 0, column: 0 };
  /** Where the command that is being typed begins. */
  #typedAt: { line: number; column: number } | undefined;
  /** A command was entered. One that does not parse gets no C mark, but its status is news. */
  #enteredAt: number | undefined;
  /** How many were entered ahead of their prompts, in a shell with no C marks. A command may have read them instead. */
  #ahead = 0;
  /** The status given since the last prompt. A theme may give one too, but ours is surer. */
  #ending: { status: number; ours: boolean; lastLine: number } | undefined;

  /** It is at its prompt, and has run every line that it was given. */
  get done(): boolean {
    return this.prompt !== undefined && this.#prompts >= this.#due;
  }

  /** It has prompted again since input on `line`, wherever a background job's output has moved the cursor since. */
  isBackAfter(line: number): boolean {
    return this.prompt !== undefined && this.prompt.line > line;
  }

  /** The serial of the last command that ended. */
  get serial(): number {
    return this.commands.at(-1)?.serial ?? 0;
  }

  /** `submits` lines are entered, of which one is a command if `hasText`. An interrupt throws away those that wait. */
  typed(at: number, submits: number, hasText: boolean, interrupts: boolean): void {
    this.#due = interrupts ? this.#prompts + 1 : Math.max(this.#due, this.#prompts) + submits;
    // After an empty line a shell repeats the last status.
    if (interrupts || (submits > 0 && !hasText)) this.#ahead = 0;
    if (submits === 0 || !hasText) return;
    if (this.prompt && (this.#enteredAt === undefined || this.prompt.continues)) this.#enteredAt = at;
    else if (!this.running) this.#ahead++;
  }

  /** A command is begun at `cursor`, to which a background job's output may have moved it from the prompt. */
  begins({ line, before }: Cursor): void {
    if (this.done && this.prompt && !this.prompt.continues && line > this.prompt.line)
      this.#typedAt = { line, column: before.length };
  }

  /** Somebody waits for input, so whatever lines have had no prompt of their own were read by a command. */
  caughtUp(): void {
    if (this.#due > this.#prompts && this.prompt && !this.prompt.continues) this.#enteredAt = undefined;
    this.#due = this.#prompts;
    this.#ahead = 0;
  }

  /** The command that was entered last. Not every shell marks where one starts. */
  lastText(transcript: Transcript): string {
    return this.running?.text ?? this.#text(transcript, this.#typedAt?.line ?? 0);
  }

  /** Returns the command that this mark completes. */
  see(mark: Mark, at: number, transcript: Transcript): ShellCommand | undefined {
    const { line, before } = transcript.tail().cursor;
    if (mark.kind === "B") return this.#drawn(mark, at, line, before.length, transcript);
    if (mark.kind === "A") this.#first ??= line;
    else {
      this.prompt = this.#first = undefined;
      const lastLine = before ? line : line - 1;
      if (mark.kind === "C") this.running ??= this.#begun(transcript, lastLine, line, at);
      else if (mark.ours || !this.#ending?.ours) this.#ending = { status: mark.status ?? 0, ours: mark.ours, lastLine };
    }
    return undefined;
  }

  #drawn({ ours, continues }: Mark, at: number, line: number, column: number, transcript: Transcript) {
    // With no line editor, lines that were typed ahead have had their echo, and their prompts follow each other on one line.
    const follows = continues && line === this.#last.line && column > this.#last.column;
    if (this.#ending || line > this.#last.line || follows) this.#prompts++;
    const command = this.#complete(at, transcript);
    if (command && this.#ahead > 0) {
      this.#ahead--;
      this.#enteredAt = at;
    }
    if (!continues) this.#typedAt = { line, column };
    if (this.prompt?.line === line && !follows) this.prompt.ours ||= ours;
    else this.prompt = { first: Math.min(this.#first ?? line, line), line, ours, continues };
    this.#last = { line, column };
    this.#first = this.#ending = this.running = undefined;
    return command;
  }

  #complete(endedAt: number, transcript: Transcript): ShellCommand | undefined {
    const startedAt = this.running?.startedAt ?? this.#enteredAt;
    if (!this.#ending || startedAt === undefined) return undefined;
    const typedLine = this.#typedAt?.line ?? 0;
    const begun = this.running ?? this.#begun(transcript, typedLine, typedLine + 1, startedAt);
    this.#enteredAt = undefined;
    // After a comment a shell gives the status of the command before it.
    if (!this.running && begun.text.startsWith("#")) return undefined;
    const { status, lastLine } = this.#ending;
    const command = extended(begun, { serial: this.serial + 1, status, lastLine, endedAt });
    if (this.commands.push(command) > MOST_COMMANDS) this.commands.shift();
    return command;
  }

  #begun(transcript: Transcript, typedTo: number, firstLine: number, startedAt: number): RunningCommand {
    return { text: this.#text(transcript, typedTo), typedOn: this.#typedAt?.line ?? 0, firstLine, startedAt };
  }

  /** The command as the log shows it, which never has hidden input, whoever typed it. */
  #text(transcript: Transcript, lastLine: number): string {
    if (!this.#typedAt) return "";
    const { line, column } = this.#typedAt;
    const lines = [...linesOf(transcript.runs(line, Math.min(lastLine, line + COMMAND.lines - 1)))];
    const texts = lines.map((each) => (each.line === line ? each.text.slice(column) : each.text));
    return texts.join("\n").trim().slice(0, COMMAND.chars);
  }
}
