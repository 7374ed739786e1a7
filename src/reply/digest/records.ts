// Data that is made of rows, or of records with the same lines. None is routine, but those that stand out are still news.

import { isData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import { span } from "./excerpt.ts";
import { interruptions, MOST_SPELT_OUT } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";

/** A row's form has `ofOne` of the lines or comes often, and such forms have this `share` together. Up to `odd` rows of another stand out, and any sentence. */
const ROWS = { share: 0.9, ofOne: 0.1, odd: 5 };
const RECORD_LINES = 100;
const NAME_FIELD = /^[\s-]*"?(name|id)"? ?[:=]/i;
const SECTION = /^\[.*\p{L}.*\]$/u;

/** The test for a usual line, if nearly all are such. */
export function usualRowsIn({ entries }: LineIndex): ((entry: Entry) => boolean) | undefined {
  const texts = entries.filter(({ text }) => text);
  const fewest = Math.min(entries.length * ROWS.ofOne, MOST_SPELT_OUT);
  const isRow = ({ form }: Entry) => form !== undefined && form.count > fewest;
  return texts.filter(isRow).length > texts.length * ROWS.share ? isRow : undefined;
}

export function oddAmongRows(index: LineIndex): Entry[][] {
  const isRow = usualRowsIn(index);
  if (!isRow) return [];
  const end = index.entries.slice(-2);
  const last = end[0] && isRow(end[0]) ? end.filter((entry) => !isRow(entry)) : [];
  return [...interruptions(index, isRow), ...(last.length > 0 ? [last] : [])].filter(
    (group) => group.length <= ROWS.odd || !isData(group[0]?.text ?? ""),
  );
}

/** The lines that say which record one is part of: those that enclose it, their name or a comment above, or else its section. */
export function recordOpening({ line, text }: Entry, index: LineIndex): number[] {
  const above = span(Math.max(index.first, line - RECORD_LINES), line - 1);
  const enclosing: number[] = [];
  let depth = text.search(/\S/);
  if (depth === 0) return SECTION.test(text) ? [] : above.filter((at) => SECTION.test(index.head(at))).slice(-1);
  for (const at of above.toReversed()) {
    const indent = index.head(at).search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    enclosing.unshift(at);
    depth = indent;
  }
  const isBare = (at: number) => !/\p{L}/u.test(index.head(at));
  // A list's item may be named further down, or else by its first field.
  const item = enclosing.findLast((at) => isBare(at) || /^\s*- /.test(index.head(at)));
  const name =
    item && (span(item, line - 1).find((at) => NAME_FIELD.test(index.head(at))) ?? item + Number(isBare(item)));
  const top = enclosing[0] ?? line;
  const isCommented = /^\s*# /.test(index.head(top - 1)) && index.head(top - 2) === "";
  return [...(isCommented ? [top - 1] : []), ...enclosing, ...(name ? [name] : [])];
}
