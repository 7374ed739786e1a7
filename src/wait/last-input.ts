// What was typed last, and the state of things just before: the question that a wait looks for the answer to.

import { PROGRAMS } from "../input/programs.ts";
import { pidsOf } from "../os/probe/probe.ts";
import type { Cursor } from "../terminal/log/transcript.ts";
import type { Output } from "../terminal/output.ts";
import type { EventOf } from "./events.ts";
import { isDrawn } from "./picture.ts";
import type { Prompts } from "./prompts.ts";
import type { ShellState } from "./shell-state.ts";
import { isShellPrompt, looksLikePrompt, squeeze } from "./wording.ts";

export interface LastInput {
  at: number;
  /** The log line that it was typed on, and how many Enters in it end a command. */
  line: number;
  enters: number;
  /** It asked for work (Enter, C-c, or the start itself), as opposed to editing or moving about. */
  entered: boolean;
  /** It ended in a lone Escape, which programs hold back to see whether more follows. */
  escaped: boolean;
  /** Nothing has been typed yet. */
  untouched: boolean;
  /** It was typed at a prompt, so a prompt should follow. */
  expectsPrompt: boolean;
  /** That prompt was a shell's; or one that has come back after each line, and so should again. */
  atShell: boolean;
  atRepl: boolean;
  /** It was a REPL's by its looks: it ended in `> `, or has come back and is no question such as a menu's `Choice: `. */
  atSign: boolean;
  /** That prompt was marked. */
  marked: boolean;
  /** Echo was off at that prompt already. */
  hidden: boolean;
  /** It went to a shell's command that reads with no prompt. */
  inCommand: boolean;
  /** Given to a shell, it may have left a quote, a here-document or a block open. */
  leftOpen: boolean;
  /** It was a control key alone, on an empty line. */
  bare: boolean;
  /** The last line of it, without spaces. */
  text: string;
  pasteStarts: number;
  climbs: number;
  wasDrawn: boolean;
  /** The job's processes, who of them was listening, and to what else. */
  pids: number[];
  listener?: { pid: number; relays: string[] };
}

/** Starting a program asks it for work, as Enter does. */
export const UNTOUCHED: LastInput = {
  at: 0,
  line: 0,
  enters: 0,
  entered: true,
  escaped: false,
  untouched: true,
  expectsPrompt: false,
  atShell: false,
  atRepl: false,
  atSign: false,
  marked: false,
  hidden: false,
  inCommand: false,
  leftOpen: false,
  bare: false,
  text: "",
  pasteStarts: 0,
  climbs: 0,
  wasDrawn: false,
  pids: [],
};

/** C-c, C-d and C-z ask for something as Enter does. */
const ENTERS = /[\r\x03\x04\x1a]$/;
const OPENS = /['"`]|<<|(\b(do|then|in)|[\\{(|&])\s*$|^\s*(if|for|while|case) /;
const KEPT_CHARS = 200;

export function interrupts(text: string): boolean {
  return /[\x03\x1a]$/.test(text);
}

/** The line that `before` began has not been entered yet. */
export function isEditing(before: LastInput, cursor: Cursor): boolean {
  return !before.entered && cursor.line === before.line;
}

/** `answered`: the program has been seen to want input since `before`. */
export function nextInput(
  before: LastInput,
  answered: boolean,
  { at, text, submits, job }: EventOf<"input">,
  { output, prompts, shell }: { output: Output; prompts: Prompts; shell: ShellState },
  cursor: Cursor,
): LastInput {
  // Typed ahead of a program at work, text changes nothing about what is being waited for.
  const ahead = !answered && before.entered && !before.untouched && !output.emulator.modes.alternate;
  const prompt = prompts.find(cursor.before);
  // A continuation prompt is of whoever asked for the first line.
  const atShell =
    isShellPrompt(cursor.before) ||
    (before.atShell && cursor.before === "> " && before.listener?.pid === job?.listener?.pid);
  const marked = shell.prompt?.line === cursor.line;
  const atRepl = !atShell && Boolean(prompt?.entries);
  const atSign = !marked && !atShell && (cursor.before.endsWith("> ") || (atRepl && !/[:?]\s*$/.test(cursor.before)));
  const here = { marked, expectsPrompt: prompt !== undefined, atShell, atRepl, atSign };
  const asked = ahead || isEditing(before, cursor) ? before : here;
  return {
    at,
    line: cursor.line,
    enters: interrupts(text) ? 0 : submits,
    entered: ENTERS.test(text) || submits > 0 || (ahead && before.expectsPrompt),
    escaped: text.endsWith("\x1b"),
    untouched: false,
    expectsPrompt: asked.expectsPrompt,
    atShell: asked.atShell,
    atRepl: asked.atRepl,
    atSign: asked.atSign,
    marked: asked.marked,
    hidden: prompt?.mode?.canonical === true && !prompt.mode.echo,
    inCommand:
      cursor.before === ""
        ? before.atShell || before.inCommand
        : before.inCommand && !prompt && !looksLikePrompt(cursor.before),
    leftOpen: PROGRAMS.shellContinues.prompt.test(cursor.before)
      ? before.leftOpen
      : OPENS.test(text.slice(-KEPT_CHARS)),
    bare: cursor.before === "" && text.length === 1,
    text: squeeze(text.trimEnd().slice(-KEPT_CHARS).split("\r").at(-1) ?? ""),
    pasteStarts: output.pasteStarts,
    climbs: output.transcript.writer.climbs,
    wasDrawn: isDrawn(output, cursor),
    pids: pidsOf(job),
    listener: job?.listener,
  };
}

/** The cursor is on a line that the input was not typed on. */
export function isFresh({ entered, line, bare, enters }: LastInput, cursor: Cursor): boolean {
  return entered && (cursor.line > line || (cursor.line === line && bare && enters === 0));
}
