// Whether the lines of a form report progress, so that one of them tells as much as all. In doubt they don't.

import type { LogFacts } from "../../protocol/results.ts";
import type { Line } from "../../protocol/runs.ts";
import { afterClock, clockSteps } from "./clock.ts";
import { isData, mayBeListed } from "./data.ts";
import type { Mined } from "./mine.ts";
import { MOST_NEAR_MISSES } from "./outliers.ts";
import { FEWEST_OF_A_FORM } from "./sentences.ts";
import { COMMA_MILLIS, withoutNumbers } from "./words.ts";

/** Lines that were printed as work was done came in several pieces, and slower than any file is read. */
const PACE = { arrivals: 4, ms: 300, msPerLine: 1 };
/** A few lines with a measure in each are results, also if they took time. */
const FEWEST_MEASURES = 25;
/** So are many more, unless they are counted off or stamped as work goes on. */
export const MOST_RESULTS = 150;
/** A bare counter may only number the things that were asked about, as in `bucket-7: 79 objects`. */
const FEWEST_NUMBERED = 60;
const MEASURE = /^[-+$€£]?\d+(?:\.\d+)?(?:%|[kKMGT]?i?B?)[.:]?$/;
/** The name of a field that holds a time without its unit. */
const TIME_FIELD = /^(?:duration|elapsed)/i;
const DURATION = /\d ?[mµun]?s\b/;
const FRACTION = /^\d+(?:\/\d+|(?:\.\d+)?%):?$/;
const NUMBERS = /\d+(?:\/\d+)?/g;
/** Nobody asks to read this many sentences that say the same. */
const FLOOD_LINES = 1500;
/** `migrated table 7` is a report, `line 7` a sample, and a long sentence a text. */
const SENTENCE_WORDS = { least: 2, most: 7 };
const SIDES_OF_A_JUMP = 2;
const COUNTER = { step: 2, exceptions: 0.05 };
const CLOCK_FIRST = new RegExp(
  String.raw`^\W{0,2}(?:time\W+)?(?:\d{4}-\d\d-\d\d[ T]|\w{3} +\d+ )?\d\d:\d\d:\d\d${COMMA_MILLIS}[^|,]* `,
);
/** A heartbeat's lines are at most this far apart on average. Those of a schedule or a listing are further. */
const HEARTBEAT_SECONDS = 60;
const LOG_RECORD = /^\{(?=.*"@?(?:time|timestamp|ts)":)(?=.*"(?:level|severity|msg)":)|^ts=\S+ .*\b(?:level|msg)=/;
/** A debugger's frame, and its function. */
const FRAME = /^#\d+ +(?:0x[\da-f]+ in )?(\S+) \(/;
const VERDICT = /^(?:ok|OK|PASS(?:ED)?|[✔✓√])$/;
const BARE_MARK = /^\s*[✔✓√] | PASSED$/;
/** The dots were printed before the work, so such lines report steps however fast they came. */
const AFTER_DOTS = /\.\. *(?:ok|OK|[Pp]assed|PASS|SUCCESS)$/;
/** So were these words, if they are the same for each name: `db: Refreshing state... [id=7]`. */
const ANNOUNCES = /^\S+: (?=\p{Lu}\p{L}+ing\b)(?:\p{L}+ )?(\p{L}+\.{3})(?: \[.*\])?$/u;
const BARE_NAME = /^\s*[\w./@+~-]+$/;
const PADDED = /^\S*[^\s:] {2,}\S+$/;
const NUMBERED = /^\s*\p{L}* ?\d+[:.)]\s/u;
/** As in `target 7 (cached)` and `part 7 sent (4 MB)`, which are no calls. */
const REMARK = / [[(][\p{L}\d. ]+[\])]$/u;
const ENDS_STATEMENT = /[;{},]$/;
/** English words for work, and for what a text says of things. A line in another language has neither. */
const DEED = /\b(?:\p{L}{2,}(?:ing|ed)(?![:\w])|done|complete|success|wrote|sent|built)/iu;
const OPENS_STEP = /^\W*\p{L}{2,}(?:ing|ed) /u;
/** Work that is announced for each name, and that nobody reads for the names. `Copying` and `Removing` may be what was asked about. */
const OPENS_CHORE = /^ *(?:compil|build|link|download|fetch|extract|unpack|inflat)ing:? /i;
const STATES = /\b(?:is|row)\b/i;
/** A text that numbers its own lines. */
const OWN_LINES = /\bline\b/i;

