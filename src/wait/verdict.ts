// One sample to a verdict, and to the notes that go with it. It reads the state, and never changes it.

import { kindOfProgram, PROGRAMS } from "../input/programs.ts";
import { waitsOnlyForInput } from "../os/probe/probe.ts";
import { nameOf } from "../os/shell/shell.ts";
import type { Ruling, Sample } from "./events.ts";
import { evidenceOf } from "./evidence.ts";
import { isUnread } from "./pending-input.ts";
import { isDrawn } from "./picture.ts";
import { judge } from "./rules.ts";
import type { WaitState } from "./state.ts";
import { CALM } from "./timings.ts";
import { asksForSecret, isShellPrompt, looksLikePrompt } from "./wording.ts";

/** What else is true of a program that waits. */
export interface Circumstances {
  hiddenInput?: boolean;
  /** The shell wants the rest of a quote, a here-document or a block. */
  unfinished?: boolean;
  /** A shell's command is reading with no prompt, so that nothing on the screen says that the shell is not. */
  inCommand?: boolean;
  /** A shell has run a command, and has no marks to say how that ended. */
  noStatus?: boolean;
}

export function verdictOf(state: WaitState, sample: Sample, at: number): Ruling {
  if (isUnread(state.pending, sample)) return { verdict: "working", rule: "input unread" };
  if (sample.overtaken) return { verdict: "working", rule: "sample overtaken" };
  return judge(evidenceOf(state, sample, at));
}

/** The job can be woken by nothing but input, so its verdict is the same in any mode of the terminal. */
export function isProof({ job }: Sample): boolean {
  return job?.fileWatchers.length === 0 && waitsOnlyForInput(job) && job.listener?.timeoutMs === undefined;
}

/** Whether the verdict would be a guess, which the terminal's mode is part of. */
export function guessNeedsMode(state: WaitState, sample: Sample, at: number): boolean {
  const { job, overtaken, unsentBytes } = sample;
  if (overtaken || unsentBytes > 0 || at - state.activeAt < CALM.earliestGuess) return false;
  const atMarked = state.shell.done && state.shell.prompt?.line === state.output.transcript.tail().cursor.line;
  return !atMarked && (!job || (!job.listener && job.indirect && !job.busy));
}

export function circumstancesOf({ output, shell, input }: WaitState, { mode, job, foreground }: Sample): Circumstances {
  const { cursor } = output.transcript.tail();
  const { alternate } = output.emulator.modes;
  const atMarked = shell.prompt?.line === cursor.line;
  const inShell = kindOfProgram(foreground) === "shell";
  const afterShellLine = input.atShell && input.entered && !atMarked && !alternate;
  const continues = afterShellLine && PROGRAMS.shellContinues.prompt.test(cursor.before);
  // Behind a relay the name of the reader is unknown, and a REPL's prompt may look the same.
  const unfinished = atMarked ? shell.prompt?.continues : continues && (inShell || input.leftOpen);
  // A background job's output can move the cursor off the prompt of a shell that is back.
  const isBack = shell.prompt ? shell.isBackAfter(input.line) : inShell && !shell.running && mode?.canonical === false;
  const commandRuns = !isBack && (shell.running !== undefined || input.inCommand || afterShellLine);
  // After `exec 2>file` a shell's line editor goes on, but its prompts and their marks go to that file.
  const sameShell = inShell && job?.listener !== undefined && job.listener.pid === input.listener?.pid;
  const editsUnseen =
    sameShell &&
    commandRuns &&
    mode?.canonical === false &&
    cursor.before === "" &&
    !PROGRAMS.readingBuiltin.command.test(shell.lastText(output.transcript));
  const noPrompt = cursor.before === "" || (input.inCommand && !looksLikePrompt(cursor.before));
  return {
    // Behind ssh or sudo the terminal is raw whatever the far end does, and only the prompt's words tell.
    hiddenInput: !mode?.echo && (mode?.canonical || (!alternate && asksForSecret(cursor.before))),
    unfinished,
    inCommand: commandRuns && !editsUnseen && !unfinished && !atMarked && noPrompt && !isDrawn(output, cursor),
    noStatus: editsUnseen || (afterShellLine && !input.marked && input.enters > 0 && isShellPrompt(cursor.before)),
  };
}

/** The name for `in grep`. `program`: whoever is reading. If that is the shell itself, it is running a builtin. */
export function readerName({ shell, output }: WaitState, program: string | undefined): string {
  const name = nameOf(program ?? "");
  const builtin = PROGRAMS.readingBuiltin.command.exec(shell.lastText(output.transcript))?.[0];
  return (kindOfProgram(name) === "shell" && builtin) || name || "a command";
}
