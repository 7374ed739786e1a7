// A condensed log that lacks nothing but routine lines, for which examples stand.

import { LIMITS } from "../../protocol/limits.ts";
import type { Entry, Form } from "../forms/survey.ts";
import { Excerpt } from "./excerpt.ts";
import { runtimeFrames } from "./frames.ts";
import { examplesOf } from "./kinds.ts";
import { MANY_WARNINGS, NOTES_BYTES } from "./notes.ts";
import { isCounted, showOdd } from "./odd.ts";
import type { Reading } from "./reading.ts";
import { outOfSequence } from "./sequence.ts";
import { stepsAbove, testOpeners } from "./steps-above.ts";

/** Beyond this, a build's warnings are better counted than all read. */
const WARNINGS_BYTES = 2500;

/** Undefined if that is too much. A failure is if it has more than `wholeBytes`. */
export function allButRoutine(
  reading: Reading,
  { room, failed }: { room: number; failed: boolean },
  wholeBytes: number = LIMITS.wholeBytes,
): Excerpt | undefined {
  const { index, routine, odd, errors, warnings, document, copies } = reading;
  const { entries } = index;
  const counted = odd.filter((group) => isCounted(group) && !group[0]?.form?.results);
  const forms = new Set<Form | undefined>([...routine.keys(), ...counted.flatMap(([first]) => first?.form ?? [])]);
  if (index.passed.some((passed) => [...passed.forms].some((form) => !forms.has(form)))) return undefined;
  const long = entries.reduce((sum, { label, length }) => sum + label.length + length + 1, 0) > wholeBytes;
  if (long && !document && (failed || (errors.length > 0 && routine.size > 0))) return undefined;

  const frames = runtimeFrames(document ? [] : entries);
  // In a dump of threads, a library's frames are what was asked for.
  const isTrace = !document && errors.length > 0;
  const isFrame = ({ line }: Entry) => frames.has(line) || (isTrace && index.isInLibrary(line));
  const steps = stepsAbove(reading).flatMap((lines) => lines.map((line) => index.at(line)));
  const examples = new Set<Entry | undefined>([
    ...[...routine.values()].flatMap(examplesOf),
    ...outOfSequence(reading),
    ...steps,
    ...testOpeners(reading, ({ form }) => !forms.has(form)),
  ]);
  const isLeftOut = (entry: Entry | undefined) => forms.has(entry?.form) && !examples.has(entry);
  // Only the line above says what such an outcome is of.
  const needsHeading = ({ form }: Partial<Entry> = {}) => form?.otherOutcome && form.fixed && !forms.has(form);
  // A blank line goes the way of the lines around it.
  const isShown = (entry: Entry, n: number) =>
    entry.text
      ? (!isLeftOut(entry) || needsHeading(entries[n + 1])) && !isFrame(entry)
      : !(forms.has(entries[n - 1]?.form) && isLeftOut(entries[n + 1])) && !copies.has(entry.line + 1);
  const lines = entries.filter(
    (entry, n) => !copies.has(entry.line) && (n === entries.length - 1 || isShown(entry, n)),
  );
  if (lines.some(({ text, length }) => text.length < length)) return undefined;
  const noisy = warnings.length >= MANY_WARNINGS;
  const excerpt = new Excerpt(
    index,
    noisy && routine.size > 0 ? Math.min(room - NOTES_BYTES, WARNINGS_BYTES) : noisy ? room - NOTES_BYTES : room,
  );
  const fits = excerpt.add(
    lines.map(({ line }) => line),
    room,
  );
  return fits && showOdd(counted, excerpt) ? excerpt : undefined;
}
