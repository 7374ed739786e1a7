// What each line of a log is: routine, odd among routine lines, a warning or a total; and whether the whole is a document.

import { addTo } from "../../protocol/objects.ts";
import { suggestsData } from "../forms/data.ts";
import { countsTests } from "../forms/passing.ts";
import { FEWEST_OF_A_FORM } from "../forms/sentences.ts";
import type { Entry, Form } from "../forms/survey.ts";
import { withoutNumbers } from "../forms/words.ts";
import type { LineIndex } from "./line-index.ts";

export interface Kinds {
  /** It is mostly source, rows or a diff. */
  document: boolean;
  /** The forms whose lines one example can stand for, the most frequent first, each with its lines. */
  routine: Map<Form, Entry[]>;
  /** Of all the lines, kept or not. */
  routineShare: number;
  /** Lines that interrupt routine ones, grouped by what they say. */
  odd: Entry[][];
  warnings: Entry[];
  totals: Entry[];
}

/** Enough lines to tell a document by, and the share of them that must look like data. */
export const DOCUMENT = { sample: 400, share: 0.4 };
/** In a longer text, a few lines that look like progress are a quotation. */
const LEAST_ROUTINE = { share: 0.25, lines: 40 };
/** Scattered lines of a form with less than this share of the commonest's are exceptions, whatever they report. */
const RARE_SHARE = 0.15;
/** Up to this many lines of one rare form are each news: which tables were skipped, which requests failed. */
export const MOST_SPELT_OUT = 20;
/** Of a message that comes more often, and gives a place. */
export const SAMPLE_PLACES = 3;
/** A longer interruption is a text of its own. */
const LONGEST_INTERRUPTION = 6;
/** Its first lines say what it is, or how the work before it ended. */
const OPENING_LINES = 2;
const TOTAL =
  /\b\d+ (?:tests?|specs?|examples?|pass(?:ed|ing)|fail(?:ed|ing|ures?)|errors?|warnings?|problems?)\b|^\W*(?:tests?(?: run)?|pass(?:ed)?|fail(?:ed|ures)?|total):? +\d+(?:$|,)|^totals? {2,}\d|^ *\d+ (?:pass|fail)$|^\W*(?:skipped|todo|cancelled):? +[1-9]\d*$/i;
const COUNTS_WARNINGS = /\b\d+ warnings?\b/;
const CLOSING_LINES = 6;
const LONGEST_TOTAL = 160;

interface Circumstances {
  asData: boolean;
  failed: boolean;
  /** The last line is a shell's prompt. */
  prompted: boolean;
}

export function kindsOf(index: LineIndex, { asData, failed, prompted }: Circumstances): Kinds {
  const entries = index.entries.filter(({ text }) => text);
  const step = Math.ceil(entries.length / DOCUMENT.sample);
  const sample = entries.filter((_, n) => n % step === 0);
  const data = sample.filter(mayBeData);
  const lines = index.passed.reduce((sum, { first, last }) => sum + last - first + 1, entries.length);
  const countOf = (forms: Iterable<Form>) => [...forms].reduce((sum, { count }) => sum + count, 0);

  const routine = routineForms(entries, index);
  const checklists = [...routine.keys()].filter((form) => form.mayBeChecklist);
  const showsTests = ({ form, text }: Entry) => !form?.mayBeChecklist && countsTests(text);
  if (checklists.length > 0 && !entries.some(showsTests)) for (const form of checklists) routine.delete(form);
  const isList = !failed && isMereList(routine, prompted ? entries.slice(0, -1) : entries);
  if (asData || isList || countOf(routine.keys()) < Math.min(LEAST_ROUTINE.lines, lines * LEAST_ROUTINE.share))
    routine.clear();
  const routineShare = countOf(routine.keys()) / lines;
  const document = routineShare < LEAST_ROUTINE.share && data.length >= sample.length * DOCUMENT.share;
  const rest = entries.filter(({ form, inDiff }) => !inDiff && !(form && routine.has(form)));
  // In a document an indented warning is text, unless it gives its place, points at a quotation, or the program ends by counting its warnings.
  const quotes = document && !entries.slice(-CLOSING_LINES).some(({ text }) => COUNTS_WARNINGS.test(text));
  return {
    document,
    routine,
    routineShare,
    odd: routine.size === 0 ? [] : interruptions(index, ({ form }) => form !== undefined && routine.has(form)),
    warnings: rest.filter(
      ({ wording, text }) =>
        wording === "warning" && !COUNTS_WARNINGS.test(text) && !(quotes && /^\s+(?!\d+:\d+ )[^\s^]/.test(text)),
    ),
    totals: rest.filter(({ text }) => text.length <= LONGEST_TOTAL && TOTAL.test(text)),
  };
}

