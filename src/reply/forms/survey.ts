// One pass over a log of any size, which gives each line its form and keeps a bounded number of them: the first
// thousands, the last thousand, and in between those that are unlike the forms already known.

import { addTo } from "../../protocol/objects.ts";
import type { LogFacts, Run } from "../../protocol/results.ts";
import { type Line, lastLineOf, sliceRuns, textsOf } from "../../protocol/runs.ts";
import { classify, isFinding, JUDGED_CHARS, type Wording } from "../digest/classify.ts";
import { repeatedLine } from "../lines.ts";
import type { Steps } from "../steps.ts";
import { tableRows } from "./data.ts";
import { DiffLines } from "./diff-lines.ts";
import { Episodes } from "./episodes.ts";
import { KnownForms } from "./known.ts";
import { Labels, sourceOf } from "./labels.ts";
import { type Mined, mine } from "./mine.ts";
import { Outcomes } from "./outcomes.ts";
import { countsTests, HEADING, passedInGreen } from "./passing.ts";
import {
  givesResults,
  hasMeasure,
  isPaced,
  isStamped,
  mayBeChecklist,
  onlyNames,
  reportsProgress,
} from "./progress.ts";
import { wordsOf } from "./words.ts";

export interface Form {
  /** How many lines have it, kept or not. */
  count: number;
  progress: boolean;
  /** It is progress if it is part of a log, but a list of numbered things would look the same. */
  mayBeList: boolean;
  /** Each line has values of its own. */
  results: boolean;
  /** Some number in it varies, and is no counter or time. */
  measures: boolean;
  /** A commoner form differs from it in one word, so it matters how often it came. */
  otherOutcome: boolean;
  /** The form with the same words, in which a number is far higher or lower. */
  otherLevel?: Form;
  /** Its lines are passing tests only if the log is a test run's. */
  mayBeChecklist: boolean;
  /** Its lines are passing tests, or the suites around them, with names of any kind. */
  ofTests: boolean;
  /** Its lines name things, with no counter, clock or verdict: steps that were done, or a checker's findings. */
  onlyNames: boolean;
  /** Each of its lines names what it works on. */
  names: boolean;
  /** Its lines say nothing of what they are about. */
  fixed: boolean;
  /** Its lines begin with the time at which they were logged. */
  stamped: boolean;
  episodes: Episodes;
}

export interface Entry extends Line {
  /** What stands before `text`, where another program has passed the line on. */
  label: string;
  /** Of all that follows the label; `text` may be only its start. */
  length: number;
  wording: Wording | undefined;
  inDiff: boolean;
  form?: Form;
  /** It has the words of a form that was known by then, and this tells how it stands out from that. */
  outlier?: string;
}

/** With its label. */
export function printed({ line, label, text, length }: Entry): Line & { length: number } {
  return { line, text: label + text, length: label.length + length };
}

/** Lines that were not kept. `forms` has undefined if any had no form. */
export interface Passed {
  first: number;
  last: number;
  forms: Set<Form | undefined>;
}

export interface Survey {
  entries: Entry[];
  passed: Passed[];
  /** Its last lines count tests. */
  endsInCount: boolean;
  /** There were too many errors to keep any from these lines. */
  unsearched?: { first: number; last: number };
}

/** Forms are mined from this much at a time, which takes some tens of milliseconds. */
const WINDOW = { lines: 3000, chars: 200_000 };
/** The error that ended a run is near its end. */
export const FINAL_LINES = 1000;
/** Beyond `any`, only errors and what follows them are kept, and beyond `errors` only the final lines. */
const KEPT_CHARS = { any: 4_000_000, errors: 6_000_000 };
/** What keeping a line costs apart from its text, in characters. */
const ENTRY_CHARS = 100;
/** More than a reply can show of one line. */
const LINE_CHARS = 8000;
/** Lines after an error may explain it whatever their form. In a flood of errors, the first few hundred will do. */
const AFTER_ERROR = { lines: 30, errors: 300 };
/** Later lines are tried against the forms that had this share of a window. */
const KNOWN_SHARE = 0.02;
/** A test run's totals are among its last lines. */
const TOTALS_LINES = 50;
const CHARS_PER_STEP = 100_000;

export function* survey(runs: Run[], facts: LogFacts): Steps<Survey> {
  const labels = new Labels(runs);
  const state = new Surveyor(lastLineOf(runs) - FINAL_LINES + 1, facts, totalsOf(runs, labels), labels);
  for (const run of runs) yield* state.read(run);
  state.mineWindow();
  return state;
}

