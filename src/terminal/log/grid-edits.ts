// What the control sequences that move the cursor or edit rows do to a grid.

import type { Grid } from "./grid.ts";

/** Where a sequence sends the cursor, if it is one that does. `n` and `column` are its parameters. */
export function targetOf(grid: Grid, final: string, n: number, column: number): { x: number; y: number } | undefined {
  const { y } = grid;
  const x = Math.min(grid.x, grid.cols - 1);
  const above = Math.max(y - n, y >= grid.top ? grid.top : 0);
  const below = Math.min(y + n, y <= grid.bottom ? grid.bottom : y + n);
  if (final === "A") return { x, y: above };
  if (final === "B") return { x, y: below };
  if (final === "C" || final === "a") return { x: x + n, y };
  if (final === "D") return { x: x - n, y };
  if (final === "E") return { x: 0, y: below };
  if (final === "F") return { x: 0, y: above };
  if (final === "G" || final === "`") return { x: n - 1, y };
  if (final === "H" || final === "f") return { x: column - 1, y: n - 1 };
  if (final === "d") return { x, y: n - 1 };
  if (final === "e") return { x, y: y + n };
  return undefined;
}

export function edit(grid: Grid, final: string, parameter: number): void {
  const n = parameter || 1;
  if (final === "K") eraseInRow(grid, parameter);
  else if (final === "J") eraseInGrid(grid, parameter);
  else if (final === "S") grid.scrollUp(n);
  else if (final === "T") grid.insertRows(grid.top, n);
  else if ("XP@LM".includes(final)) {
    grid.x = Math.min(grid.x, grid.cols - 1);
    editAtCursor(grid, final, n);
  }
}

export function eraseInGrid(grid: Grid, how: number): void {
  if (how === 2) grid.clear();
  else if (how < 2) {
    grid.mayRedraw();
    eraseInRow(grid, how);
    if (how === 0) grid.eraseRows(grid.y + 1, grid.rows.length);
    else grid.eraseRows(0, grid.y);
  }
}

function editAtCursor(grid: Grid, final: string, n: number): void {
  const { x, y, row, cols } = grid;
  if (final === "X") row.erase(x, x + n);
  else if (final === "P") row.remove(x, n);
  else if (final === "@") row.insert(x, Math.min(n, cols), cols);
  else if (y >= grid.top && y <= grid.bottom) {
    if (final === "L") grid.insertRows(y, n);
    else grid.removeRows(y, n);
    grid.x = 0;
  }
}

function eraseInRow({ row, x }: Grid, how: number): void {
  if (how === 1) row.erase(0, x + 1);
  else if (how <= 2) row.erase(how === 0 ? x : 0);
  if (how === 2 || (how === 0 && x === 0)) row.wrapped = false;
}
