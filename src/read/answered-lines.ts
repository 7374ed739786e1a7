// Of several like lines that one call typed, such as five INSERTs, only one may print something. Its echo then says which.

import { linesOf } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import type { WaitState } from "../wait/state.ts";
import { isDotsPrompt, isShellPrompt, lettersOf } from "../wait/wording.ts";
import type { Echo } from "./echo.ts";

/** A longer echo would cost more than the doubt. */
const LONGEST_LINE = 300;
/** So many lines of an answer are looked at. */
const ANSWER_LINES = 20;
const QUOTED = /"[^"]*"|'[^']*'/g;
const WORD = /[\p{L}\d_./-]+/gu;
const VERB = /^\s*([\p{L}_.][\p{L}\d_.]*)(?=\(| [^=])/u;

interface Entry {
  /** The log lines of its echo. */
  lines: number[];
  form: string;
  words: Set<string>;
  printed: string;
}

/**
 * The lines among `hidden` that are such an echo, and those before each later answer, which would otherwise pass for more
 * of the first. A shell's commands name what they complain of.
 */
export function answeredLines({ output }: WaitState, echo: Echo, hidden: Set<number>, tail: Tail): number[] {
  if (!echo.later?.length) return [];
  const entries = [echo, ...echo.later].flatMap(({ line, before, typed, end = tail.cursor.line }): Entry[] => {
    const [text = ""] = typed;
    const isOneLine = typed.length === 2 && text.trim() !== "" && text.length <= LONGEST_LINE && !isDotsPrompt(before);
    if (!isOneLine || !hidden.has(line) || isShellPrompt(before)) return [];
    const all = [...linesOf(output.transcript.runs(line, Math.min(end - 1, line + ANSWER_LINES), tail))];
    const lines = all.map((each) => each.line).filter((each) => hidden.has(each));
    const printed = all.map((each) => (hidden.has(each.line) ? "" : each.text)).join(" ");
    const form = `${lettersOf(before)} ${VERB.exec(text)?.[1]} ${text.replace(QUOTED, "w").replace(WORD, "w")}`;
    return [{ lines, form, words: new Set(text.match(WORD)), printed: printed.trim() }];
  });
  const silent = new Map(entries.filter(({ printed }) => !printed).map((entry) => [entry.form, entry]));
  const answered = entries.filter(({ printed }) => printed);
  const first = answered.findIndex((entry) => mayBeOf(silent.get(entry.form), entry));
  return first < 0 ? [] : answered.slice(first).flatMap(({ lines }) => lines);
}

/** The answer could as well be `other`'s: it repeats no word that only its own line has. */
function mayBeOf(other: Entry | undefined, { words, printed }: Entry): boolean {
  const isOwn = (word: string) => /\D/.test(word) && words.has(word) && !other?.words.has(word);
  return other !== undefined && !printed.match(WORD)?.some(isOwn);
}