/** Those of the last lines that count tests. */
function totalsOf(runs: Run[], labels: Labels): string[] {
  return sliceRuns(runs, lastLineOf(runs) - TOTALS_LINES)
    .flatMap(textsOf)
    .map((text) => text.slice(labels.of(text).length, JUDGED_CHARS))
    .filter((text) => countsTests(text));
}

/** What has been learned of one program's lines. */
interface Source {
  known: KnownForms<Form>;
  outcomes: Outcomes<Form>;
}

/** Where in a block a line's own text lies. */
interface Span {
  label: string;
  at: number;
  end: number;
}

class Surveyor implements Survey {
  readonly entries: Entry[] = [];
  readonly passed: Passed[] = [];
  unsearched: Survey["unsearched"];
  readonly endsInCount: boolean;
  readonly #finalFrom: number;
  readonly #facts: LogFacts;
  readonly #green: Set<string>;
  readonly #forms = new Map<string, Form>();
  readonly #diff = new DiffLines();
  readonly #labels: Labels;
  readonly #sources = new Map<string, Source>();
  #window: Entry[] = [];
  #windowChars = 0;
  #chars = 0;
  #errors = 0;
  #keepTo = 0;

  constructor(finalFrom: number, facts: LogFacts, totals: string[], labels: Labels) {
    this.#labels = labels;
    this.endsInCount = totals.length > 0;
    this.#green = passedInGreen(facts.green ?? [], totals);
    this.#finalFrom = finalFrom;
    this.#facts = facts;
  }

