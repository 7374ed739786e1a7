// The routine line that says what an odd line or an error is about. Left out, the example at the top would pass for it.

import { opensTest } from "../forms/passing.ts";
import type { Entry } from "../forms/survey.ts";
import { SOME_NAME, shapeOf, wordsOf } from "../forms/words.ts";
import { isFine, isVerdict, PLACED } from "./classify.ts";
import { span } from "./excerpt.ts";
import { MOST_SPELT_OUT } from "./kinds.ts";
import { leadOf } from "./line-index.ts";
import type { Reading } from "./reading.ts";

/** So many lines that are the same in each round may stand between its heading and its result. */
const LINES_BETWEEN = 2;

/** For each of a few such lines, the lines from its step to itself. */
export function stepsAbove(reading: Reading): number[][] {
  const remarks = [...reading.odd.flat(), ...reading.warnings].map(({ line }) => line);
  const failures = reading.errors.map(({ first }) => first);
  const lines = [
    ...(remarks.length > MOST_SPELT_OUT ? [] : remarks),
    ...(failures.length > MOST_SPELT_OUT ? failures.slice(0, 1) : failures),
  ];
  return lines.flatMap((line) => {
    const step = stepOf(line, reading);
    return step ? [span(step.line, line)] : [];
  });
}

/** The passing-test lines that open a test, and so say whose the line below them is, where that `isShown`. */
export function testOpeners({ index, routine }: Reading, isShown: (entry: Entry) => boolean): Entry[] {
  const isRoutine = ({ form }: Entry) => form !== undefined && routine.has(form);
  return index.entries.filter((entry) => {
    const below = isRoutine(entry) && opensTest(entry.text) ? index.at(entry.line + 1) : undefined;
    return below?.text && !isRoutine(below) && !isFine(below.text) && !isVerdict(below.text) && isShown(below);
  });
}

/** A heading, where those and results take turns; or else the step before it, if only that names an item. */
function stepOf(line: number, { index, routine }: Reading): Entry | undefined {
  const above = span(line - 1 - LINES_BETWEEN, line - 1).map((each) => index.at(each));
  const step = above.findLast((entry) => !entry?.form?.fixed);
  const form = step?.form;
  const steps = form && !form.ofTests ? routine.get(form) : undefined;
  const text = index.head(line);
  // A compiler's message names its own file.
  if (!step || !steps || PLACED.test(text)) return undefined;
  if (steps.every((each) => index.at(each.line + 1)?.form !== form)) return step;
  const words = wordsOf(text);
  const isStep = words.length === wordsOf(step.text).length && leadOf(text) === leadOf(step.text);
  return form?.names && !isStep && !words.some((word) => shapeOf(word) === SOME_NAME) ? step : undefined;
}
