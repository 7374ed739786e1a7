// Reads the rows that are still on the screen as the last lines of the log.

import type { Grid } from "./grid.ts";
import { type LineStore, trimLine } from "./line-store.ts";

/** The lines that can still change. */
export interface Tail {
  readonly first: number;
  readonly texts: readonly string[];
  /** For each line, how many rows below the cursor it starts. */
  readonly rowsFromCursor: readonly number[];
  readonly cursor: Cursor;
}

export interface Cursor {
  readonly line: number;
  /** The text of its line on either side of it. */
  readonly before: string;
  readonly after: string;
  /** There is text on later lines. */
  readonly textBelow: boolean;
}

export function tailOf({ rows, height, x, y }: Grid, { open, count }: LineStore): Tail {
  const texts = open === undefined ? [] : [open];
  const rowsFromCursor = open === undefined ? [] : [Number.NEGATIVE_INFINITY];
  let cursorIndex = 0;
  let before = "";
  rows.slice(0, height).forEach((row, n) => {
    if (row.filler && n !== y) return;
    if (!row.wrapped || texts.length === 0) {
      texts.push("");
      rowsFromCursor.push(n - y);
    }
    if (n === y) {
      cursorIndex = texts.length - 1;
      before = texts[cursorIndex] + row.text(x);
    }
    texts[texts.length - 1] += row.text();
  });
  const trimmed = texts.map(trimLine);
  const textBelow = cursorIndex < texts.length - 1;
  const after = trimmed[cursorIndex]?.slice(before.length) ?? "";
  // The empty line that the cursor rests on is not a line yet.
  if (trimmed.at(-1) === "") trimmed.pop();
  return {
    first: count + 1,
    texts: trimmed,
    rowsFromCursor,
    cursor: { line: count + 1 + cursorIndex, before, after, textBelow },
  };
}