  *read({ first, count, text }: Run): Steps<void> {
    const same = repeatedLine(text, count) !== undefined;
    const unlabelled = this.#source("").known;
    let pause = 0;
    for (let line = first, at = 0; line < first + count; line++) {
      if (at >= pause) {
        yield;
        pause = at + CHARS_PER_STEP;
      }
      const end = text.indexOf("\n", at);
      const label = this.#labels.of(text, at);
      const start = at + label.length;
      const form = (label ? this.#source(sourceOf(label)).known : unlabelled).formAt(text, start);
      // The rest of a flood of one line is as this one was.
      const lines = same ? Math.max(1, Math.min(first + count, this.#finalFrom) - line) : 1;
      if (form?.episodes.add(line)) this.#keepTo = Math.max(this.#keepTo, line);
      if (this.#keeps(line, text, { label, at: start, end }, form)) {
        if (form) form.count++;
        if (this.#window.length >= WINDOW.lines || this.#windowChars >= WINDOW.chars) {
          this.mineWindow();
          yield;
        }
        at = end + 1;
      } else {
        this.#pass(line, lines, form, end === start);
        line += lines - 1;
        at += lines * (end + 1 - at);
      }
    }
  }

  mineWindow(): void {
    const window = this.#window;
    this.#window = [];
    this.#windowChars = 0;
    const bySource = new Map<string, Entry[]>();
    for (const entry of window) addTo(bySource, sourceOf(entry.label), entry);
    for (const [name, entries] of bySource) this.#mine(entries, name);
  }

  #source(name: string): Source {
    const source = this.#sources.get(name) ?? { known: new KnownForms(), outcomes: new Outcomes() };
    this.#sources.set(name, source);
    return source;
  }

  /** `window` has the lines of one source. */
  #mine(window: Entry[], name: string): void {
    const { known, outcomes } = this.#source(name);
    const plain = ({ wording, inDiff }: Entry) => wording !== "sure" && wording !== "warning" && !inDiff;
    // Lines that stood out from a known form are alike only if they did so in the same way.
    for (const entry of window) entry.outlier = plain(entry) ? known.outlierKind(entry.text) : undefined;
    const textsOfKind = (kind: string) => window.map(({ text, outlier }) => (outlier === kind ? text : undefined));
    const kinds = new Set(window.flatMap(({ outlier }) => outlier ?? []));
    const numbers = window.map(({ line }) => line);
    const all = [...kinds].flatMap((kind) => mine(textsOfKind(kind), this.endsInCount, numbers, this.#green));
    const inTable = tableRows(window.map(({ text }) => text));
    const common: [Mined, Form, Form | undefined][] = [];
    const formOfMined = new Map<Mined, Form>();
    for (const mined of all) {
      const members = mined.members.map((n) => window[n] as Entry);
      const { pattern, isHigh } = mined;
      const key = name + members[0]?.outlier + pattern;
      const form = this.#formFor(key, mined, members);
      const high = isHigh && this.#formFor(`high ${key}`, mined, members);
      const areRows = !mined.passing && inTable[mined.members[0] ?? 0] && !isPaced(members, this.#facts);
      const progress =
        !areRows && reportsProgress(mined, members, this.#facts, window[(mined.members[0] ?? 0) - 1]?.text);
      form.progress ||= progress !== false;
      form.mayBeList &&= progress !== true;
      formOfMined.set(mined, form);
      form.mayBeChecklist &&= mayBeChecklist(mined, members, this.#facts);
      // What a test prints can look like the heading of the next, but has no blank line above it.
      form.ofTests &&= pattern !== HEADING || mined.members.every((n) => window[n - 1]?.text === "");
      form.results = givesResults(mined, members);
      form.measures ||= hasMeasure(mined);
      if (high) {
        Object.assign(high, form, { count: high.count, episodes: high.episodes, otherLevel: form });
        form.otherLevel = high;
      }
      const formOf = (text: string) => (high && isHigh(wordsOf(text)) ? high : form);
      // In a free place, a word for trouble is no name.
      const mentions = members.filter(({ wording }) => wording === "mention").length;
      for (const entry of members) {
        const own = formOf(entry.text);
        own.count++;
        own.episodes.add(entry.line);
        if (!entry.wording || mentions === members.length) entry.form = own;
      }
      if (members.length >= window.length * KNOWN_SHARE) common.push([mined, form, high]);
    }
    for (const form of outcomes.others(formOfMined))
      for (const level of [form, form.otherLevel ?? form]) level.otherOutcome = true;
    for (const each of common) known.add(...each);
  }

  #formFor(key: string, mined: Mined, members: Entry[]): Form {
    const form = this.#forms.get(key) ?? {
      count: 0,
      progress: false,
      mayBeList: true,
      results: false,
      measures: false,
      otherOutcome: false,
      mayBeChecklist: true,
      ofTests: mined.passing && mined.template.length === 0,
      onlyNames: onlyNames(mined, members),
      names: mined.open && !mined.passing,
      fixed: !mined.passing && mined.places.length === 0,
      stamped: isStamped(members[0]?.text ?? ""),
      episodes: new Episodes(),
    };
    this.#forms.set(key, form);
    return form;
  }

  #keeps(line: number, block: string, { label, at, end }: Span, form: Form | undefined): boolean {
    const final = line >= this.#finalFrom;
    const usual = form !== undefined || (end === at && this.passed.at(-1)?.last === line - 1);
    if (usual && !final && line > this.#keepTo) return false;
    if (!final && this.#chars > KEPT_CHARS.errors) {
      this.unsearched = { first: this.unsearched?.first ?? line, last: this.#finalFrom - 1 };
      return false;
    }
    const start = block.slice(at, Math.min(end, at + LINE_CHARS));
    const worded = classify(start.slice(0, JUDGED_CHARS));
    // A test's name may speak of errors.
    const wording = worded === "mention" && this.#green.has(start) ? undefined : worded;
    if (wording === "sure" && this.#errors++ < AFTER_ERROR.errors) this.#keepTo = line + AFTER_ERROR.lines;
    if (!final && line > this.#keepTo && this.#chars > KEPT_CHARS.any && wording !== "sure") return false;
    // A slice would keep its whole block in memory.
    const text = this.passed.length > 0 || end - at > LINE_CHARS ? Buffer.from(start).toString() : start;
    const inDiff = this.#diff.takes(text);
    const entry = {
      line,
      label: label && Buffer.from(label).toString(),
      text,
      length: end - at,
      wording,
      inDiff,
      form,
    };
    const above = this.entries.at(-1);
    if (above?.line === line - 1 && above.wording !== "warning" && isFinding(above.text, text)) above.wording = "sure";
    this.entries.push(entry);
    if (!form) this.#window.push(entry);
    if (!form) this.#windowChars += text.length;
    this.#chars += text.length + ENTRY_CHARS;
    return true;
  }

  #pass(line: number, lines: number, form: Form | undefined, blank: boolean): void {
    if (this.passed.at(-1)?.last !== line - 1) this.passed.push({ first: line, last: line, forms: new Set() });
    const passed = this.passed.at(-1) as Passed;
    passed.last = line + lines - 1;
    if (!blank) passed.forms.add(form);
    if (!form) return;
    form.count += lines;
    form.episodes.extendTo(passed.last);
  }
}
