// Data beside a failure, as from `cat a.py; pytest`. It was asked for, and a digest of the failure alone would cut it up.
// Syntax cannot tell it from what a build prints, so the command line says whether there is any, and the lines where it ends.

import type { LogFacts } from "../../protocol/results.ts";
import { listsFile } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import { DOCUMENT, type Kinds, mayBeData } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

/** A file may end in some prose, and the next program opens with some. */
const MARGIN_LINES = 20;
/** A file comes within so many `arrivals`, and an interpreter then takes `ms` to start. */
const PAUSE = { arrivals: 2, ms: 100 };

interface Work {
  /** Errors and warnings. */
  reports: Pick<Trouble, "first" | "last">[];
  routine: Kinds["routine"];
  /** Then the last command has listed nothing, or has not run. */
  failed: boolean;
}

/** The data before the first report or routine line, and after the last. */
export function listingsIn({ entries }: LineIndex, { reports, routine, failed }: Work, facts: LogFacts): Entry[] {
  const { lists, arrivals = [] } = facts;
  if (!lists || lists.only) return [];
  const from = reports.reduce((least, { first }) => Math.min(least, first), Number.POSITIVE_INFINITY);
  const to = reports.reduce((most, { last }) => Math.max(most, last), 0);
  const isWork = ({ line, form }: Entry) => (form !== undefined && routine.has(form)) || (line >= from && line <= to);
  const begins = entries.findIndex(isWork);
  const before = lists.first ? entries.slice(0, begins < 0 ? undefined : begins) : [];
  const after = lists.last && !failed ? entries.slice(entries.findLastIndex(isWork) + 1) : [];
  const early = arrivals.filter(({ line }, n) => (arrivals[n + 1]?.line ?? line + 1) > (entries[0]?.line ?? 0));
  const resumed = early.slice(1, PAUSE.arrivals + 1).find(({ at }, n) => at - (early[n]?.at ?? at) >= PAUSE.ms);
  const atOnce = before.filter(({ line }) => line < (resumed?.line ?? 0)).length;
  return [
    ...before.slice(0, Math.max(atOnce, dataLines(before))),
    ...after.slice(after.length - dataLines(after.toReversed())),
  ];
}

/** The length of the stretch from the first line on in which data most outweighs the rest. */
function dataLines(entries: Entry[]): number {
  let best = { length: 0, weight: 0 };
  let weight = 0;
  for (const [n, entry] of entries.entries()) {
    if (entry.text) weight += Number(mayBeData(entry) || listsFile(entry.text)) - DOCUMENT.share;
    if (weight > best.weight) best = { length: n + 1, weight };
  }
  return entries.length - best.length <= MARGIN_LINES ? entries.length : best.length;
}
