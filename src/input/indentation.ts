// Keeps a program's automatic indentation from being added to that of a text which has its own.

import { parseKeys } from "./keys.ts";
import { kindOfProgram, PROGRAMS } from "./programs.ts";
import { firstStatement } from "./python.ts";
import { isWholeLine, PASTE, type Stroke } from "./strokes.ts";
import type { Target } from "./target.ts";

/** `count` strokes are to be replaced by `spelt`. */
export interface Respelling {
  count: number;
  spelt: Stroke[];
}

const INDENTS_A_LINE = /\r[ \t]+\S/;
const KEY = /[\x00-\x08\x0a-\x0c\x0e-\x1f\x7f]/;
/** In vim's insert mode, and at Python's prompt. */
const CLEAR_INDENT = { vim: "0\x04", python: "\x15" };

/**
 * Indented lines for vim become one paste. Only its screen shows that they are text, so the key that begins the insertion
 * goes ahead by itself. `rows`: that screen. `typed`: the same call's last piece.
 */
export function forVim(
  strokes: Stroke[],
  from: number,
  target: Target,
  rows: string[],
  typed = "",
): Respelling | undefined {
  const { modes, argv } = target;
  const first = strokes[from];
  const isModal = modes.applicationCursor && kindOfProgram(argv[0]) !== "modeless editor";
  if (typeof first !== "string" || !modes.alternate || !modes.paste || !isModal) return undefined;
  if (!PROGRAMS.vimInserts.prints.test(rows.at(-1) ?? "") || first.startsWith("\x1b")) {
    const [opener] = PROGRAMS.vimInserts.typed.exec(first) ?? [];
    const rest = first.slice(opener?.length);
    const isIndented = opener && INDENTS_A_LINE.test(textUpToKey([rest, ...strokes.slice(from + 1)]).text);
    return isIndented ? { count: 1, spelt: [opener, rest] } : undefined;
  }
  const { text, count, left } = textUpToKey(strokes.slice(from));
  if (!INDENTS_A_LINE.test(text)) return undefined;
  const clear = PROGRAMS.vimOpensLine.typed.test(typed) ? CLEAR_INDENT.vim : "";
  return { count, spelt: [clear + PASTE.start + text + PASTE.end, left].filter(Boolean) };
}

/** The text that `strokes` begin with, how many of them it reaches into, and what is `left` of the last. */
function textUpToKey(strokes: Stroke[]): { text: string; count: number; left: string } {
  const end = strokes.findIndex((stroke) => typeof stroke !== "string" || KEY.test(stroke));
  const count = end < 0 ? strokes.length : end + Number(typeof strokes[end] === "string");
  const all = strokes.slice(0, count).join("");
  const [text = ""] = all.split(KEY, 1);
  return { text, count, left: all.slice(text.length) };
}

/**
 * A call's first line, where the last call has left a block of Python open. `rows`: the screen. `typed`: that call's last piece.
 * One who has not indented its own last line may be counting on the prompt to do so.
 */
export function forOpenBlock(
  [line]: Stroke[],
  { prompt }: Target,
  rows: string[],
  typed: string,
): Respelling | undefined {
  const [, indent] = PROGRAMS.pythonLine.prompt.exec(prompt) ?? [];
  if (!isWholeLine(line) || line.trim() === "" || indent === undefined || indent.trim() !== "") return undefined;
  const start = rows.findLastIndex((row) => PROGRAMS.pythonStatement.prompt.test(row));
  const block = rows.slice(start, -1).map((row) => `${PROGRAMS.pythonLine.prompt.exec(row)?.[1] ?? ""}\r`);
  if (start < 0 || block.length === 0) return undefined;
  const hasIndented = /(^|\r)[ \t]+\S[^\r]*\r$/.test(typed);
  const { count, unclosed } = firstStatement([...block, line]);
  if (hasIndented && unclosed && count === block.length) return { count: 1, spelt: [...parseKeys("Enter"), line] };
  const isAdded = indent !== "" && (hasIndented || /^[ \t]/.test(line));
  return isAdded ? { count: 1, spelt: [CLEAR_INDENT.python, line] } : undefined;
}
