// Cuts a side bar off two frames, so that rows which moved beside it can be recognised.

import { cellsOf } from "../width.ts";
import { trimLine } from "./line-store.ts";

export interface Frames {
  before: string[];
  after: string[];
}

const BAR = /[│┃║|]/;
/** A column at which this many rows have a bar, or text after a gap, may be the edge of a pane. */
const EDGE_ROWS = 3;
/** A side bar stays as it is, but for a counter or two. */
const MOST_CHANGED_ROWS = 2;
/** What is narrower than this share of the screen is a column of a table. */
const NARROWEST = 1 / 3;

/** The frames without the widest part, on the right and on the left, that has stayed as it was. */
export function withoutSideBars(frames: Frames): Frames | undefined {
  const [before, after] = [frames.before.map(cellsIn), frames.after.map(cellsIn)];
  const width = Math.max(...after.map((cells) => cells.length));
  const startsPane = (cells: string[], x: number) =>
    BAR.test(cells[x] ?? "") || (cells[x]?.trim() && cells[x - 1] === " " && cells[x - 2] === " ");
  const edges = [...Array(width).keys()].filter(
    (x) => after.filter((cells) => startsPane(cells, x)).length >= EDGE_ROWS,
  );
  const cut = (rows: string[][], from: number, to?: number) =>
    rows.map((cells) => trimLine(cells.slice(from, to).join("")));
  const stays = (from: number, to?: number) => {
    const old = cut(before, from, to);
    return cut(after, from, to).filter((text, y) => text !== old[y]).length <= MOST_CHANGED_ROWS;
  };
  const right = edges.find((x) => x >= width * NARROWEST && stays(x));
  const edge = edges.findLast((x) => x <= (right ?? width) - width * NARROWEST && stays(0, x));
  if (right === undefined && edge === undefined) return undefined;
  const barred = edge !== undefined && after.filter((cells) => BAR.test(cells[edge] ?? "")).length >= EDGE_ROWS;
  const left = (edge ?? 0) + Number(barred);
  return { before: cut(before, left, right), after: cut(after, left, right) };
}

/** A wide character is followed by an empty cell. */
function cellsIn(text: string): string[] {
  const cells: string[] = [];
  for (const char of text) {
    const width = cellsOf(char);
    if (width === 0 && cells.length > 0) cells[cells.length - 1] += char;
    else if (cells.push(char) && width === 2) cells.push("");
  }
  return cells;
}
