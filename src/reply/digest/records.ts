// Data that is made of rows, or of records with the same lines. None is routine, but those that stand out are still news.

import { isData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import { span } from "./excerpt.ts";
import { interruptions, MOST_SPELT_OUT } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";

/** A row's form has `ofOne` of the lines or comes often, and such forms have this `share` together. Up to `odd` rows of another stand out, and any sentence. */
const ROWS = { share: 0.9, ofOne: 0.1, odd: 5 };
const RECORD_LINES = 40;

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

/** The lines that say which record an indented one is part of: its paragraph's first, or else its block's first with a word. */
export function recordOpening({ line, text }: Entry, index: LineIndex): number[] {
  const depthOf = (at: number) => index.head(at).search(/\S/);
  const depth = text.search(/\S/);
  const above = span(Math.max(index.first, line - RECORD_LINES), line - 1);
  const blank = above.findLast((at) => depthOf(at) < 0);
  const opening = blank === undefined ? above.findLast((at) => depthOf(at) < depth) : blank + 1;
  if (depth <= 0 || opening === undefined || opening === line) return [];
  return /\p{L}/u.test(index.head(opening)) ? [opening] : [opening, opening + 1];
}
