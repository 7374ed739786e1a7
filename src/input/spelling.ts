// Spells text so that its reader takes it as it was written: a tab as a tab, a long line whole. What cannot be is refused.

import { canonicalLineBytes } from "../os/pty/tty-mode.ts";
import { CallError } from "../protocol/errors.ts";
import { kindOfPrompt, PROGRAMS } from "./programs.ts";
import { KEY, PASTE } from "./strokes.ts";
import { isLineEditor, isShell, programOf, type Target, takesAllText, takesCommands } from "./target.ts";

const END_OF_FILE = "\x04";
/** Both the kernel and readline take the key after this as text. */
const QUOTE_NEXT = "\x16";
/** Of at most four bytes each, so that a piece fits into a line on any system. */
const PIECE = /[\s\S]{1,250}/gu;
/** The keys that the kernel acts on in canonical mode. */
const KERNEL_KEY = /[\x03\x04\x0f\x11-\x13\x15-\x17\x1a\x1c\x7f]/;

export function pasted(text: string, target: Target): string {
  if (kindOfPrompt(target.prompt) === "python" && !isShell(target)) {
    // It turns an indenting tab into spaces, which changes a string but not a block.
    if (/[^\t\r ] *\t/.test(text) || (/'''|"""/.test(text) && text.includes("\t")))
      throw new CallError("Python's prompt takes a tab inside a line for completion, even in a paste; write it as \\t");
  }
  const safe = escapesTilde(target) ? text.replaceAll("\r~", `\r${PASTE.end}${PASTE.start}~`) : text;
  return PASTE.start + safe + PASTE.end;
}

/** One line without its Enter, in which every character is text. */
export function literal(line: string, target: Target): string {
  const { mode, modes, platform, prompt, relayed } = target;
  if (mode?.canonical || PROGRAMS.noLineEditor.name.test(programOf(target))) return line;
  const shell = isShell(target);
  if (shell && line.includes("\t") && !takesTab(target))
    throw new CallError(
      "this shell cannot be given a tab as text; use its escape for a tab or send the text to cat >FILE",
    );
  // Pasted alone, these leave the editor nothing to tidy: fish trims a paste, and escapes the quotes in it.
  // A far shell often has no UTF-8 locale, and then reads other characters than ASCII as Meta keys.
  if (shell && modes.paste)
    return line.replace(relayed ? /^~|[\t\x80-\uffff]+/g : /\t+/g, (run) => pasted(run, target));
  if (platform === "win32" && !relayed) return line;
  const quotes = shell || takesCommands(target) || target.readline || kindOfPrompt(prompt) === "python";
  const text = quotes ? line.replaceAll("\t", `${QUOTE_NEXT}\t`) : line;
  return escapesTilde(target) && line.startsWith("~") && (quotes || takesAllText(target)) ? QUOTE_NEXT + text : text;
}

/** In the middle of a line, the end-of-file key only hands over what there is so far, and makes room for more. */
export function withinLineLimit(line: string, typedBytes: number, target: Target): string {
  const limit = canonicalLineBytes(target.relayed ? "linux" : target.platform);
  if (Buffer.byteLength(line) + typedBytes <= limit || !line) return line;
  const { mode, modes, relayed, reading, drawn } = target;
  const farEditor = modes.paste || drawn || (isLineEditor(target) && !isShell(target));
  if (!mode?.canonical && (!relayed || farEditor)) return line;
  // A line editor that got the pieces later would find a stray character after each.
  if (takesAllText(target) || (mode?.canonical && (reading || isShell(target)))) {
    const pieces = (line.match(PIECE) ?? []).join(END_OF_FILE);
    return (typedBytes > 0 ? END_OF_FILE : "") + pieces.replaceAll(QUOTE_NEXT + END_OF_FILE, END_OF_FILE + QUOTE_NEXT);
  }
  const bytes = `its limit of ${limit.toLocaleString("en-US")} bytes`;
  throw new CallError(
    relayed
      ? `the far terminal may cut a line at ${bytes}; send it to cat >FILE in a shell there`
      : `the terminal would cut a line at ${bytes}; write it to a file, or wait until the program is ready`,
  );
}

/** For a line of a file, where a control character may as well be meant as text as for a key. */
export function refuseKeysIn(line: string, heredoc: boolean): void {
  const [key] = (heredoc ? KEY : KERNEL_KEY).exec(line) ?? [];
  if (key === undefined) return;
  const code = key.charCodeAt(0).toString(8).padStart(3, "0");
  throw new CallError(`the text has a control character, which would act as a key; write it with printf '\\${code}'`);
}

function escapesTilde(target: Target): boolean {
  // `sudo ssh` and `script -c ssh` have one behind them.
  return (
    target.relayed &&
    (PROGRAMS.tildeEscapes.name.test(programOf(target)) || PROGRAMS.remoteShell.command.test(target.argv.join(" ")))
  );
}

function takesTab(target: Target): boolean {
  const { marked, modes, platform, prompt, relayed } = target;
  if (marked === "ours" && modes.paste) return true;
  const known =
    PROGRAMS.noLiteralTab.name.test(programOf(target)) || (relayed && PROGRAMS.noLiteralTab.prompt.test(prompt));
  return !known && (platform !== "win32" || relayed || modes.paste);
}
