// The instructions under a text that a program has handed to an editor, as git does for a rebase or a commit.

import type { Screen } from "../protocol/results.ts";
import { omitted } from "./lines.ts";
import type { ScreenLine } from "./screen.ts";

/** The first rows say what the block is about. Fewer than `least` further ones are not worth a mark. */
const ROWS = { shown: 1, least: 5 };
const COMMENT = /^#( |$)/;
/** What an editor draws below the end of a file. */
const FILLER = /^(~|@+)?$/;
/** An editor's status and message rows. */
const BOTTOM_ROWS = 3;

/**
 * The rows to leave out, counted from 1: comments that run to the end of what the screen shows, below the cursor, and
 * take more rows than the text above them.
 */
export function trailingComments(screen: Screen, rows: string[]): { first: number; last: number } | undefined {
  const { alternate, cursor } = screen;
  // An editor wraps a long comment onto the next row.
  const isComment = (y: number): boolean =>
    COMMENT.test(rows[y] ?? "") || (y > 0 && screen.rows[y - 1]?.text.length === screen.cols && isComment(y - 1));
  const last = rows.findLastIndex((_, y) => isComment(y) && y < rows.length - 1) + 1;
  const above = rows.slice(0, last).findLastIndex((text, y) => text !== "" && !isComment(y)) + 1;
  const first = rows.findIndex((text, y) => y >= above && text !== "") + 1 + ROWS.shown;
  const ends = rows.slice(last, -BOTTOM_ROWS).every((text) => FILLER.test(text));
  const editing = alternate && cursor.visible && cursor.row <= above;
  return editing && ends && last - first + 1 >= Math.max(ROWS.least, above) ? { first, last } : undefined;
}

/** `lines` with one mark in place of those in `block`. */
export function withoutBlock(lines: ScreenLine[], block: { first: number; last: number } | undefined): ScreenLine[] {
  if (!block) return lines;
  const mark = omitted(block.first, block.last, "rows", "comments");
  return lines.flatMap(({ row, text }) =>
    row < block.first || row > block.last ? [{ row, text }] : row === block.first ? [{ row, text: mark }] : [],
  );
}
