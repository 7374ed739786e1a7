// A program that passes on the output of others puts a label before each line. A line is judged without it, and shown with it.

import { addTo } from "../../protocol/objects.ts";
import type { Run } from "../../protocol/results.ts";
import { lastLineOf, sliceRuns, textsOf } from "../../protocol/runs.ts";
import { classify } from "../digest/classify.ts";

/** A step's seconds in a container's build, and the time in GitHub's logs. */
const TIME = String.raw`(?:(?<=#\d+ )\d{1,5}\.\d{1,3}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z)`;
const SHAPES = [
  // pnpm's `packages/api test:`, turbo's `api:test:`
  String.raw`[.@\w][\w@./-]{0,80}[: ][a-z][\w:.-]{0,40}:`,
  // concurrently's `[api]` and `[0]`, Maven's `[INFO]`
  String.raw`\[(?:\d\d?|[@a-z][\w@./: -]{0,40})\]`,
  // Compose's `api-1  |`
  String.raw`[a-z][\w.-]{0,60} {1,60}\|`,
  // That step's number, or GitHub's job and step
  String.raw`(?:#\d{1,4} |[^\t\n]{1,100}\t[^\t\n]{1,100}\t)?${TIME}`,
];
const LABEL = new RegExp(`(?:${SHAPES.join("|")})(?: |$)`, "imy");
const ITS_TIME = new RegExp(`${TIME} ?$`);

/** Labels are looked for in so many lines at each end of a log. */
const SAMPLE_LINES = 2000;
/** A field's name recurs too, and a logger's, but behind those nothing is laid out as a program's whole output is. */
const EVIDENCE = { lines: 10, passes: 5 };
const LAYOUT = [/^$/, /^\s+[^\s\d]/, /^\S/];
const PASSES = /^\s*([✔✓√]|ok \d+|=== RUN) /;
/** A failed test's mark is evidence enough, as it would otherwise not be known for one. */
const FAILS = /^\s*(not ok |[✖✗✘●] )/;
const JUDGED_CHARS = 100;
const MOST_SOURCES = 50;

function labelAt(text: string, at = 0): string {
  LABEL.lastIndex = at;
  return LABEL.exec(text)?.[0] ?? "";
}

/** Without whatever may be a label. */
export const unlabelled = (text: string) => text.slice(labelAt(text).length);

/** The same for all lines of one program. */
export const sourceOf = (label: string) => label.replace(ITS_TIME, "⏱").trimEnd();

function isOutput(texts: string[]): boolean {
  const isLaidOut = LAYOUT.every((layout) => texts.some((text) => layout.test(text)));
  const passes = texts.filter((text) => PASSES.test(text)).length >= EVIDENCE.passes;
  return (texts.length >= EVIDENCE.lines && (isLaidOut || passes)) || texts.some((text) => FAILS.test(text));
}

export class Labels {
  readonly #sources: Set<string>;

  constructor(runs: Run[]) {
    const [first, last] = [runs[0]?.first ?? 1, lastLineOf(runs)];
    const start = sliceRuns(runs, first, first + SAMPLE_LINES - 1);
    const end = sliceRuns(runs, Math.max(first + SAMPLE_LINES, last - SAMPLE_LINES));
    const bySource = new Map<string, string[]>();
    for (const text of [...start, ...end].flatMap(textsOf)) {
      const label = labelAt(text);
      if (label) addTo(bySource, sourceOf(label), text.slice(label.length, label.length + JUDGED_CHARS));
    }
    // `[ERROR]` is what the line has to say.
    const proven = [...bySource].flatMap(([source, texts]) => (isOutput(texts) && !classify(source) ? source : []));
    this.#sources = new Set(proven.slice(0, MOST_SOURCES));
  }

  /** Of the line that starts at `at`, or "". */
  of(text: string, at = 0): string {
    const label = this.#sources.size > 0 ? labelAt(text, at) : "";
    return label && this.#sources.has(sourceOf(label)) ? label : "";
  }
}
