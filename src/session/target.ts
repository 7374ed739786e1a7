// Finds out who is about to be typed to.

import { whatOpens } from "../input/command-line.ts";
import { kindOfProgram, LONGEST_PROMPT, PROGRAMS } from "../input/programs.ts";
import { plainly, type Stroke } from "../input/strokes.ts";
import type { Past, Target } from "../input/target.ts";
import { offersYesOrNo } from "../input/unforeseen.ts";
import type { JobSample } from "../os/probe/probe.ts";
import { SYSTEM } from "../os/system.ts";
import type { ReaderFacts } from "../wait/events.ts";
import type { Observation } from "../wait/observation.ts";
import { isDrawn, printedSince, textBeforeCursor } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { endsInMenu, isRequest } from "../wait/wording.ts";
import type { Terminal } from "./terminal.ts";

export interface SeenTarget extends Target {
  job: JobSample | undefined;
}

/** nano has two rows of help below its question. */
const QUESTION_ROWS = 3;
const REMARK = /^\s*\([^()]* [^()]*\)$/;
const ASKS_FOR_TEXT = /\b(paste|lines|EOF|ctrl.d)\b/i;
const ENDS_IN_QUESTION = /[:?]$|\? [[(].*[\])]$/;
const SHORT_LINE = /^[^\x00-\x1f\x7f]{0,250}\r$/;

/**
 * Asks the system what `now`, which was observed just before, leaves open for typing `next`.
 * `command` is what the session was started with, for where the kernel does not say who is reading.
 */
export async function askTarget(
  terminal: Terminal,
  now: Observation,
  past: Past,
  command: string,
  next: Stroke[],
): Promise<SeenTarget> {
  const { probe, pty, state } = terminal;
  let { job, mode } = now.sample;
  const text = next.map(plainly).join("");
  const short = past.lineBytes === 0 && SHORT_LINE.test(text);
  // A sample may have gone by the prompt's usual mode, which is sure enough for one short line only.
  if (!mode || now.sample.overtaken || (mode.canonical && !short)) {
    mode = await terminal.mode(job?.listener?.pid);
    await terminal.catchUp();
    job = terminal.sampleJob();
  }
  const pid = job?.listener?.pid;
  const argv = probe && pid ? probe.argvOf(pid) : guessArgv(pty.foregroundName(), command);
  const readline = /\t|\r./s.test(text) && pid !== undefined && probe?.usesReadline(pid) === true;
  return targetOf(state, { mode, argv, readline }, job, past);
}

/** All of it is in a trace, or follows from one. */
export function targetOf(
  state: WaitState,
  facts: ReaderFacts,
  job: JobSample | undefined,
  past: Past,
  platform = SYSTEM.platform,
): SeenTarget {
  const { output, shell } = state;
  const { cursor } = output.transcript.tail();
  const listener = job?.listener;
  const kind = kindOfProgram(facts.argv[0]);
  const prompt = textBeforeCursor(output, cursor).slice(0, LONGEST_PROMPT);
  const drawn = isDrawn(output, cursor);
  const mark = shell.prompt?.line === cursor.line ? shell.prompt : undefined;
  const passesOn = job?.innerListener || (listener?.on === "poll" && listener.relays.length > 0 && !kind);
  const relayed = !facts.mode?.canonical && !mark?.ours && (kind === "relay" || passesOn === true);
  const inShell = kind === "shell" || kind === "multiplexer" || relayed;
  const sameShell =
    past.atShell &&
    !past.marked &&
    inShell &&
    (!drawn || kind === "multiplexer") &&
    whatOpens(past.command ?? "") !== "session";
  const reading =
    listener?.on === "read" || (listener !== undefined && facts.mode?.canonical === true && prompt === "");
  const mayAskAbove = prompt === "" && !drawn && !mark && past.command && whatOpens(past.command) !== "text";
  return {
    mode: facts.mode,
    argv: facts.argv,
    readline: facts.readline,
    platform,
    job,
    modes: output.emulator.modes,
    drawn,
    prompt,
    atBottom: output.emulator.rows - output.transcript.writer.grid.y <= QUESTION_ROWS,
    marked: mark && (mark.ours ? "ours" : "theirs"),
    continues: mark?.continues || (!mark?.ours && sameShell && PROGRAMS.shellContinues.prompt.test(prompt)),
    relayed,
    reading,
    askedAbove: mayAskAbove ? questionAbove(state, past, reading) : undefined,
    // The shell's marks also know of commands that a person gave, or that came from its history.
    past: shell.running && past.command === undefined ? { ...past, prompted: true, command: shell.running.text } : past,
  };
}

/**
 * As in `echo "Sure? [y/N]"; read a`. Only such choices tell a question from a heading where nobody is seen `reading`, and
 * from a filter's output where the program has had a line.
 */
function questionAbove({ output, input }: WaitState, { atShell }: Past, reading: boolean): string | undefined {
  const printed = printedSince(output, input);
  const last = printed.findLast((row) => !REMARK.test(row))?.slice(-LONGEST_PROMPT) ?? "";
  if (offersYesOrNo(last)) return atShell || !offersYesOrNo(input.text) ? `${last} ` : undefined;
  if (!reading || !atShell || ASKS_FOR_TEXT.test(last)) return undefined;
  return ENDS_IN_QUESTION.test(last) ? `${last} ` : isRequest(last) || endsInMenu(printed) ? `${last}: ` : undefined;
}

function guessArgv(name: string | undefined, command: string): string[] {
  const words = command.trim().split(/\s+/);
  if (!name || name.split("/").at(-1) === words[0]?.split("/").at(-1)) return words;
  // The name alone does not say whether an interpreter is running a script.
  return [name, "?"];
}
