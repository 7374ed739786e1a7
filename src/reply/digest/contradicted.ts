// What a reader was told of one run and has since seen otherwise, as in a search of the next. A run that has the old value again must show it.

import { withoutNumbers } from "../forms/words.ts";
import { JUDGED_CHARS } from "./classify.ts";
import { withoutTimes } from "./times.ts";
import { type Replies, textsTold, withoutTexts } from "./told.ts";

/** So many lines in a row are checked. A reply has more only as a count of one line. */
export const LATER_LINES = 2000;
/** In a longer line, only its numbers are taken for values. */
const MOST_WORDS = 12;
const GREP_PLACE = /^\d+:/;
/** Such a line is source, and holds no value. */
const OPENS_BLOCK = /[:{(]$/;

/**
 * `replies` without the lines from which a `later` one differs only in numbers, or in one word.
 * `searched`: the later lines were picked out, so any new one may be a value alone.
 */
export function withoutContradicted(replies: Replies, later: string[], searched = false): Replies {
  if (replies.length === 0 || later.length === 0) return replies;
  const texts = new Set(
    later.map((text) => withoutTimes(text.slice(0, JUDGED_CHARS).replace(GREP_PLACE, ""), true).trim()),
  );
  const known = new Set(replies.flatMap(textsTold));
  const news = [...texts].filter((text) => text && !known.has(text));
  if (news.length === 0) return replies;
  if (searched) return [];
  const shapes = new Set(news.filter((text) => !OPENS_BLOCK.test(text)).flatMap(withOneWordOpen));
  const isContradicted = (text: string) => !texts.has(text) && withOneWordOpen(text).some((shape) => shapes.has(shape));
  return replies.map((reply) => withoutTexts(reply, isContradicted));
}

function withOneWordOpen(text: string): string[] {
  const words: string[] = withoutNumbers(text).match(/[^\s=]+/g) ?? [];
  const open = words.length > 1 && words.length <= MOST_WORDS ? words.map((_, n) => words.with(n, "")) : [words];
  return open.map((shape) => shape.join(" "));
}
