// Keeps a program's automatic indentation, or its start of a comment, from being added to that of a text which has its own.

import { afterLeader, isInComment, isProseFor, leaderIn, mayContinueComment } from "./comments.ts";
import { parseKeys } from "./keys.ts";
import { kindOfProgram, PROGRAMS } from "./programs.ts";
import { firstStatement } from "./python.ts";
import { AFTER_LONE_ESCAPE } from "./step.ts";
import { isPlainLine, isWholeLine, KEY, PASTE, plainLines, plainly, type Stroke } from "./strokes.ts";
import { programOf, type Target } from "./target.ts";

/** `count` strokes are to be replaced by `spelt`. */
export interface Respelling {
  count: number;
  spelt: Stroke[];
}

const INDENTS_A_LINE = /\r[ \t]+\S/;
const UP_TO_ARROW = /^.*\x1b([[O][A-DFH]|\[[1-6]~)/;
/** Escape, `O` and `DEBUG` begin with the bytes of an arrow. It is one only if no text follows but a command to vim, and `Add` is a word. */
const BEFORE_OPENED_WORD = /(?<=\x1b)(?=O[A-DFHP-S])(?!O(?:.|(?!Add)[A-D](?:dd|dw|yy|[xpDJ]))(?:[\x00-\x1f]|:\S|$))/;
/** In vim's insert mode, and at Python's prompt. */
const CLEAR_INDENT = { editor: "0\x04", python: "\x15" };
/** Enough for Escape, a move and a repeat, where each key is a stroke. */
const KEYS_AHEAD = 8;
/** Before the cursor there is an indent, and perhaps a line's number. */
const ONLY_INDENT = /^ *(\d+ )? +$/;

/** For vim, the next line in which an Escape must go ahead by itself, so that it is not read as the start of another key. */
export function forOpenedWord(strokes: Stroke[], from: number, { argv }: Target): Respelling | undefined {
  if (kindOfProgram(argv[0]) !== "editor") return undefined;
  const at = strokes.findIndex((stroke, n) => n >= from && !isPlainLine(stroke));
  const line = strokes[at];
  if (typeof line !== "string" || !BEFORE_OPENED_WORD.test(line)) return undefined;
  return { count: at - from + 1, spelt: [...strokes.slice(from, at), ...line.split(BEFORE_OPENED_WORD)] };
}

/**
 * Indented lines for an editor become one paste. Only its screen, in `rows`, shows that they are text, so the key that
 * begins the insertion goes ahead by itself.
 */
export function forEditor(strokes: Stroke[], from: number, target: Target, rows: string[]): Respelling | undefined {
  const { modes, argv, atBottom, past, prompt } = target;
  const first = strokes[from];
  const kind = kindOfProgram(argv[0]);
  const isEditor = kind === "editor" || (modes.applicationCursor && kind !== "modeless editor");
  if (typeof first !== "string" || !modes.paste || !isEditor) return undefined;
  const inVim = insertsInVim(rows);
  const inHelix = rows.slice(-2).some((row) => PROGRAMS.helixInserts.prints.test(row));
  const inserts = inVim || inHelix || (PROGRAMS.emacs.name.test(programOf(target)) && !atBottom);
  const { text, count, left, keys } = textUpToKey(strokes.slice(from));
  const leader = inVim ? addedLeader(target, rows) : undefined;
  const comment = leader && afterLeader(text, keys, leader);
  const followsEnter = past.line === "" && ONLY_INDENT.test(prompt) && /^[ \t]+\S/.test(text);
  const isOnNewLine = inVim && !leader && (followsEnter || hasOpenedLine(target));
  const hasOwnIndent = isIndented(text, isOnNewLine || comment !== undefined);
  if (inserts && (hasOwnIndent || (inVim && mayContinueComment(text, leader?.indent ?? prompt)))) {
    const clear = isOnNewLine && hasOwnIndent ? CLEAR_INDENT.editor : "";
    return { count, spelt: [clear + PASTE.start + (comment ?? text) + PASTE.end, left].filter(Boolean) };
  }
  const line = comment === undefined ? first : first.slice(text.length - comment.length);
  // Its Enter ends the step, since only the screen shows whether the next line continues the comment.
  if (inVim && isInComment(prompt) && isWholeLine(first) && text !== first)
    return { count: 1, spelt: [...(line === "\r" ? [] : [line.slice(0, -1)]), ...parseKeys("Enter")] };
  if (comment !== undefined) return { count, spelt: [comment, left].filter(Boolean) };
  const afterArrows = UP_TO_ARROW.exec(first)?.[0].length ?? 0;
  const starts = [
    ...(inserts ? [] : [0, afterArrows]),
    ...[...first.matchAll(new RegExp(AFTER_LONE_ESCAPE, "g"))].map(({ index }) => index),
  ];
  const splitAt = (at: number, isOnNewLine: boolean) => {
    const [keys, rest] = [first.slice(0, at), first.slice(at)];
    const next = textUpToKey([rest, ...strokes.slice(from + 1)]).text;
    // Only the screen shows whether the new line continues a comment.
    const mayBeComment = kind === "editor" && rest !== "" && (isOnNewLine ? next !== "" : next.includes("\r"));
    const isWanted = at > 0 && (isIndented(next, isOnNewLine) || mayBeComment);
    return isWanted ? { count: 1, spelt: [keys, rest] } : undefined;
  };
  for (const start of starts) {
    const opener = openerIn(first.slice(start));
    const split = opener && splitAt(start + opener.length, opensLine(opener));
    if (split) return split;
  }
  return splitAt(afterArrows, false);
}

/** Why text must not follow an `o` or Enter that has made its line a comment. Keys that undid this would be repeated by `.`, where they delete. */
export function opensComment(strokes: Stroke[], from: number, target: Target, rows: string[]): string | undefined {
  const leader = insertsInVim(rows) ? addedLeader(target, rows) : undefined;
  if (!leader) return undefined;
  const { text, keys } = textUpToKey(strokes.slice(from));
  const fits = text === "" || isProseFor(text, leader) || afterLeader(text, keys, leader) !== undefined;
  return fits ? undefined : `the editor began the line with ${leader.sign} (C-u removes it)`;
}

const insertsInVim = (rows: string[]) => PROGRAMS.vimInserts.prints.test(rows.at(-1) ?? "");

const addedLeader = (target: Target, rows: string[]) =>
  target.past.line === "" || hasOpenedLine(target) ? leaderIn(target.prompt, rows) : undefined;

function hasOpenedLine({ past, prompt }: Target): boolean {
  const typed = past.line.replace(UP_TO_ARROW, "").split("\x1b").at(-1) ?? "";
  return openerIn(typed) === typed && opensLine(typed) && !/\p{L}/u.test(prompt);
}

const openerIn = (keys: string) => PROGRAMS.vimInserts.typed.exec(keys)?.[0] ?? "";
const opensLine = (opener: string) => PROGRAMS.vimOpensLine.typed.test(opener);
const isIndented = (text: string, isOnNewLine: boolean) => INDENTS_A_LINE.test(isOnNewLine ? `\r${text}` : text);

/** The text that `strokes` begin with, how many of them it reaches into, what is `left` of the last, and the next `keys` from there on. */
function textUpToKey(strokes: Stroke[]): { text: string; count: number; left: string; keys: string } {
  const end = strokes.findIndex((stroke) => !isPlainLine(stroke));
  const count = end < 0 ? strokes.length : end + Number(typeof strokes[end] === "string");
  const all = strokes.slice(0, count).join("");
  const [text = ""] = all.split(KEY, 1);
  const left = all.slice(text.length);
  const ahead = strokes.slice(count, count + KEYS_AHEAD).map(plainly);
  return { text, count, left, keys: left + ahead.join("") };
}

/**
 * A call's first lines, where the last call has left a block of Python open. One who indents nothing may be counting on
 * the prompt to do so.
 */
export function forOpenBlock(strokes: Stroke[], { prompt, past }: Target): Respelling | undefined {
  const indent = PROGRAMS.pythonContinuesAnywhere.prompt.exec(prompt)?.[1];
  if (indent === undefined || !past.statement || past.line !== "") return undefined;
  const lines = plainLines(strokes);
  const [first = ""] = lines;
  if (first.trim() === "") return undefined;
  const block = past.statement.split(/(?<=\r)/);
  if (!/^[ \t]/.test(first) && !/^[ \t]+\S/.test(block.at(-1) ?? "")) return undefined;
  const { count, unclosed } = firstStatement([...block, ...lines]);
  const inBlock = unclosed && count >= block.length ? lines.slice(0, count - block.length) : undefined;
  const clear = indent !== "" && inBlock?.length !== 0 ? [CLEAR_INDENT.python] : [];
  return { count: inBlock?.length ?? 0, spelt: [...clear, ...(inBlock ? [...inBlock, ...parseKeys("Enter")] : [])] };
}
