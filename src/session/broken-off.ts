// A model's lines that belong to something which has ended early: a block that was rejected, or a REPL or debugger that has gone.

import { namesNoProgram, neverAsks } from "../input/command-line.ts";
import { leaves } from "../input/hand-over.ts";
import { kindOfPrompt } from "../input/programs.ts";
import { isWholeLine, plainly, type Stroke } from "../input/strokes.ts";
import { isShell, type Target } from "../input/target.ts";
import { quote } from "../protocol/errors.ts";
import { printedSince } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { rejectsSyntax } from "../wait/wording.ts";
import type { Sent } from "./next-line.ts";

const BLANK_OR_COMMENT = /^\s*(#|\/\/|-- |$)/;
/** So many of those are looked past. */
const LINES_AHEAD = 20;
const DEFINES = /^(?:function ([\w-]+)|([\w-]+) ?\(\))/;

const isCode = (line: Stroke) => !BLANK_OR_COMMENT.test(plainly(line));
const indentOf = (line: Stroke) => plainly(line).search(/[^ \t]/);
const withoutCount = (prompt: string) => prompt.replace(/\d+/g, "");

/** The next line that does something. Once a blank one is typed, the sign of what has ended is gone. */
export function nextCode(strokes: Stroke[], from: number): string | undefined {
  const line = strokes.slice(from, from + LINES_AHEAD).find(isCode);
  return isWholeLine(line) ? line : undefined;
}

/** The line that those typed since were indented under, and the prompt at which it was typed. */
export class OpenBlock {
  #first: { indent: number; prompt: string } | undefined;

  typed(line: Stroke | undefined, { prompt }: Target): void {
    if (line === undefined || !isCode(line)) return;
    const indent = indentOf(line);
    if (!this.#first || indent <= this.#first.indent) this.#first = { indent, prompt: withoutCount(prompt) };
  }

  /** That prompt is back after a complaint, so `next` would run by itself. */
  brokenBefore(next: string, state: WaitState, last: Sent, target: Target): string | undefined {
    const first = this.#first;
    const prompt = withoutCount(target.prompt);
    if (!first || indentOf(next) <= first.indent) return undefined;
    if (prompt === "" || prompt !== first.prompt || target.continues || target.drawn) return undefined;
    const isRejected =
      (last.target.continues && commandSince(state, last)?.status) ||
      printedSince(state.output, state.input).some(rejectsSyntax);
    return isRejected ? "its block has broken off" : undefined;
  }
}

/** A shell would run `p x > y`, which was for a REPL that has ended or a command that has failed, as far as to empty a file. */
export function notForShell(
  next: string,
  state: WaitState,
  last: Sent,
  target: Target,
  isInstalled: (name: string) => boolean,
): string | undefined {
  if (target.marked !== "ours" || target.continues || last.awaitsShell) return undefined;
  const { status, text = "" } = commandSince(state, last) ?? {};
  const hasGone = (kindOfPrompt(last.target.prompt) ?? "shell") !== "shell" && !leaves(last.step.text);
  // Any other line is only not found, and may be for an alias, or for a program in a folder that was added to the PATH.
  const hasFailed = status && !neverAsks(text) && next.includes(">");
  const wasShell = isShell(last.target);
  const isKnown = (name: string) =>
    isInstalled(name) || state.shell.commands.some((command) => DEFINES.exec(command.text)?.slice(1).includes(name));
  if (!(wasShell ? hasFailed : hasGone) || !namesNoProgram(next, isKnown)) return undefined;
  return wasShell ? `${quote(text, 30)} did not take it` : "its reader has ended";
}

const commandSince = ({ shell }: WaitState, last: Sent) =>
  shell.serial > last.serial ? shell.commands.at(-1) : undefined;
