// Who is being typed to: the facts, what earlier typing adds to them, and the kinds of reader that follow.

import type { TtyMode } from "../os/pty/tty-mode.ts";
import { nameOf } from "../os/shell/which.ts";
import { extended } from "../protocol/objects.ts";
import type { Modes } from "../terminal/screen/emulator.ts";
import { heredocEndOf, LONGEST_COMMAND, whatOpens } from "./command-line.ts";
import { type Kind, kindOfProgram, kindOfPrompt, PROGRAMS } from "./programs.ts";

export interface Target {
  platform: NodeJS.Platform;
  /** Of our terminal. Behind a relay it says nothing of the reader's. */
  mode: TtyMode | undefined;
  modes: Pick<Modes, "alternate" | "paste" | "extendedKeys" | "applicationCursor">;
  /** A program draws on the screen, as opposed to printing lines. */
  drawn: boolean;
  /** The cursor's row or line, up to the cursor. */
  prompt: string;
  /** In place of a prompt, a question has been printed as a whole line. It is given as a prompt would be. */
  askedAbove?: string;
  /** The cursor is in the last rows of the screen, where an editor asks its questions. */
  atBottom: boolean;
  /** That prompt is marked; `ours` if we set the marks up. */
  marked: "ours" | "theirs" | undefined;
  /** A shell asks for the rest of a quote, a here-document or a block. */
  continues: boolean;
  /** The command line of whoever reads our terminal, as far as it is known. */
  argv: string[];
  /** It has readline or libedit loaded. */
  readline: boolean;
  /** It passes keys on to another terminal. */
  relayed: boolean;
  /** The kernel shows it waiting for this input. */
  reading: boolean;
  past: Past;
}

/** What earlier typing tells. */
export interface Past {
  /** Some line has been entered at a prompt, so whoever showed that may come back. */
  prompted: boolean;
  /** The last line was entered in a shell. */
  atShell: boolean;
  /** An earlier one was, and those since have each been a watcher's key. */
  keysOnly?: boolean;
  /** That shell marks its prompts, the second one too. */
  marked?: boolean;
  /** Python's prompt has been typed at since, so any other prompt is that of a statement which asks for a line. */
  inPython?: boolean;
  /** What has been typed since Python's prompt for a statement, unless that is very long. */
  statement?: string;
  /** The command that a shell was last given; empty once it has been told to end. */
  command?: string;
  /** The word that ends the here-document which is being typed. */
  heredoc?: string;
  /** The start, and the size, of a line that has not been entered yet. */
  line: string;
  lineBytes: number;
}

