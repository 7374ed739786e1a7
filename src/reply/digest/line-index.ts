// Random access to runs of lines, splitting only the runs that are asked about, and what those lines usually look like.

import type { Run } from "../../protocol/results.ts";
import { lastLineOf, textsOf } from "../../protocol/runs.ts";

/** Only the start of a line is judged, so that a megabyte of it costs no more. */
const JUDGED_CHARS = 1000;
/** What judging a line costs apart from its length, in characters. */
const LINE_EFFORT = 30;
/** Enough places to meet each phase of a build, and enough lines in each to see a pattern that alternates. */
const SAMPLE = { places: 16, lines: 25 };
/** A shape that this share of the sample has is routine. One long traceback stays below it. */
const ROUTINE = { share: 0.07, least: 8 };

/** A line's indent and first word, without its numbers and with any path reduced to a slash. */
export const shapeOf = (text: string) =>
  /^\s*\S{0,80}/
    .exec(text)?.[0]
    .replace(/\d+/g, "0")
    .replace(/[\w.-]+(\/[\w.-]+)+$/, "/") ?? "";

export class LineIndex {
  readonly runs: Run[];
  readonly first: number;
  readonly last: number;
  /** Characters handed out to be judged: a measure of time spent that is the same on every machine. */
  effort = 0;
  readonly #split = new Map<Run, string[]>();
  #run: Run | undefined;
  #routine: Set<string> | undefined;

  constructor(runs: Run[]) {
    this.runs = runs;
    this.first = runs[0]?.first ?? 1;
    this.last = lastLineOf(runs);
  }

  /** Undefined for a line that is not among them, such as an echo. */
  at(line: number): string | undefined {
    const holds = (run: Run | undefined) => run !== undefined && line >= run.first && line < run.first + run.count;
    const run = holds(this.#run) ? this.#run : this.runs.find(holds);
    if (!run) return undefined;
    this.#run = run;
    if (!this.#split.has(run)) this.#split.set(run, textsOf(run));
    return this.#split.get(run)?.[line - run.first];
  }

  /** As much of a line as patterns are run on; empty if there is none. */
  head(line: number): string {
    const text = this.at(line)?.slice(0, JUDGED_CHARS) ?? "";
    this.effort += text.length + LINE_EFFORT;
    return text;
  }

  /** Whether the log is largely made of lines like this one, such as `   Compiling x`. */
  isRoutine(text: string): boolean {
    this.#routine ??= this.#commonShapes();
    return this.#routine.has(shapeOf(text));
  }

  #commonShapes(): Set<string> {
    const step = Math.max(SAMPLE.lines, Math.floor((this.last - this.first) / SAMPLE.places));
    const counts = new Map<string, number>();
    let total = 0;
    for (let start = this.first; start <= this.last; start += step) {
      for (let line = start; line < start + SAMPLE.lines; line++) {
        const shape = shapeOf(this.head(line));
        if (!shape) continue;
        counts.set(shape, (counts.get(shape) ?? 0) + 1);
        total++;
      }
    }
    const least = Math.max(ROUTINE.least, total * ROUTINE.share);
    return new Set([...counts].flatMap(([shape, count]) => (count >= least ? [shape] : [])));
  }
}