/** `perhaps`: nothing but a counter speaks for it, which the lines of a file can have too. `above`: the line before the first. */
export function reportsProgress(form: Mined, lines: Line[], facts: LogFacts, above = ""): boolean | "perhaps" {
  const { text } = lines[0] as Line;
  if (form.passing) return true;
  if (lines.length < FEWEST_OF_A_FORM) return false;
  const paced = isPaced(lines, facts) || form.template.includes(ANNOUNCES.exec(text)?.[1] ?? " ");
  const recurses = form.template.includes(FRAME.exec(text)?.[1] ?? " ");
  if (recurses) return lines.length >= FEWEST_MEASURES;
  const counters = form.places.filter(isCounter);
  // Bare names are a listing, however many there are, and however slowly `find` comes upon them.
  if (BARE_NAME.test(text) && (!paced || counters.length === 0)) return false;
  if (isData(text)) return paced && lines.length >= fewestRows(form, text, counters);

  const ticks = CLOCK_FIRST.test(text) || counters.some(([first = ""]) => FRACTION.test(first));
  const fewest = ticks ? FEWEST_MEASURES : counters.length > 0 ? FEWEST_NUMBERED : MOST_RESULTS;
  if (hasMeasure(form) && lines.length < (paced ? fewest : MOST_RESULTS)) return false;
  const counted = counters.length === form.places.length;
  const words =
    [...form.template, ...counters.map(([first]) => first)].join(" ").match(/\p{Lo}{1,2}|\p{L}{2,}/gu)?.length ?? 0;
  // Names that each end in a share are a sorted table.
  const isScore = (value: string) => form.open && !paced && lines.length < MOST_RESULTS && text.endsWith(value);
  // A few numbered steps with a name each, all at once, are a plan.
  const isPlan = form.open && !paced && lines.length < FEWEST_MEASURES;
  if (counters.some(([first = ""]) => FRACTION.test(first) && !isScore(first))) return !isPlan && /\p{L}/u.test(text);
  if (words === 0) return false;
  // The same verdict again and again, all at once, is a field of some records, unless it follows a step.
  if (form.template.some((word) => VERDICT.test(word)))
    return paced || ((form.places.length > 0 || OPENS_STEP.test(above)) && !isColumn(form, lines));
  // A few durations are results, unless a running log counts them off.
  const timed = DURATION.test(text) && !(counters.length > 0 && CLOCK_FIRST.test(text));
  const fewestPaced = timed && onlyNames(form, lines) ? FEWEST_NUMBERED : FEWEST_MEASURES;
  if (paced) return (counted && !timed) || lines.length >= fewestPaced;
  const isChore =
    form.open && form.places.length === 1 && form.template[0] !== "" && OPENS_CHORE.test(text) && !facts.lists?.only;
  if (isChore && lines.length >= FEWEST_NUMBERED) return true;
  if (form.places.length === 0 && isHeartbeat(lines)) return true;
  // Names with a measure each, all at once, are a table of any length.
  if (form.open && counters.length === 0 && hasMeasure(form) && !CLOCK_FIRST.test(text)) return false;
  if (lines.length >= FLOOD_LINES) return words + Number(form.open) >= SENTENCE_WORDS.least;
  const isItem = NUMBERED.test(text) && !(lines.length >= MOST_RESULTS && DEED.test(text));
  const sentence = words >= SENTENCE_WORDS.least && words <= SENTENCE_WORDS.most && !isItem;
  const unbroken = counters.length > 0 && !counters.some((values) => skipsNumbers(values, lines));
  if (!sentence || !counted || !unbroken || lines.length < FEWEST_MEASURES) return false;
  if (mayBeListed(text.replace(REMARK, ""))) return OPENS_STEP.test(text);
  if (DEED.test(text) || DURATION.test(text)) return true;
  return !OWN_LINES.test(text) && ((lines.length >= MOST_RESULTS && !STATES.test(text)) || "perhaps");
}

/** As read from its file: words behind a clock that only goes forward. */
function isHeartbeat(lines: Line[]): boolean {
  if (lines.length < MOST_RESULTS || !/\p{L}{4}/u.test(afterClock(lines[0]?.text ?? "") ?? "")) return false;
  const steps = clockSteps(lines.map(({ text }) => text));
  return (
    steps.every((step) => step > -1) && steps.reduce((sum, step) => sum + step) <= steps.length * HEARTBEAT_SECONDS
  );
}

export const isStamped = (text: string) => CLOCK_FIRST.test(text) || LOG_RECORD.test(text);

