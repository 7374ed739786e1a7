// The notes that close a digest: what matters in its gaps, and where it is.

import { fileOfDiff } from "../forms/diff-lines.ts";
import type { Entry } from "../forms/survey.ts";
import { headOf } from "../lines.ts";
import { isUnderRuledHeading } from "./context.ts";
import type { Excerpt } from "./excerpt.ts";
import { WARNS } from "./findings.ts";
import type { Reading } from "./reading.ts";
import { withoutTimes } from "./times.ts";

/** Room for all of them but the list of files. */
export const NOTES_BYTES = 220;
/** Fewer are counted at a glance. */
export const MANY_WARNINGS = 5;
const FILES_BYTES = 1500;
const REPORT_LINES = 20;

export function closingNotes(reading: Reading, excerpt: Excerpt, condense: boolean): string[] {
  const { skipped, warnings, odd } = reading;
  const notes: string[] = [];
  const count = (lines: { line: number }[], what: string, more = "") => {
    const first = lines.reduce((least, { line }) => Math.min(least, line), Number.POSITIVE_INFINITY);
    return lines.length > 0 ? [`${lines.length}${more} more${what} from line ${first}`] : [];
  };
  if (condense) {
    const more = reading.index.passed.some(({ forms }) => forms.has(undefined)) ? "+" : "";
    const unshown = excerpt.without(warnings);
    const hasOthers = reading.warningKinds.some(({ all }) => !all.some(({ line }) => excerpt.has(line)));
    const repeats = !more && unshown.length > 0 && areRepeats(unshown, reading, excerpt);
    const kind = repeats ? ", all repeats" : hasOthers ? ", other kinds too" : "";
    const hidden = count(unshown, "", more).map((text) => text + kind);
    const noun = warnings.every(({ text }) => WARNS.test(text)) ? "warnings" : "findings";
    const isTotal = ({ line, text }: Entry) => excerpt.has(line) && text.includes(` ${warnings.length} warnings`);
    if (hidden.length > 0 || (warnings.length >= MANY_WARNINGS && !reading.totals.some(isTotal)))
      notes.push([`${warnings.length}${more} ${noun}`, ...hidden].join(": "));
    const uncounted = [...odd, ...excerpt.oddRows].filter(([first]) => !excerpt.counts.has((first as Entry).line));
    notes.push(...count(excerpt.without([...new Set(uncounted.flat())]), " odd lines"), ...fileList(reading, excerpt));
  }
  const unshown = excerpt.without(excerpt.missed);
  const lines = new Set(unshown.map(({ line }) => line));
  const missed = unshown.filter((error) => !(lines.has(error.line - 2) && isUnderRuledHeading(error, reading.index)));
  const besides = condense && excerpt.without(reading.errors).length > unshown.length && excerpt.counts.size > 0;
  notes.push(
    ...count(missed, " errors", skipped ? "+" : "").map((text) => (besides ? `${text}, besides those counted` : text)),
  );
  if (skipped) notes.push(`lines ${skipped.first}-${skipped.last} not searched for errors`);
  return notes.map((note) => `[${note}]`);
}

/** Each is the same as a warning that is shown, and so is all around it that may say what it is about. */
function areRepeats(unshown: Entry[], { warnings, index }: Reading, excerpt: Excerpt): boolean {
  const endsReport = (entry: Entry | undefined) =>
    !entry || entry.wording === "warning" || (entry.form?.progress && !entry.form.names);
  const reportOf = ({ line }: Entry) => {
    const lines = endsReport(index.at(line - 1)) ? [line] : [line - 1, line];
    for (let at = line + 1; at <= line + REPORT_LINES && !endsReport(index.at(at)); at++) lines.push(at);
    return lines.map((at) => index.at(at)?.label + withoutTimes(index.head(at), false)).join("\n");
  };
  const said = new Set(warnings.filter(({ line }) => excerpt.has(line)).map(reportOf));
  return unshown.every((warning) => said.has(reportOf(warning)));
}

/** Of a diff, the files that are not shown, each with the line where its part begins. */
export function fileList({ index, document }: Reading, excerpt: Excerpt): string[] {
  const files = index.entries.flatMap(({ line, text, inDiff }) => {
    const file = document && inDiff && !excerpt.has(line) && fileOfDiff(text);
    return file ? [`${file} ${line}`] : [];
  });
  const listed = headOf(`${files.join("\n")}\n`, FILES_BYTES)
    .split("\n")
    .slice(0, -1);
  const rest = files.length > listed.length ? [`${files.length - listed.length} more`] : [];
  return files.length > 0 ? [`files and their lines: ${[...listed, ...rest].join(", ")}`] : [];
}
