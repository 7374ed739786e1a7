// Finds a selection that only the colour or weight of its text shows: the odd one out among items that look alike.

import type { Span } from "../../protocol/results.ts";
import { type StyledRow, vividness, WORD } from "../screen/cells.ts";

interface Item extends Span {
  y: number;
  ink: string;
}

/** A comment or a line of a diff is coloured for what it is, not because it is chosen. */
const CODE = /^\s*(#|\/\/|\/\*|--|;|"|<!--|[+-]|@@)/;
const HEADING = /[:?]\s*$|^\s*\?/;
const STATEMENT = /[={}]|;\s*$|\w\(/;
/** vim's rows past the end of the file, its mode and its ruler; the prompt of less. */
const EDITOR = /^[~:]\s*$|^-- [A-Z ]+ --|\d,[\d-]+ +(Top|Bot|All|\d+%)\s*$/;
/** What sets apart choices that stand side by side. */
const CHOICE = /[^\s/|│](?:[^\s/|│]| (?![\s/|│]))*/g;

/** `parked`: on an empty row of the normal screen. A menu whose cursor is `in text` shows its selection with that. */
type CursorPlace = "hidden" | "parked" | "after text" | "in text";

/** `framed`: there is a title bar or a status bar. */
export function highlightsByInk(rows: StyledRow[], cursor: CursorPlace, framed: boolean): Span[][] {
  const spans = rows.map((): Span[] => []);
  const inks = new Set(rows.flatMap(({ runs }) => runs.map(({ ink }) => ink)));
  if (inks.size < 2 || cursor === "in text") return spans;
  // An editor or a pager shows its cursor and has colour all over; a menu that leaves its cursor on has hardly any.
  const wary = cursor !== "hidden";
  if (cursor === "after text" && (framed || inks.size > 3 || rows.some(({ text }) => EDITOR.test(text)))) return spans;
  const textOf = (y: number) => rows[y]?.text ?? "";
  const isCode = (items: Item[]) => items.some(({ y }) => CODE.test(textOf(y)) || STATEMENT.test(textOf(y)));
  // Syntax colours a keyword, and a menu its item up to any second column.
  const isWhole = ({ y, end }: Item) => !/^\S* ?[\p{L}\p{N}]/u.test(textOf(y).slice(end));
  const found = columnsOf(rows).flatMap((items) => {
    const asked = HEADING.test(textOf((items[0]?.y ?? 0) - 1));
    // A listing in colour before "press any key" differs from a menu only in having no question and no indent.
    const listing = cursor === "parked" && !asked && items[0]?.start === 0;
    if (listing || (wary && isCode(items))) return [];
    const odd = oddOnesOut(items, asked);
    return wary ? odd.filter(isWhole) : odd;
  });
  if (cursor !== "after text") {
    const last = rows.findLastIndex(({ text }) => text.trim());
    found.push(...rows.flatMap((row, y) => (wary && y !== last ? [] : oddOnesOut(choicesOf(row, y), !wary))));
  }
  if (!wary || found.length <= 2) for (const { y, start, end } of found) spans[y]?.push({ start, end });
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

/** `asked`: they are known to be choices, so even of two, the livelier is the chosen one. */
function oddOnesOut(items: Item[], asked: boolean): Item[] {
  const counts = new Map<string, number>();
  for (const { ink } of items) counts.set(ink, (counts.get(ink) ?? 0) + 1);
  if (counts.size < 2) return [];
  const odd = items.filter(({ ink }) => counts.get(ink) === 1);
  const liveliest = Math.max(...items.map(({ ink }) => vividness(ink)));
  const top = items.filter(({ ink }) => vividness(ink) === liveliest);
  if (items.length === 2) {
    const plainBeside = liveliest > 0 && counts.has("");
    return top.length === 1 && (asked || plainBeside) ? top : [];
  }
  // Where all the rest are faint, the one in ordinary text is chosen.
  if (liveliest <= vividness("7") && top.length === 1) return top;
  const vivid = odd.filter(({ ink }) => vividness(ink) > 0);
  if (vivid.length === 0) return counts.size === 2 ? odd.filter(({ ink }) => !ink) : [];
  // Many looks are a colour scheme. Two odd ones are a title and a selection.
  if (vivid.length > 2 || counts.size - vivid.length > 2 || items.length === vivid.length) return [];
  const [first, second] = vivid;
  const signsOfTitle = [first === items[0], second !== items.at(-1), /[bu]/.test(first?.ink ?? "")];
  return second && signsOfTitle.filter(Boolean).length >= 2 ? [second] : vivid;
}
