// vim begins a new line beside a comment with that comment's leader. Text must neither double it nor be commented out by it.

import { PROGRAMS } from "./programs.ts";

/** What vim has put before the cursor. `indent` may have the line's number, and `gap` is the space after the `sign`. */
export interface Leader {
  indent: string;
  sign: string;
  gap: string;
  /** A macro is being recorded, which would lack what is not typed. */
  isRecorded: boolean;
}

/** Comments that vim would continue on the next line. Where those of the second kind are used, indentation may have a meaning. */
const COMMENT_LINE = { slashes: /(^|\r)\/\/[^\r]*\r/, other: /(^|\r)(#|-- )[^\r]*\r/ };
/** The insertion is repeated, perhaps on a line that gets no leader. */
const REPEATS = /^\x1b([:/?][^\r]*\r|[^:/?iIaAoO])*[.@]/;

export function leaderIn(prompt: string, rows: string[]): Leader | undefined {
  const [all, indent = "", sign = "", gap = ""] = PROGRAMS.vimContinuesComment.prompt.exec(prompt) ?? [];
  return all === prompt
    ? { indent, sign, gap, isRecorded: PROGRAMS.vimRecords.prints.test(rows.at(-1) ?? "") }
    : undefined;
}

export const isInComment = (prompt: string) => PROGRAMS.vimContinuesComment.prompt.test(prompt);

/** What is left of a text that begins with the same leader. `keys` follow it. */
export function afterLeader(text: string, keys: string, { sign, gap, isRecorded }: Leader): string | undefined {
  const own = text.replace(/^[ \t]+/, "");
  if (isRecorded || REPEATS.test(keys)) return undefined;
  if (own.startsWith(sign + gap)) return own.slice(sign.length + gap.length);
  return own.split("\r", 1)[0] === sign ? own.slice(sign.length) : undefined;
}

/** Within a block comment, all is comment anyway. */
export const isProseFor = (text: string, { sign }: Leader) => sign === "*" && /^[^\s*]/.test(text);

/** A paste gets no indentation either, so with `#` it must begin at the margin and open no block. */
export function mayContinueComment(text: string, beforeCursor: string): boolean {
  const isFlat = beforeCursor === "" && !text.includes(":\r");
  return COMMENT_LINE.slashes.test(text) || (isFlat && COMMENT_LINE.other.test(text));
}
