// Whether the lines of a form report progress, so that one of them tells as much as all. In doubt they don't.

import type { LogFacts } from "../../protocol/results.ts";
import type { Line } from "../../protocol/runs.ts";
import { isData } from "./data.ts";
import { FEWEST_OF_A_FORM, type Mined } from "./mine.ts";

/** Lines that were printed as work was done came in several pieces, and slower than any file is read. */
const PACE = { arrivals: 4, ms: 300, msPerLine: 1 };
/** A few lines with a measure in each are results, also if they took time. */
const FEWEST_MEASURES = 25;
/** Nobody asks to read this many sentences that say the same. */
const FLOOD_LINES = 1500;
/** `migrated table 7` is a report, `line 7` a sample, and a long sentence a text. */
const SENTENCE_WORDS = { least: 2, most: 7 };
const COUNTER = { step: 2, exceptions: 0.05 };
const CLOCK_FIRST = /^\W{0,2}(?:time\W+)?(?:\d{4}-\d\d-\d\d[ T]|\w{3} +\d+ )?\d\d:\d\d:\d\d[^|,]* /;
const VERDICT = /^(?:ok|OK|PASS(?:ED)?|[✔✓√])$/;
const NUMBERED = /^\s*\p{L}* ?\d+[:.)]\s/u;

export function reportsProgress(form: Mined, lines: Line[], facts: LogFacts): boolean {
  const { text } = lines[0] as Line;
  if (form.passing) return true;
  if (lines.length < FEWEST_OF_A_FORM) return false;
  const paced = isPaced(lines, facts);
  if (isData(text)) return paced && CLOCK_FIRST.test(text) && lines.length >= FEWEST_MEASURES;

  const counters = form.places.filter(isCounter);
  const counted = counters.length === form.places.length;
  const words =
    [...form.fixed, ...counters.map(([first]) => first)].join(" ").match(/\p{Lo}{1,2}|\p{L}{2,}/gu)?.length ?? 0;
  if (counters.some(([first]) => /^\d+(?:\/\d+|(?:\.\d+)?%):?$/.test(first ?? ""))) return /\p{L}/u.test(text);
  if (words === 0) return false;
  if (form.fixed.some((word) => VERDICT.test(word))) return true;
  if (paced) return counted || form.open || lines.length >= FEWEST_MEASURES;
  if (lines.length >= FLOOD_LINES) return words + Number(form.open) >= SENTENCE_WORDS.least;
  const sentence = words >= SENTENCE_WORDS.least && words <= SENTENCE_WORDS.most && !NUMBERED.test(text);
  return sentence && counted && counters.length > 0 && lines.length >= FEWEST_MEASURES;
}

/** It goes up in small steps, though it may start again. */
function isCounter(values: string[]): boolean {
  const numbers = values.map((value) => Number(/\d+/.exec(value)?.[0]));
  const steps = numbers.slice(1).map((number, n) => number - (numbers[n] ?? 0));
  const most = /%|\d\/\d/.test(values[0] ?? "") ? Number.POSITIVE_INFINITY : COUNTER.step;
  const others = steps.filter((step) => !(step >= 0 && step <= most));
  return steps.some((step) => step > 0) && others.length <= steps.length * COUNTER.exceptions;
}

export function isPaced(lines: Line[], { arrivals = [] }: LogFacts): boolean {
  const times = new Set<number>();
  let n = 0;
  for (const { line } of lines) {
    while ((arrivals[n + 1]?.line ?? Number.POSITIVE_INFINITY) <= line) n++;
    times.add(arrivals[n]?.at ?? 0);
  }
  const ms = Math.max(...times) - Math.min(...times);
  return times.size >= PACE.arrivals && ms >= Math.max(PACE.ms, lines.length * PACE.msPerLine);
}
