// Finds text that stands out by what is behind it: reverse video, or a background that is not a window's or the screen's.

import type { Span } from "../../protocol/results.ts";
import { isGrey, type StyledRow, WORD } from "../screen/cells.ts";

/** A stretch of one row with one background, and the connected area that it is part of. */
interface Strip extends Span {
  y: number;
  left: number;
  right: number;
  paper: string;
  area: Strip[];
}

/** A selection of one or two rows is never mistaken for a window. */
const WINDOW_ROWS = 3;

export function highlightsByPaper(rows: StyledRow[]): Span[][] {
  const spans = rows.map((): Span[] => []);
  if (rows.every(({ runs }) => runs.every(({ paper }) => !paper))) return spans;
  const strips = connectedStrips(rows);
  const textOf = ({ y, start, end }: Strip) => rows[y]?.text.slice(start, end) ?? "";
  const cells = new Map<string, number>();
  for (const { paper, left, right } of strips) cells.set(paper, (cells.get(paper) ?? 0) + right - left);
  const [ground] = [...cells].filter(([paper]) => paper !== "!").sort((a, b) => b[1] - a[1])[0] ?? [""];

  const isWindow = (area: Strip[]) => {
    const height = new Set(area.map(({ y }) => y)).size;
    if (height < WINDOW_ROWS) return false;
    // A selection of many rows is all text. A window has a frame, or rows to spare.
    const roomy = area.filter((strip) => strip.right - strip.left > 2 && !textOf(strip).trim()).length * 4 >= height;
    return roomy || area.some((strip) => /[│║┃]/.test(textOf(strip)));
  };
  const raised = new Set<Strip>();
  for (const area of new Set(strips.map((strip) => strip.area))) {
    const paper = area[0]?.paper;
    if (paper === "" && ground !== "" && area.length > 1) continue;
    if (isWindow(area) || (paper === ground && (ground === "" || !isIsland(area, strips)))) continue;
    // The bar between two panes joins their status lines.
    const divides = (strip: Strip) => area.length >= WINDOW_ROWS && textOf(strip) === "|";
    for (const strip of area) if (!divides(strip)) raised.add(strip);
  }
  const worded = strips.filter((strip) => raised.has(strip) && WORD.test(textOf(strip)));
  for (const strip of unchosen(worded, rows)) raised.delete(strip);
  for (const { y, start, end } of raised) spans[y]?.push({ start, end });
  return spans;
}

/** Where every button in a row or item in a column has a background, those that have the usual one. */
function unchosen(strips: Strip[], rows: StyledRow[]): Strip[] {
  const beside = (a: Strip, b: Strip) => a.y === b.y && /^[ |│/]+$/.test(rows[a.y]?.text.slice(a.end, b.start) ?? "");
  const under = (a: Strip, b: Strip) => a.y + 1 === b.y && a.left === b.left;
  const byColumn = strips.toSorted((a, b) => a.left - b.left || a.y - b.y);
  return [...chains(strips, beside), ...chains(byColumn, under)].flatMap((chain) => {
    const alone = chain.filter(({ paper }) => chain.filter((other) => other.paper === paper).length === 1);
    if (new Set(chain.map(({ paper }) => paper)).size !== 2) return [];
    if (alone.length === 1) return chain.filter((strip) => strip !== alone[0]);
    const grey = chain.filter(({ paper }) => !paper.startsWith("!") && isGrey(paper));
    return chain.length === 2 && chain[0]?.y === chain[1]?.y && grey.length === 1 ? grey : [];
  });
}

function chains(strips: Strip[], linked: (a: Strip, b: Strip) => boolean): Strip[][] {
  const all: Strip[][] = [];
  for (const strip of strips) {
    const last = all.at(-1)?.at(-1);
    if (last && linked(last, strip)) all.at(-1)?.push(strip);
    else all.push([strip]);
  }
  return all;
}

/** dialog paints its selection in the colour of the screen behind the box; only the box around it tells them apart. */
function isIsland(area: Strip[], strips: Strip[]): boolean {
  if (area.length >= WINDOW_ROWS) return false;
  return area.every((strip) => {
    const row = strips.filter(({ y }) => y === strip.y);
    const tall = (side: Strip[]) =>
      side.some((other) => other.paper !== strip.paper && other.area.length >= WINDOW_ROWS);
    return tall(row.filter(({ right }) => right <= strip.left)) && tall(row.filter(({ left }) => left >= strip.right));
  });
}

function connectedStrips(rows: StyledRow[]): Strip[] {
  const all: Strip[] = [];
  let above: Strip[] = [];
  rows.forEach(({ runs }, y) => {
    const strips: Strip[] = [];
    for (const { start, end, left, right, paper } of runs) {
      const last = strips.at(-1);
      if (last?.paper === paper) Object.assign(last, { end, right });
      else strips.push({ y, start, end, left, right, paper, area: [] });
    }
    let first = 0;
    for (const strip of strips) {
      strip.area.push(strip);
      while ((above[first]?.right ?? Number.POSITIVE_INFINITY) <= strip.left) first++;
      for (let n = first, other = above[n]; other && other.left < strip.right; other = above[++n]) {
        if (other.paper === strip.paper) join(other.area, strip.area);
      }
      all.push(strip);
    }
    above = strips;
  });
  return all;
}

function join(a: Strip[], b: Strip[]): void {
  if (a === b) return;
  const [large, small] = a.length >= b.length ? [a, b] : [b, a];
  for (const strip of small) {
    strip.area = large;
    large.push(strip);
  }
}
