// Finds a selection by seeing it move: two items swap their looks and keep their words.
// That settles what one picture leaves open, such as which of two colours means "chosen".

import type { Span } from "../../protocol/results.ts";
import { type Styled, type StyledRow, vividness } from "../screen/cells.ts";

export interface Selection {
  /** The look of the chosen item, and that of the others. */
  chosen: string;
  others: string;
  /** Items stand side by side in row `y`, or under each other with a word at index `index`. */
  line: { y: number } | { index: number };
}

interface Spot {
  y: number;
  index: number;
  run: Styled;
}

/** An item of two rows is left and another entered. More than that is a repaint in other colours. */
const MOST_CHANGED_ROWS = 4;
/** Items may have a description or a blank row between them. */
const ITEM_ROWS = 3;
const WORDS = /[\p{L}\p{N}]+/gu;

const lookOf = ({ ink, paper }: Styled) => `${ink}/${paper}`;
const runAt = (row: StyledRow, index: number) => row.runs.find(({ end }) => end > index) as Styled;

/** `byPaper`: what stands out in `after` by its background. If that tells the two items apart, there is nothing to learn. */
export function seenToMove(
  before: StyledRow[],
  after: StyledRow[],
  byPaper: Span[][],
  known?: Selection,
): Selection | undefined {
  const changes = after.flatMap((row, y) => {
    const old = before[y];
    if (old?.text !== row.text) return [];
    return wordsOf(row, y).flatMap((spot) => {
      const was = lookOf(runAt(old, spot.index));
      return was === lookOf(spot.run) ? [] : [{ ...spot, was }];
    });
  });
  if (new Set(changes.map(({ y }) => y)).size > MOST_CHANGED_ROWS) return undefined;
  const [first] = changes;
  const second = first && changes.find(({ was, run }) => was === lookOf(first.run) && lookOf(run) === first.was);
  if (!first || !second || (first.y !== second.y && first.index !== second.index)) return undefined;
  const isRaised = ({ y, index }: Spot) => byPaper[y]?.some(({ start, end }) => index >= start && index < end);
  if (isRaised(first) !== isRaised(second)) return undefined;

  const line = first.y === second.y ? { y: first.y } : { index: first.index };
  const near = itemsOn(after, line).filter(({ y }) => y >= first.y - ITEM_ROWS && y <= second.y + ITEM_ROWS);
  const count = (spot: Spot) => near.filter(({ run }) => lookOf(run) === lookOf(spot.run)).length;
  // The rarer look, the livelier, or the one taken before. Else: menus open on their first item, so the selection has left it.
  const firstLeads =
    count(second) - count(first) ||
    vividness(first.run.ink) - vividness(second.run.ink) ||
    Number(known?.chosen === lookOf(first.run));
  const [chosen, other] = firstLeads > 0 ? [first, second] : [second, first];
  return { chosen: lookOf(chosen.run), others: lookOf(other.run), line };
}

/** `marks` with the chosen item marked and its fellows not; undefined if that menu is no longer there. */
export function withSelection(rows: StyledRow[], marks: Span[][], selection: Selection): Span[][] | undefined {
  const items = itemsOn(rows, selection.line);
  const others = items.filter(({ run }) => lookOf(run) === selection.others);
  const candidates = items.filter(
    ({ run, y }) => lookOf(run) === selection.chosen && others.some((other) => Math.abs(other.y - y) <= ITEM_ROWS),
  );
  // A title may share the look; it stands above the items.
  const chosen = candidates.filter(
    ({ y }, n) => n === candidates.length - 1 || (n === 0 && y + 1 === candidates[1]?.y),
  );
  if (chosen.length === 0 || candidates.length > 2) return undefined;
  return marks.map((spans, y) => {
    const isOther = ({ start, end }: Span) => others.some((o) => o.y === y && o.index >= start && o.index < end);
    const own = chosen.filter((item) => item.y === y).map((item) => extentOf(rows[y] as StyledRow, item));
    return [...spans.filter((span) => !isOther(span)), ...own];
  });
}

function wordsOf(row: StyledRow, y: number): Spot[] {
  return [...row.text.matchAll(WORDS)].map(({ index }) => ({ y, index, run: runAt(row, index) }));
}

/** The first word of each item. */
function itemsOn(rows: StyledRow[], line: Selection["line"]): Spot[] {
  return rows.flatMap((row, y) => {
    if ("index" in line) return wordsOf(row, y).filter(({ index }) => index === line.index);
    const words = y === line.y ? wordsOf(row, y) : [];
    const continues = ({ index, run }: Spot, previous: Spot | undefined) =>
      previous && lookOf(previous.run) === lookOf(run) && !/ {2}|[/|│]/.test(row.text.slice(previous.index, index));
    return words.filter((word, n) => !continues(word, words[n - 1]));
  });
}

/** Some programs colour each word by itself and leave the spaces plain. Plain text has no edges but its words. */
function extentOf({ text, runs }: StyledRow, { index, run }: Spot): Span {
  if (lookOf(run) === "/") return { start: index, end: index + text.slice(index, run.end).search(/ {2}| [/|│]|$/) };
  let { end } = run;
  for (const next of runs.filter(({ start }) => start >= run.end)) {
    if (lookOf(next) === lookOf(run)) end = next.end;
    else if (text.slice(next.start, next.end) !== " ") break;
  }
  return { start: run.start, end };
}
