// One screen row as text: highlights marked, frames and rules shortened. Letters and digits are never touched.

import type { ScreenRow, Span } from "../protocol/results.ts";

const FRAMED = /^ *[│┃║](.*)[│┃║] *$/;
const ONLY_BOX = /^[ \u2500-\u257f]*$/;
const HORIZONTAL = /[─━═╌┄]/;
const BOX_RULE = /([─━═╌┄▀▄⎯])\1{3,}/g;
/** Shorter runs of these are more likely a file's text than decoration. The ellipsis shows that some were dropped. */
const TEXT_RULE = /([-=_])\1{23,}/g;
/** After a cell's text, or before its number. */
const PADDING = /(?<=[^\s│┃║|]) +(?=[│┃║])|(?<=[│┃║]) +(?=[\d.]+\w?[│┃║])/g;

export function marked({ text, highlights }: ScreenRow): string {
  let result = "";
  let at = 0;
  for (const { start, end } of highlights) {
    result += `${text.slice(at, start)}«${text.slice(start, end)}»`;
    at = end;
  }
  return result + text.slice(at);
}

/** Highlights that only spaces part count as one: a selected row in three colours is one selection. */
export function joinHighlights(row: ScreenRow): ScreenRow {
  const highlights: Span[] = [];
  for (const { start, end } of row.highlights) {
    const last = highlights.at(-1);
    if (last && !row.text.slice(last.end, start).trim()) last.end = end;
    else highlights.push({ start, end });
  }
  return { ...row, highlights };
}

export function compact(row: string): string {
  let text = row;
  for (let inside = FRAMED.exec(text)?.[1]; inside !== undefined; inside = FRAMED.exec(text)?.[1]) {
    text = inside.replace(/^ /, "").trimEnd();
  }
  if (ONLY_BOX.test(text) && HORIZONTAL.test(text) && text.trim().length > 3) return "───";
  if (/^ *[┌╭╔┏├╠└╰╚┗].*[┐╮╗┓┤╣┘╯╝┛]$/.test(text)) text = text.trimStart();
  return text.replace(BOX_RULE, "$1$1").replace(TEXT_RULE, "$1$1$1…");
}

/** Without the padding of panes and table cells, and the empty ones at its end. What is indented stays so. */
export function withoutPadding(row: string): string {
  const text = row.replace(PADDING, "");
  let end = text.length;
  while (end > 0 && " │┃║".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** A log line that was part of a box, in the form that it would have on a screen. */
export function withoutBox(text: string): string {
  return /^ *[│┃║┌╭╔┏├╠└╰╚┗].*[│┃║┐╮╗┓┤╣┘╯╝┛]$/.test(text) ? compact(text) : text;
}

export function rowText(row: ScreenRow): string {
  return compact(marked(row).trimEnd());
}
