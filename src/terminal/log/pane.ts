// Cuts a side bar off two frames, so that rows which moved beside it can be recognised.

import { cellsOf } from "../width.ts";
import { trimLine } from "./line-store.ts";

export interface Frames {
  before: string[];
  after: string[];
}

/** A row by its columns. A wide character is followed by an empty cell. */
type Cells = string | string[];

const BARS = new Set<string | undefined>("│┃║|");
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
  const edges = edgesOf(after);
  const cut = (cells: Cells = "", from = 0, to?: number) => {
    const part = cells.slice(from, to);
    return trimLine(typeof part === "string" ? part : part.join(""));
  };
  const stays = (from: number, to?: number) =>
    after.filter((cells, y) => cut(cells, from, to) !== cut(before[y], from, to)).length <= MOST_CHANGED_ROWS;
  const right = edges.find((x) => x >= width * NARROWEST && stays(x));
  const edge = edges.findLast((x) => x <= (right ?? width) - width * NARROWEST && stays(0, x));
  if (right === undefined && edge === undefined) return undefined;
  const barred = edge !== undefined && after.filter((cells) => BARS.has(cells[edge])).length >= EDGE_ROWS;
  const pane = (cells: Cells) => cut(cells, (edge ?? 0) + Number(barred), right);
  return { before: before.map(pane), after: after.map(pane) };
}

function edgesOf(rows: Cells[]): number[] {
  const counts: number[] = [];
  for (const cells of rows) {
    for (let x = 0; x < cells.length; x++) {
      const afterGap = cells[x - 1] === " " && cells[x - 2] === " " && cells[x] !== " ";
      if (afterGap || BARS.has(cells[x])) counts[x] = (counts[x] ?? 0) + 1;
    }
  }
  return counts.flatMap((count, x) => (count >= EDGE_ROWS ? x : []));
}

function cellsIn(text: string): Cells {
  if (!/[^ -~\u2500-\u259f]/.test(text)) return text;
  const cells: string[] = [];
  for (const char of text) {
    const width = cellsOf(char);
    if (width === 0 && cells.length > 0) cells[cells.length - 1] += char;
    else cells.push(...(width === 2 ? [char, ""] : [char]));
  }
  return cells;
}
