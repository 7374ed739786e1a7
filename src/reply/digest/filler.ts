// The lines that explain no failure, however near to one they stand.

import type { Entry } from "../forms/survey.ts";
import { isFine, isFinelyTimed, isVerdict } from "./classify.ts";
import { LINE_BYTES, span } from "./excerpt.ts";
import { runtimeFrames } from "./frames.ts";
import { isCounted } from "./odd.ts";
import type { Reading } from "./reading.ts";

/** What a program says in its first lines, before it sets to work, is its banner. */
const BANNER_LINES = 16;
/** The source that a compiler quotes. Beside an error, a warning can do without it. */
const GUTTER = /^\s*\d* \|/;
/** A form with this many lines, and this share of the log, is noise. */
const FLOOD = { lines: 100, share: 0.1 };

export function fillerIn(reading: Reading): (entry: Entry) => boolean {
  const { index, routine, odd, errors, warnings } = reading;
  const lines = new Set([...runtimeFrames(index.entries), ...copiedLines(reading)]);
  for (const { line } of errors.length > 0 ? warnings : []) {
    for (let n = line + 1; GUTTER.test(index.at(n)?.text ?? ""); n++) lines.add(n);
  }
  const work = Math.min(...[...routine.values()].map(([first]) => first?.line ?? 0));
  // A test's verdict is not explained by what came before the tests.
  const cause = errors.find(({ line }) => !isVerdict(index.head(line)))?.first ?? Number.POSITIVE_INFINITY;
  const banner = errors.length > 0 && work < index.first + BANNER_LINES && work < cause ? work : 0;
  const counted = new Set(odd.filter(isCounted).map(([first]) => first?.form));
  const flood = Math.max(FLOOD.lines, index.entries.length * FLOOD.share);
  return ({ form, text, line, wording }) =>
    text !== "" &&
    (lines.has(line) ||
      line < banner ||
      (wording === undefined && form !== undefined && (routine.has(form) || counted.has(form) || form.count > flood)) ||
      (wording !== "warning" && isFine(text.slice(0, LINE_BYTES.plain))));
}

/** Many tools report each failed test twice. These are the lines of the second report that are the same as the first's. */
export function* copiedLines({ index, errors }: Reading): Generator<number> {
  const originals = new Map<string, number>();
  for (const { line, first, last } of errors) {
    const text = index.head(line);
    if (!isVerdict(text)) continue;
    const original = originals.get(text) ?? line;
    originals.set(text, original);
    let same = 0;
    while (original < line && line + same <= last && index.at(line + same)?.text === index.at(original + same)?.text)
      same++;
    // It may be from a later run, and then its own line is news.
    if (line + same > last) yield* span(isFinelyTimed(text) ? first : line + 1, last);
  }
}
