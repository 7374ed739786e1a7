// Random access to runs of lines, splitting only the runs that are asked about.

import type { Run } from "../protocol/results.ts";
import { lastLineOf, textsOf } from "../protocol/runs.ts";

export class LineIndex {
  readonly runs: Run[];
  readonly first: number;
  readonly last: number;
  #run: Run | undefined;
  #texts: string[] = [];

  constructor(runs: Run[]) {
    this.runs = runs;
    this.first = runs[0]?.first ?? 1;
    this.last = lastLineOf(runs);
  }

  /** Undefined for a line that is not among them, such as an echo. */
  at(line: number): string | undefined {
    const holds = (run: Run | undefined) => run !== undefined && line >= run.first && line < run.first + run.count;
    if (!holds(this.#run)) {
      const run = this.runs.find(holds);
      if (!run) return undefined;
      this.#run = run;
      this.#texts = textsOf(run);
    }
    return this.#texts[line - (this.#run?.first ?? 0)];
  }

  /** Up to `count` lines from each of a few places spread over the whole. */
  sample(count: number): string[] {
    const places = 4;
    return Array.from(
      { length: places },
      (_, n) => this.first + Math.floor(((this.last - this.first) * (2 * n + 1)) / (2 * places)),
    ).flatMap((start) => Array.from({ length: count }, (_, n) => this.at(start + n) ?? []).flat());
  }
}
