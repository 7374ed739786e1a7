// Decides how a text has to be sent so that the program at the other end gets it as it was meant.

import { CANONICAL_LINE_BYTES, type TtyMode } from "../os/pty/tty-mode.ts";
import { nameOf } from "../os/shell/shell.ts";
import { CallError } from "../protocol/errors.ts";
import type { Modes } from "../terminal/screen/emulator.ts";
import { kindOfProgram, kindOfPrompt } from "./programs.ts";

/** Who is being typed to. */
export interface Target {
  mode: TtyMode | undefined;
  modes: Pick<Modes, "alternate" | "paste">;
  /** The cursor's row or line, up to the cursor. */
  prompt: string;
  /** The reader's command line, as far as it is known. */
  argv: string[];
  atMarkedPrompt: boolean;
  /** Whether it has readline or libedit loaded, where that can be seen. */
  usesReadline(): boolean;
  /** The kernel shows it blocked in a plain read. */
  reading: boolean;
  /** Bytes of an unfinished line that were typed earlier. */
  lineBytes: number;
}

export interface Plan {
  /** Written one by one, each after the last was read. */
  chunks: string[];
  /** How many Enters in it end a command. */
  submits: number;
  pasted: boolean;
}

/** Without a pause there, a program reads Escape and the next key as one Alt key. */
const AFTER_LONE_ESCAPE = /(?<=\x1b)(?!\[[\d;<]*[A-Za-z~]|O[A-DFHP-S])/;
const END_OF_FILE = "\x04";
const QUOTE_NEXT = "\x16";

/** Chat-style programs take an Enter that comes hard on the heels of text for part of a paste. */
export function holdsEnter(target: Target): boolean {
  return !target.mode?.canonical && !isLineEditor(target);
}

/** `text` has `\r` for each Enter. Throws, before anything is sent, if the kernel would cut a line. */
export function planText(text: string, target: Target): Plan {
  const submits = text.split("\r").length - 1;
  if (target.mode?.canonical) {
    const whole = withinLineLimit(text, target);
    // Line by line, each echo follows its own prompt.
    return { chunks: target.reading && target.prompt ? whole.split(/(?<=\r)/) : [whole], submits, pasted: false };
  }

  const enter = text.endsWith("\r") ? "\r" : "";
  const body = enter ? text.slice(0, -1) : text;
  const multiline = isMultiline(text);
  const pasted = multiline && /[^\r]\r+[^\r]/.test(body) && takesPaste(body, target);
  if (pasted && kindOfPrompt(target.prompt) === "python" && /[^\t\r ] *\t/.test(body)) {
    throw new CallError("Python's prompt takes a tab inside a line for completion, even in a paste; write it as \\t");
  }
  if (multiline && !pasted && isLineEditor(target) && !target.modes.alternate) {
    return { chunks: [typedAhead(text, target)], submits, pasted };
  }
  const chunks = pasted
    ? [`\x1b[200~${body}\x1b[201~`]
    : target.modes.alternate
      ? body.split(AFTER_LONE_ESCAPE)
      : [body];
  if (holdsEnter(target) || chunks.at(-1)?.endsWith("\x1b")) chunks.push(enter);
  else chunks.push(chunks.pop() + enter);
  return { chunks: chunks.filter(Boolean), submits: pasted ? enter.length : submits, pasted };
}

/**
 * The lines of `text`, each to be typed at its own prompt, for a program that takes one command a line.
 * Given a paste, gdb would run the first line with the others as its arguments.
 */
export function asCommands(text: string, target: Target): string[] | undefined {
  if (target.mode?.canonical || target.modes.alternate || !isMultiline(text) || isShell(target)) return undefined;
  const kind = kindOfProgram(target.argv[0]);
  const known = kind === "commands" || kindOfPrompt(target.prompt) === "commands";
  if (!known && (kind === "interpreter" || !target.usesReadline())) return undefined;
  return text.replaceAll("\t", `${QUOTE_NEXT}\t`).split(/(?<=\r)/);
}

/** Several lines of plain text, with no key in it but Enter and Tab. */
function isMultiline(text: string): boolean {
  return /[^\r]\r[\s\S]/.test(text) && !/[\x00-\x08\x0a-\x0c\x0e-\x1f\x7f]/.test(text);
}

/** Several lines for a line editor, which will run the first while the rest wait in the kernel. */
function typedAhead(text: string, { prompt, modes, argv }: Target): string {
  // Meanwhile the terminal is in canonical mode.
  if (text.split("\r").some((line, n) => n > 0 && Buffer.byteLength(line) > CANONICAL_LINE_BYTES)) {
    throw tooLong("send that line in a call of its own");
  }
  const python = kindOfPrompt(prompt) === "python";
  const quoted = python ? text.replaceAll("\t", `${QUOTE_NEXT}\t`) : text;
  // A CR that was queued in raw mode stays a CR, and ends no line for a command that reads one. Readline takes LF too.
  // zsh has the kernel swap the two, and editors without bracketed paste, but for Python's, are not known to take LF.
  const zsh = nameOf(argv[0] ?? "") === "zsh" || prompt.endsWith("% ");
  return (python ? !modes.paste : modes.paste && !zsh) ? quoted.replaceAll("\r", "\n") : quoted;
}

function takesPaste(body: string, target: Target): boolean {
  if (!target.modes.paste) return false;
  // Elsewhere on the alternate screen, text may be commands to a modal editor.
  if (target.modes.alternate)
    return kindOfProgram(target.argv[0]) === "modeless editor" || kindOfPrompt(target.prompt) === "chat";
  // Typed, a shell's later lines can be the input of its first; so it gets a paste only where typing would do harm.
  return !isShell(target) || body.includes("\t") || Buffer.byteLength(body) >= CANONICAL_LINE_BYTES;
}

function isShell({ atMarkedPrompt, argv, prompt, modes }: Target): boolean {
  const interactive = kindOfProgram(argv[0]) === "shell" && argv.slice(1).every((word) => /^-(?!c)/.test(word));
  return atMarkedPrompt || interactive || (!modes.alternate && kindOfPrompt(prompt) === "shell");
}

function isLineEditor(target: Target): boolean {
  const [file, ...args] = target.argv;
  const program = kindOfProgram(file);
  const prompt = kindOfPrompt(target.prompt);
  const named =
    program === "interpreter" ? args.every((word) => /^-[iqu]+$/.test(word)) : program && program !== "shell";
  return isShell(target) || Boolean(named) || (prompt !== undefined && prompt !== "chat" && prompt !== "shell");
}

/** In the middle of a line, the end-of-file key only hands over what there is so far, and makes room for more. */
function withinLineLimit(text: string, { reading, lineBytes }: Target): string {
  const lines = text.split("\r");
  const room = (n: number) => CANONICAL_LINE_BYTES - (n === 0 ? lineBytes : 0);
  const overlong = lines.map((line, n) => Buffer.byteLength(line) > room(n));
  if (!overlong.includes(true)) return text;
  if (!reading) throw tooLong("write it to a file, or wait until the program is ready");
  // A character has at most four bytes.
  const piece = new RegExp(`[\\s\\S]{1,${Math.floor(CANONICAL_LINE_BYTES / 4)}}`, "gu");
  const inPieces = (line: string, n: number) =>
    (n === 0 && lineBytes > 0 ? END_OF_FILE : "") + line.match(piece)?.join(END_OF_FILE);
  return lines.map((line, n) => (overlong[n] && line ? inPieces(line, n) : line)).join("\r");
}

function tooLong(advice: string): CallError {
  return new CallError(
    `the terminal would cut a line at its limit of ${CANONICAL_LINE_BYTES.toLocaleString("en-US")} bytes; ${advice}`,
  );
}
