// Finds out who is about to be typed to.

import type { Look } from "../os/probe/linux.ts";
import { argvOf, readProc } from "../os/process/procfs.ts";
import type { Terminal } from "../session/terminal.ts";
import { cursorRowOf } from "../wait/appearance.ts";
import type { Readiness } from "../wait/readiness.ts";
import type { Target } from "./input-plan.ts";

export interface SeenTarget extends Target {
  look: Look | undefined;
}

/** Enough to recognise any prompt by. */
const PROMPT_CHARS = 300;
const SHORT_LINE = /^[^\x00-\x1f\x7f]{0,250}\r$/;

/**
 * `command` is what the session was started with, for where the kernel does not say who is reading.
 * `text` is all that is about to be typed, if that is known.
 */
export async function targetOf(
  terminal: Terminal,
  readiness: Readiness,
  command: string,
  lineBytes: number,
  text = "",
): Promise<SeenTarget> {
  const { transcript, emulator, marks } = terminal.output;
  await terminal.catchUp();
  let look = terminal.look();
  const at = transcript.tail().cursor;
  const pid = look?.listener?.pid;
  let mode = readiness.knownMode(at, pid);
  if (!mode && lineBytes === 0 && SHORT_LINE.test(text)) mode = readiness.usualMode(at, pid);
  if (!mode) {
    mode = await terminal.mode();
    await terminal.catchUp();
    look = terminal.look();
  }
  const { modes } = emulator;
  const { cursor } = transcript.tail();
  const row = modes.alternate ? cursorRowOf(terminal.output) : undefined;
  return {
    look,
    mode,
    modes,
    prompt: (row?.text.slice(0, row.x) ?? cursor.before).slice(0, PROMPT_CHARS),
    argv: look?.listener ? argvOf(look.listener.pid) : guessArgv(terminal.pty.foregroundName(), command),
    atMarkedPrompt: marks.prompt?.line === cursor.line,
    usesReadline: () => /\/lib(readline|edit)\./.test(readProc(`${look?.listener?.pid}/maps`) ?? ""),
    reading: look?.listener?.on === "read",
    lineBytes,
  };
}

function guessArgv(name: string | undefined, command: string): string[] {
  const words = command.trim().split(/\s+/);
  if (!name || name.split("/").at(-1) === words[0]?.split("/").at(-1)) return words;
  // The name alone does not say whether an interpreter is running a script.
  return [name, "?"];
}
