// Data that is made of rows, or of records with the same lines. None is routine, but those that stand out are still news.

import { isData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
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

/** The lines that say which record an indented one is part of: those that enclose it, with a bare bracket's first field or a comment above. */
export function recordOpening({ line, text }: Entry, index: LineIndex): number[] {
  const enclosing: number[] = [];
  let depth = text.search(/\S/);
  for (let at = line - 1; at >= line - RECORD_LINES && depth > 0; at--) {
    const indent = index.head(at).search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    enclosing.unshift(...(/\p{L}/u.test(index.head(at)) ? [at] : [at, at + 1]));
    depth = indent;
  }
  const top = enclosing[0] ?? line;
  return /^\s*# /.test(index.head(top - 1)) && index.head(top - 2) === "" ? [top - 1, ...enclosing] : enclosing;
}