export function mayBeData({ text, form, inDiff }: Entry): boolean {
  return inDiff || (!form?.progress && suggestsData(text.slice(-300)));
}

/** The lines that stand for a routine form: the first, and of a series of measures also the last. */
export function examplesOf(lines: Entry[]): Entry[] {
  return lines[0]?.form?.measures ? [...lines.slice(0, 1), ...lines.slice(-1)] : lines.slice(0, 1);
}

/** A log of work has more to say than its count: a remark on the way, or how it ended. */
function isMereList(routine: Kinds["routine"], entries: Entry[]): boolean {
  const [commonest, ...others] = routine.keys();
  if (!commonest?.mayBeList || !others.every((form) => form.mayBeList)) return false;
  const recurs = ({ form }: Entry) => form !== undefined && form.count >= commonest.count / 2;
  return entries.slice(entries.findIndex(recurs)).every(recurs);
}

function routineForms(entries: Entry[], { passed, endsInCount }: LineIndex): Map<Form, Entry[]> {
  const members = new Map<Form, Entry[]>();
  const afterPassed = new Set(passed.map(({ last }) => last + 1));
  const before = new Map<Form, (Form | undefined)[]>();
  entries.forEach((entry, n) => {
    if (!entry.form) return;
    addTo(members, entry.form, entry);
    addTo(before, entry.form, afterPassed.has(entry.line) ? undefined : entries[n - 1]?.form);
  });
  const most = [...members.keys()].reduce((count, form) => Math.max(count, form.progress ? form.count : 0), 0);
  const routine = new Set<Form | undefined>();
  for (const [form, earlier] of before) {
    const share = (test: (other: Form | undefined) => boolean) => earlier.filter(test).length / earlier.length;
    const frequent = form.count >= Math.max(FEWEST_OF_A_FORM, most * RARE_SHARE);
    // Suites are few among their tests, and no news for that.
    const ofSuites = form.ofTests && endsInCount;
    // A phase of its own, such as a few downloads before many compilations.
    const together = share((other) => other === form) > 0.5;
    // The further lines of a report that takes several.
    const follows = frequent && !form.results && share((other) => routine.has(other)) > 0.9 && form.count >= most / 2;
    if (form.otherOutcome && form.count <= MOST_SPELT_OUT && form.count < most / 2) continue;
    // In a running log, an outage says the same again and again, or what the usual line says with another outcome.
    const drones = most > 0 && form.stamped && form.count > MOST_SPELT_OUT && (form.fixed || form.otherOutcome);
    const reports = form.progress || (drones && !form.results);
    if (follows || (reports && (frequent || together || ofSuites))) routine.add(form);
  }
  return new Map([...members].filter(([form]) => routine.has(form)).sort(([a], [b]) => b.count - a.count));
}

/**
 * The short stretches of other lines next to `usual` ones and the openings of long ones, apart from errors and warnings,
 * grouped by what they say.
 */
export function interruptions({ entries, passed }: LineIndex, usual: (entry: Entry) => boolean): Entry[][] {
  const groups = new Map<Form | string, Entry[]>();
  const afterPassed = new Set(passed.filter(({ forms }) => !forms.has(undefined)).map(({ last }) => last + 1));
  let stretch: Entry[] | undefined;
  const add = (lines: Entry[]) => {
    if (lines.some(({ wording }) => wording === "warning")) return;
    for (const odd of lines)
      if (odd.wording !== "sure") addTo(groups, odd.form ?? (odd.outlier || withoutNumbers(odd.text)), odd);
  };
  const opening = (lines: Entry[]) => {
    const first = lines.slice(0, OPENING_LINES);
    return first.some(({ wording }) => wording) ? [] : first.filter(({ form }) => !form);
  };
  for (const entry of entries) {
    if (usual(entry) || afterPassed.has(entry.line)) {
      if (stretch) add(stretch.length <= LONGEST_INTERRUPTION ? stretch : opening(stretch));
      stretch = [];
    }
    if (entry.text && !usual(entry)) stretch?.push(entry);
  }
  if (stretch && stretch.length > LONGEST_INTERRUPTION) add(opening(stretch));
  return [...groups.values()];
}
