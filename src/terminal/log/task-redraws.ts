// turbo gives each task a terminal and puts a label before its lines. A task that redraws its last lines does not know
// that another's have come among them.

import type { Grid } from "./grid.ts";

const LABEL = /^[@\w][\w@./-]*:[a-z][\w:.-]*:(?= |$)/i;
const LONGEST_LABEL = 100;
const MOST_TASKS = 100;
/** No word of a live summary, which says `1 failed`. */
const TROUBLE = /[Ee]rror\b|FAIL/;

export class TaskRedraws {
  /** The labels of the tasks that have redrawn. Their lines are as a rule a frame that is about to be replaced. */
  readonly #redrawing = new Set<string>();

  /** The cursor is about to go up to row `to`. Whether it passes lines of another task that are to be kept. */
  wipeOthers({ row, rows, y }: Grid, to: number): boolean {
    const own = row.cells.length <= LONGEST_LABEL ? row.text().trimEnd() : "";
    if (LABEL.exec(own)?.[0] !== own) return false;
    if (this.#redrawing.size < MOST_TASKS) this.#redrawing.add(own);
    return rows.slice(Math.max(0, to), y).some((above) => {
      const text = above.wrapped ? "" : above.text();
      const label = LABEL.exec(text)?.[0] ?? "";
      return text.trim() !== "" && label !== own && (!this.#redrawing.has(label) || TROUBLE.test(text));
    });
  }
}
