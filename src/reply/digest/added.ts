// The lines that a rerun has and the last run had not, shown or left out: as a rule, what was printed to find the fault.

import type { Entry } from "../forms/survey.ts";
import { span } from "./excerpt.ts";
import { hashOf, withoutIncidentals } from "./ranks.ts";
import type { Reading } from "./reading.ts";

/** The last run's lines by their hash, and whether each was added to an earlier run. */
export type RunLines = ReadonlyMap<number, boolean>;

/** These bound the time and the memory. */
const MOST = { lines: 2000, chars: 200 };
/** With more of its lines new than this, it is another command's log. */
const ADDED_SHARE = 0.5;

/** `added` has the new lines, and then those that were new before, so that they stay in sight. An error and its lead-up have a rank instead. */
export function addedLines(reading: Reading, earlier: RunLines): { added: Entry[]; lines: RunLines } {
  const { index, errors, routine } = reading;
  // The edit between two runs is a command too.
  if (errors.length === 0) return { added: [], lines: earlier };
  const entries = index.entries.filter(({ text, form }) => text && !(form && routine.has(form)));
  if (entries.length > MOST.lines) return { added: [], lines: new Map() };

  const hashed = entries.map((entry) => ({ entry, hash: hashOf(withoutIncidentals(entry.text.slice(0, MOST.chars))) }));
  const fresh = hashed.filter(({ hash }) => !earlier.has(hash));
  const isRerun = fresh.length <= hashed.length * ADDED_SHARE;
  const ranked = new Set(errors.flatMap(({ first, line }) => span(first, line)));
  const added = (isRerun ? [...fresh, ...hashed.filter(({ hash }) => earlier.get(hash))] : []).filter(
    ({ entry }) => !ranked.has(entry.line),
  );
  return {
    added: added.map(({ entry }) => entry),
    lines: new Map([
      ...hashed.map(({ hash }) => [hash, false] as const),
      ...added.map(({ hash }) => [hash, true] as const),
    ]),
  };
}
