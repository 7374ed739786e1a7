// The routine lines whose place is news, though their form is not.

import { addTo } from "../../protocol/objects.ts";
import { MOST_NEAR_MISSES, STEADY } from "../forms/outliers.ts";
import type { Entry, Form } from "../forms/survey.ts";
import { span } from "./excerpt.ts";
import { MOST_SPELT_OUT, SAMPLE_PLACES } from "./kinds.ts";
import type { Reading } from "./reading.ts";

/** The line that names a record is looked for this far above one of its steps. */
const RECORD_LINES = 6;

export function outOfSequence(reading: Reading): Entry[] {
  return [...turns(reading), ...brokenRecords(reading), ...lastRecord(reading)].flatMap(
    (line) => reading.index.at(line) ?? [],
  );
}

const isStep = ({ routine }: Reading, form: Form | undefined) =>
  form !== undefined && routine.has(form) && !form.ofTests;

/** Where a form sets in again after another, which one gap for both would hide. */
function turns(reading: Reading): number[] {
  const { routine, index } = reading;
  const passedTo = new Set(index.passed.map(({ last }) => last));
  const steps = [...routine.keys()].filter((form) => isStep(reading, form));
  // A build goes through its phases again for each of its parts.
  if (!steps.some(({ stamped, fixed, otherOutcome }) => stamped || fixed || otherOutcome)) return [];
  return steps
    .flatMap((form) => form.episodes.returns)
    .filter((line) => passedTo.has(line - 1) || isStep(reading, index.at(line - 1)?.form));
}

/** Where forms follow one another in a fixed order, the few records that lack a step, repeat one or swap two. */
function brokenRecords(reading: Reading): number[] {
  const { routine, index } = reading;
  const breaks = [...routine].flatMap(([form, lines]) => {
    const bySuccessor = new Map<Form, number[]>();
    for (const { line } of isStep(reading, form) ? lines : []) {
      const next = index.at(line + 1)?.form;
      // A form's first line begins another phase.
      if (next && isStep(reading, next) && routine.get(next)?.[0]?.line !== line + 1) addTo(bySuccessor, next, line);
    }
    const [usual, ...others] = [...bySuccessor].sort(([, a], [, b]) => b.length - a.length);
    const rare = others.flatMap(([, where]) => where);
    const isCycle = usual && usual[0] !== form && usual[1].length > MOST_SPELT_OUT;
    return isCycle && rare.length <= Math.min(MOST_SPELT_OUT, usual[1].length * (1 - STEADY)) ? rare : [];
  });
  const shown = breaks.sort((a, b) => a - b).slice(0, breaks.length > MOST_NEAR_MISSES ? SAMPLE_PLACES : undefined);
  return shown.flatMap((line) => [...(recordUpTo(line, reading) ?? [line]), line + 1]);
}

/** The log ends in a step that does not say what it is of, and so not how far the work has come. */
function lastRecord(reading: Reading): number[] {
  const { index } = reading;
  const form = index.at(index.last)?.form;
  return (form?.fixed && isStep(reading, form) && recordUpTo(index.last, reading)) || [];
}

/** The lines from its heading on, if it has one. */
function recordUpTo(line: number, reading: Reading): number[] | undefined {
  const formAt = (each: number) => reading.index.at(each)?.form;
  const heading = span(line - RECORD_LINES, line).findLast((above) => !formAt(above)?.fixed);
  return heading !== undefined && isStep(reading, formAt(heading)) ? span(heading, line) : undefined;
}
