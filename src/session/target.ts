// Finds out who is about to be typed to.

import type { Target } from "../input/input-plan.ts";
import { LONGEST_PROMPT } from "../input/programs.ts";
import type { JobSample } from "../os/probe/probe.ts";
import type { Observation } from "../wait/observation.ts";
import { textBeforeCursor } from "../wait/picture.ts";
import type { Terminal } from "./terminal.ts";

export interface SeenTarget extends Target {
  job: JobSample | undefined;
}

const SHORT_LINE = /^[^\x00-\x1f\x7f]{0,250}\r$/;

/**
 * `now` was observed just before. `command` is what the session was started with, for where the kernel does not say who
 * is reading. `text` is all that is about to be typed, if that is known.
 */
export async function targetOf(
  terminal: Terminal,
  now: Observation,
  command: string,
  lineBytes: number,
  text = "",
): Promise<SeenTarget> {
  const { output, probe, pty, state } = terminal;
  let { job, mode } = now.sample;
  // A sample may have gone by the prompt's usual mode, which is sure enough for one short line only.
  if (!mode || now.sample.overtaken || (mode.canonical && !(lineBytes === 0 && SHORT_LINE.test(text)))) {
    mode = await terminal.mode(job?.listener?.pid);
    await terminal.catchUp();
    job = terminal.sampleJob();
  }
  const { cursor } = output.transcript.tail();
  const pid = job?.listener?.pid;
  return {
    job,
    mode,
    modes: output.emulator.modes,
    prompt: textBeforeCursor(output, cursor).slice(0, LONGEST_PROMPT),
    argv: probe && pid ? probe.argvOf(pid) : guessArgv(pty.foregroundName(), command),
    atMarkedPrompt: state.shell.prompt?.line === cursor.line,
    usesReadline: () => pid !== undefined && probe?.usesReadline(pid) === true,
    reading: job?.listener?.on === "read",
    lineBytes,
  };
}

function guessArgv(name: string | undefined, command: string): string[] {
  const words = command.trim().split(/\s+/);
  if (!name || name.split("/").at(-1) === words[0]?.split("/").at(-1)) return words;
  // The name alone does not say whether an interpreter is running a script.
  return [name, "?"];
}
