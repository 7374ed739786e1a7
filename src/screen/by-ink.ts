// Finds a selection that only the colour or weight of its text shows: the odd one out among items that look alike.

import type { Span } from "../protocol/results.ts";
import type { StyledRow } from "./cells.ts";

interface Item extends Span {
  y: number;
  ink: string;
}

const WORD = /[\p{L}\p{N}]/u;
/** A comment or a line of a diff is coloured for what it is, not because it is chosen. */
const CODE = /^\s*(#|\/\/|\/\*|--|;|"|<!--|[+-]|@@)/;
const HEADING = /[:?]\s*$|^\s*\?/;
const FAINT = /^(8|23[2-9]|24\d)$|d/;
/** What sets apart choices that stand side by side. */
const CHOICE = /[^\s/|│](?:[^\s/|│]| (?![\s/|│]))*/g;

export function highlightsByInk(rows: StyledRow[], cursorHidden: boolean): Span[][] {
  const spans = rows.map((): Span[] => []);
  const inked = rows.filter(
    ({ text, runs }) => !HEADING.test(text) && runs.some(({ ink, start, end }) => ink && text.slice(start, end).trim()),
  );
  if (inked.length === 0) return spans;
  const found = columnsOf(rows).flatMap(oddOnesOut);
  if (cursorHidden) found.push(...rows.flatMap((row, y) => oddOnesOut(choicesOf(row, y))));
  // An editor or a pager shows its cursor and has colour all over; a menu that leaves its cursor on has hardly any.
  const inks = new Set(rows.flatMap(({ runs }) => runs.map(({ ink }) => ink)));
  const editor = rows.some(({ text }) => /^~\s*$/.test(text));
  if (!cursorHidden && (editor || found.length > 2 || inks.size > 3)) return spans;
  for (const { y, start, end } of found) {
    if (cursorHidden || !CODE.test(rows[y]?.text ?? "")) spans[y]?.push({ start, end });
  }
  return spans;
}

/** Groups of neighbouring rows whose first words start in one column, give or take a pointer such as `> `. */
function columnsOf(rows: StyledRow[]): Item[][] {
  const groups: Item[][] = [];
  let previous: Item | undefined;
  rows.forEach(({ text, runs }, y) => {
    const start = text.search(WORD);
    if (start < 0 && text.trim() === "" && previous?.y === y - 1 && groups.at(-1)?.length === 1) return;
    const run = HEADING.test(text) ? undefined : runs.find(({ end }) => start >= 0 && end > start);
    const item = run && { y, start, end: run.end, ink: run.ink };
    if (item && run) {
      // Some programs colour each word by itself and leave the spaces plain.
      for (const next of runs.filter((other) => other.start >= run.end)) {
        if (next.ink === run.ink) item.end = next.end;
        else if (text.slice(next.start, next.end).trim()) break;
      }
      if (previous?.start === start) groups.at(-1)?.push(item);
      else groups.push([item]);
    }
    previous = item;
  });
  return groups;
}

/** The short choices of a row such as `Yes / No`, if each has one look. */
function choicesOf({ text, runs }: StyledRow, y: number): Item[] {
  const from = text.search(/[^:?›»]*$/);
  const items: Item[] = [];
  for (const { 0: choice, index } of text.slice(from).matchAll(CHOICE)) {
    if (!WORD.test(choice)) continue;
    const start = from + index;
    const end = start + choice.length;
    const inks = new Set(runs.filter((run) => run.end > start && run.start < end).map(({ ink }) => ink));
    if (inks.size > 1 || choice.length > 20 || !/\p{L}{2}/u.test(choice)) return [];
    items.push({ y, start, end, ink: [...inks][0] ?? "" });
  }
  return items;
}

function oddOnesOut(items: Item[]): Item[] {
  if (items.length < 2) return [];
  const counts = new Map<string, number>();
  for (const { ink } of items) counts.set(ink, (counts.get(ink) ?? 0) + 1);
  const odd = items.filter(({ ink }) => counts.get(ink) === 1);
  const vivid = odd.filter(({ ink }) => ink && !FAINT.test(ink));
  // Where all the rest are faint, the one in ordinary text is chosen.
  const restFaint = items.every((item) => !item.ink || FAINT.test(item.ink)) && counts.get("") === 1;
  if (restFaint) return items.length > 2 || items[0]?.y === items[1]?.y ? odd.filter(({ ink }) => !ink) : [];
  if (vivid.length === 0 && counts.size === 2 && items.length > 2) return odd.filter(({ ink }) => !ink);
  // Many looks are a colour scheme. Two odd ones are a title and a selection.
  return vivid.length <= 2 && counts.size - vivid.length <= 2 && items.length > vivid.length ? vivid : [];
}