/** From how many lines on those with the syntax of rows are a running log: `step 7/600 | loss 1.13`. */
function fewestRows(form: Mined, text: string, counters: string[][]): number {
  if (isStamped(text)) return FEWEST_MEASURES;
  if (form.open || ENDS_STATEMENT.test(text)) return Number.POSITIVE_INFINITY;
  if (counters.some(([first = ""]) => FRACTION.test(first) && first.includes("/")))
    return (text.match(NUMBERS)?.length ?? 0) > counters.length ? MOST_RESULTS : FEWEST_MEASURES;
  const words = form.template.filter((word) => /^\p{L}+$/u.test(word));
  const isNamed = ([first]: string[]) => words.some((word) => text.includes(`${word} ${first}`));
  return counters.some(isNamed) && !hasMeasure(form) ? MOST_RESULTS : Number.POSITIVE_INFINITY;
}

export function onlyNames({ open, passing, places, template }: Mined, lines: Line[]): boolean {
  const stamped = CLOCK_FIRST.test(lines[0]?.text ?? "");
  return open && !passing && !stamped && !places.some(isCounter) && !template.some((word) => VERDICT.test(word));
}

/** Nothing but their mark says that these are tests. A checklist has the same, and so have rows of verdicts. */
export function mayBeChecklist(form: Mined, lines: Line[], facts: LogFacts): boolean {
  const isBare = ({ text }: Line) => (BARE_MARK.test(text) || AFTER_DOTS.test(text)) && !DURATION.test(text);
  if (!form.passing) return false;
  const areSteps = isPaced(lines, facts) || AFTER_DOTS.test(lines[0]?.text ?? "");
  if ((form.marked ?? lines.length) >= (areSteps ? FEWEST_MEASURES : MOST_RESULTS)) return false;
  return lines.every(isBare) && new Set(lines.map(({ text }) => withoutNumbers(text))).size > 1;
}

/** The verdict is the only word after several values, or after padding. */
function isColumn({ template, places }: Mined, lines: Line[]): boolean {
  const isAlone = template.findIndex(Boolean) === template.length - 1;
  return isAlone && lines.length < MOST_RESULTS && (places.length > 1 || PADDED.test(lines[0]?.text ?? ""));
}

/** Rows can lack a number, which their first and last would hide. A count lacks one only where another line stands, or a long one's jump is shown. */
function skipsNumbers(values: string[], lines: Line[]): boolean {
  const steps = stepsOf(values);
  const apart = (n: number) => (lines[n + 1]?.line ?? 0) - (lines[n]?.line ?? 0);
  const [usual, ...others] = new Set(steps.filter((step, n) => step > 0 && apart(n) === 1));
  const skips = steps.flatMap((step, n) => (step > apart(n) * (usual ?? step) ? n : []));
  const areShown = usual === 1 && skips.length <= MOST_NEAR_MISSES && skips.every((n) => apart(n) > SIDES_OF_A_JUMP);
  return others.length > 0 || (skips.length > 0 && !(areShown && lines.length >= MOST_RESULTS));
}

/** Whether each line has values of its own, so that it is no mere sequel to a line of progress above it. */
export function givesResults(form: Mined, lines: Line[]): boolean {
  if (form.places.every(isCounter)) return false;
  return isData(lines[0]?.text ?? "") || (hasMeasure(form) && lines.length < MOST_RESULTS);
}

/** A number that varies, and is neither a counter nor a time. */
export function hasMeasure({ places, template, open }: Mined): boolean {
  // With no name beside it, a number that only rises says how far the work has come.
  const rises = (values: string[]) => !open && values.every((value, n) => n === 0 || +value > Number(values[n - 1]));
  const measures = places.filter(
    (values) => values.every((value) => MEASURE.test(value)) && !isCounter(values) && !rises(values),
  );
  return measures.length > template.filter((word) => TIME_FIELD.test(word)).length;
}

/** It goes up in small steps, though it may start again. */
function isCounter(values: string[]): boolean {
  const steps = stepsOf(values);
  const most = /%|\d\/\d/.test(values[0] ?? "") ? Number.POSITIVE_INFINITY : COUNTER.step;
  const others = steps.filter((step) => !(step >= 0 && step <= most));
  return steps.some((step) => step > 0) && others.length <= steps.length * COUNTER.exceptions;
}

function stepsOf(values: string[]): number[] {
  const numbers = values.map((value) => Number(/\d+/.exec(value)?.[0]));
  return numbers.slice(1).map((number, n) => number - (numbers[n] ?? 0));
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
