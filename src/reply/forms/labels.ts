// A program that passes on the output of others puts a label before each line. A line is judged without it, and shown with it.

import type { Run } from "../../protocol/results.ts";
import { lastLineOf, sliceRuns, textsOf } from "../../protocol/runs.ts";
import { classify } from "../digest/classify.ts";
import { withoutNumbers } from "./words.ts";

const SHAPES = [
  // pnpm's `packages/api test:`, turbo's `api:test:`, git's `remote:`
  String.raw`[.@\w][\w@./-]{0,80}(?:[: ][a-z][\w:.-]{0,40})?:`,
  // concurrently's `[api]` and `[0]`, Maven's `[INFO]`
  String.raw`\[(?:\d\d?|[@a-z][\w@./: -]{0,40})\]`,
  // Compose's `api-1  |`
  String.raw`[a-z][\w.-]{0,60} {1,60}\|`,
  // A step and its seconds in a container's build; a job, a step and the time in GitHub's logs
  String.raw`#\d{1,4} \d{1,5}\.\d{1,3}`,
  String.raw`(?:[^\t\n]{1,100}\t[^\t\n]{1,100}\t)?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z`,
];
const LABEL = new RegExp(`(?:${SHAPES.join("|")})(?: |$)`, "imy");

/** Labels are looked for in so many lines at each end of a log. */
const SAMPLE_LINES = 2000;
/** A field's name recurs too, and a logger's, but not on so many lines `inARow` with `LAYOUT` behind one of them. */
const EVIDENCE = { lines: 10, inARow: 5 };
/** What means something only at the start of a line: nothing, an indent, or a test's mark. */
const LAYOUT = /^($|[ \t✔✓√]|ok |PASS |=== RUN)/;
/** A failed test's mark is evidence enough, as it would otherwise not be known for one. */
const FAILS = /^\s*(not ok |[✖✗✘●] )/;
const MARK_CHARS = 30;
const MOST_SOURCES = 50;

function labelAt(text: string, at = 0): string {
  LABEL.lastIndex = at;
  return LABEL.exec(text)?.[0] ?? "";
}

/** Without whatever may be a label. */
export const unlabelled = (text: string) => text.slice(labelAt(text).length);

/** The same for all lines of one program, and of its numbered copies. */
export const sourceOf = (label: string) => label && withoutNumbers(label).trimEnd();

function sourcesIn(texts: string[]): string[] {
  const found = new Map<string, { lines: number; laidOut?: boolean; fails?: boolean }>();
  let stretch = { source: "", lines: 0, hasLayout: false };
  for (const text of texts) {
    const label = labelAt(text);
    const [source, own] = [sourceOf(label), text.slice(label.length, label.length + MARK_CHARS)];
    if (source !== stretch.source) stretch = { source, lines: 0, hasLayout: false };
    if (!source) continue;
    const seen = found.get(source) ?? { lines: 0 };
    found.set(source, seen);
    seen.lines++;
    stretch.lines++;
    stretch.hasLayout ||= LAYOUT.test(own);
    seen.laidOut ||= stretch.hasLayout && stretch.lines >= EVIDENCE.inARow;
    seen.fails ||= FAILS.test(own);
  }
  return [...found].flatMap(([source, { lines, laidOut, fails }]) =>
    fails || (laidOut && lines >= EVIDENCE.lines) ? source : [],
  );
}

export class Labels {
  readonly #sources: Set<string>;

  constructor(runs: Run[]) {
    const [first, last] = [runs[0]?.first ?? 1, lastLineOf(runs)];
    const start = sliceRuns(runs, first, first + SAMPLE_LINES - 1);
    const end = sliceRuns(runs, Math.max(first + SAMPLE_LINES, last - SAMPLE_LINES));
    const proven = sourcesIn([...start, ...end].flatMap(textsOf));
    // `[ERROR]` is what the line has to say.
    this.#sources = new Set(proven.filter((source) => !classify(source)).slice(0, MOST_SOURCES));
  }

  /** Of the line that starts at `at`, or "". */
  of(text: string, at = 0): string {
    const label = this.#sources.size > 0 ? labelAt(text, at) : "";
    return label && this.#sources.has(sourceOf(label)) ? label : "";
  }
}
