// A model's lines that belong to something which has ended early: a block that was rejected, or a REPL or debugger that has gone.

import { namesNoProgram, neverAsks } from "../input/command-line.ts";
import { kindOfPrompt } from "../input/programs.ts";
import { isWholeLine, plainly, type Stroke } from "../input/strokes.ts";
import { isShell, type Target } from "../input/target.ts";
import { quote } from "../protocol/errors.ts";
import { printedSince } from "../wait/picture.ts";
import type { WaitState } from "../wait/state.ts";
import { rejectsSyntax } from "../wait/wording.ts";
import type { Sent } from "./next-line.ts";

/** Any other line is only not found, and may be for an alias, or for a program in a folder that was added to the PATH. */
const DOES_MORE = /[>;|&`]|\$\(/;

const indentOf = (line: Stroke | undefined) => plainly(line ?? "").search(/[^ \t]/);
const withoutCount = (prompt: string) => prompt.replace(/\d+/g, "");

/** The lines of one call that later ones may be indented under, each with the prompt at which it was typed. */
export class OpenBlocks {
  #openers: { indent: number; prompt: string }[] = [];

  typed(line: Stroke | undefined, { prompt }: Target): void {
    if (plainly(line ?? "").trim() === "") return;
    const indent = indentOf(line);
    this.#openers = [
      ...this.#openers.filter((opener) => opener.indent < indent),
      { indent, prompt: withoutCount(prompt) },
    ];
  }

  /** Within a block nothing runs, so output and the first line's prompt show that it was rejected. `next` would run by itself. */
  brokenBefore(next: Stroke | undefined, state: WaitState, last: Sent, target: Target): string | undefined {
    const [first] = this.#openers;
    const prompt = withoutCount(target.prompt);
    const isInside = first && isWholeLine(next) && next.trim() !== "" && indentOf(next) > first.indent;
    if (!isInside || prompt === "" || prompt !== first.prompt || target.continues || target.drawn) return undefined;
    const printed = printedSince(state.output, state.input);
    const wasOpen = withoutCount(last.target.prompt) !== prompt;
    return (wasOpen ? printed.length > 0 : printed.some(rejectsSyntax)) ? "its block has broken off" : undefined;
  }
}

/** A shell would run `p x > 1`, which was for a REPL that has ended or a command that has failed, as far as to empty a file. */
export function notForShell(
  next: Stroke | undefined,
  { shell }: WaitState,
  last: Sent,
  target: Target,
  isInstalled: (name: string) => boolean,
): string | undefined {
  if (target.marked !== "ours" || target.continues || !isWholeLine(next)) return undefined;
  const { status, text = "" } = (shell.serial > last.serial && shell.commands.at(-1)) || {};
  const wasRepl = !isShell(last.target) && (kindOfPrompt(last.target.prompt) ?? "shell") !== "shell";
  const hasFailed = isShell(last.target) && status && !neverAsks(text) && DOES_MORE.test(next);
  if (!(wasRepl || hasFailed) || !namesNoProgram(next, isInstalled)) return undefined;
  return wasRepl ? "its reader has ended" : `${quote(text, 30)} did not take it`;
}