/** A prompt that asks for one answer, which it may offer: `Name: `, `Port [80] `, `? Folder › src`. A REPL's ends in a sign. */
export const QUESTION = /^\s*\? |^(?!.*[>*$#%❯›»]\s*$).*[:?\])]( |$)/;

const LINE_EDITORS: (Kind | undefined)[] = ["commands", "repl", "editor", "modeless editor", "dialog"];

const LONGEST_STATEMENT = 50_000;

const TAKES_VALUE = /^--(init-command|init-file|rcfile)$/;

export const NO_PAST: Past = { prompted: false, atShell: false, line: "", lineBytes: 0 };

/** `target`: who got `text`, unless that is unknown. */
export function pastAfter(past: Past, text: string, target?: Target): Past {
  const end = Math.max(...[..."\r\n\x03\x04\x15\x1a"].map((key) => text.lastIndexOf(key)));
  const tail = text.slice(end + 1);
  const line = ((end < 0 ? past.line : "") + tail).slice(0, LONGEST_COMMAND + 1);
  const next = extended(past, { line, lineBytes: Buffer.byteLength(tail) + (end < 0 ? past.lineBytes : 0) });
  next.statement = statementAfter(past, text, target?.prompt ?? "");
  if (end < 0 || text[end] === "\x15") return next;
  const ended = { atShell: false, keysOnly: false, command: past.command && "", heredoc: undefined };
  if (!target || text[end] !== "\r") return { ...next, ...ended };
  next.prompted ||= target.prompt !== "";
  next.inPython = !isShell(target) && (past.inPython || kindOfPrompt(target.prompt) === "python");
  next.keysOnly =
    !isShell(target) && (past.atShell || past.keysOnly) && PROGRAMS.watcherKey.typed.test(past.line + text);
  if (!isShell(target)) return extended(next, { atShell: false, heredoc: undefined });
  const entered = (past.line + text.slice(0, end)).split("\r").at(-1) ?? "";
  const inHeredoc = target.continues && past.heredoc !== undefined;
  const heredoc = inHeredoc ? (entered.trim() === past.heredoc ? undefined : past.heredoc) : heredocEndOf(entered);
  return extended(next, {
    prompted: true,
    atShell: true,
    marked: target.marked === "ours",
    command: target.continues ? "" : entered,
    heredoc,
  });
}

function statementAfter({ statement, line }: Past, text: string, prompt: string): string | undefined {
  const before = PROGRAMS.pythonStatement.prompt.test(prompt) && line === "" ? "" : statement;
  if (before === undefined || before.length + text.length > LONGEST_STATEMENT) return undefined;
  const kind = kindOfPrompt(prompt);
  return before === "" || kind === "python" || kind === "repl" ? before + text.replaceAll("\x15", "") : undefined;
}

export function isShell(target: Target): boolean {
  const { marked, continues, argv, prompt, modes, relayed, drawn } = target;
  if (marked || continues) return true;
  const kind = kindOfPrompt(prompt);
  if (modes.alternate) return kind === "shell" && kindOfProgram(argv[0]) === "multiplexer";
  // Themes give a far shell any prompt at all; a chat's box is drawn.
  const themed = relayed && modes.paste && !drawn && (!kind || (kind === "chat" && prompt !== "> "));
  // With no prompt, a shell is starting, or running a builtin such as `read`.
  return kind === "shell" || themed || (isInteractiveShell(argv) && (prompt !== "" || modes.paste));
}

export function isInteractiveShell([file, ...args]: string[]): boolean {
  const isOption = (word: string, n: number) => /^-(?!c)/.test(word) || TAKES_VALUE.test(args[n - 1] ?? "");
  return kindOfProgram(file) === "shell" && args.every(isOption);
}

/** It takes one command a line. Given a paste, gdb would run the first line with the others as its arguments. */
export function takesCommands({ argv, prompt, readline }: Target): boolean {
  const kind = kindOfProgram(argv[0]);
  return kind === "commands" || kindOfPrompt(prompt) === "commands" || (readline && kind !== "interpreter");
}

/** It wants one answer. Several lines in a paste would be joined, or all but the first dropped. */
export function asksQuestion({ prompt, modes, atBottom, past }: Target): boolean {
  const asked =
    modes.alternate || !prompt.endsWith(past.line) ? prompt : prompt.slice(0, prompt.length - past.line.length);
  return (atBottom || !modes.alternate) && !kindOfPrompt(prompt) && QUESTION.test(asked);
}

/** It takes Enter for Enter, however soon that comes. */
export function isLineEditor(target: Target): boolean {
  const [file, ...args] = target.argv;
  const program = kindOfProgram(file);
  const prompt = kindOfPrompt(target.prompt);
  const named =
    program === "interpreter" ? args.every((word) => /^(-[iquA]+|repl)$/.test(word)) : LINE_EDITORS.includes(program);
  return isShell(target) || named || (prompt !== undefined && prompt !== "chat" && prompt !== "shell");
}

/** A shell with no line editor never puts right the mode that a crashed program left, and LF ends its line in any. */
export function enterOf(target: Target): "\r" | "\n" {
  const { mode, modes, relayed, platform, argv } = target;
  const plainShell = PROGRAMS.plainShell.name.test(programOf(target)) && (isInteractiveShell(argv) || isShell(target));
  return mode?.keepsReturn || (plainShell && !modes.paste && !relayed && !modes.alternate && platform !== "win32")
    ? "\n"
    : "\r";
}

/** Nothing on the screen asks for input. */
export function isPromptless({ prompt, drawn, marked, modes }: Target): boolean {
  return prompt === "" && !drawn && !marked && !modes.paste;
}

/** A shell's command, such as `cat > file`, that takes all lines up to C-d. */
export function takesAllText(target: Target): boolean {
  const { past, prompt } = target;
  const onlyOwnText = past.line !== "" && prompt.startsWith(past.line.slice(0, 1)) ? "" : prompt;
  return isPromptless({ ...target, prompt: onlyOwnText }) && whatOpens(past.command ?? "") === "text";
}

/** Nobody else has shown a prompt in this session, or is known to be about to. */
export function isOnlyReader(target: Target): boolean {
  const { past, relayed, argv } = target;
  return isPromptless(target) && !past.prompted && !relayed && !isInteractiveShell(argv) && !isLineEditor(target);
}

export function queuesLines({ marked, prompt, continues, modes, relayed }: Target): boolean {
  return marked === "theirs" && PROGRAMS.queuesLines.prompt.test(prompt) && !continues && !modes.paste && !relayed;
}

export function programOf({ argv }: Target): string {
  return nameOf(argv[0] ?? "");
}
