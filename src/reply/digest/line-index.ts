// The surveyed lines of a log by their numbers, and what those lines usually begin with.

import type { Entry, Survey } from "../forms/survey.ts";
import { JUDGED_CHARS } from "./classify.ts";
import { libraryFrames } from "./frames.ts";

/** What judging a line costs apart from its length, in characters. */
const LINE_EFFORT = 30;
/** Enough places to meet each phase of a build, and enough lines in each to see a pattern that alternates. */
const SAMPLE = { places: 16, lines: 25 };
/** A lead that this share of the sample has is common. One long traceback stays below it. */
const COMMON = { share: 0.07, least: 8 };

export const IN_FILE_ABOVE = /^\s+\d+:\d+\s+(error|warning|[✖⚠])\s/;
const NAMES_FILE = /^\S+$|^\S.*\.\w+$/;
/** The line that opens a paragraph with the place that it is about, as in ShellCheck and OCaml. */
const PLACE_HEADING = { pattern: /^(In|File) \S{1,300} lines? \d+[^:]{0,40}:$/, reach: 6 };

/** A line's indent and first word, without its numbers and with any path reduced to a slash. */
export const leadOf = (text: string) =>
  /^\s*\S{0,80}/
    .exec(text)?.[0]
    .replace(/\d+/g, "0")
    .replace(/[\w.-]+(\/[\w.-]+)+$/, "/") ?? "";

export class LineIndex {
  readonly entries: Entry[];
  readonly passed: Survey["passed"];
  readonly unsearched: Survey["unsearched"];
  readonly endsInCount: boolean;
  readonly first: number;
  readonly last: number;
  /** Characters handed out to be judged: a measure of time spent that is the same on every machine. */
  effort = 0;
  readonly #byLine = new Map<number, Entry>();
  #files: Map<number, number> | undefined;
  #libraryFrames: Set<number> | undefined;
  #common: Set<string> | undefined;

  constructor({ entries, passed, unsearched, endsInCount }: Survey) {
    this.entries = entries;
    this.passed = passed;
    this.unsearched = unsearched;
    this.endsInCount = endsInCount;
    this.first = entries[0]?.line ?? 1;
    this.last = entries.at(-1)?.line ?? 0;
    for (const entry of entries) this.#byLine.set(entry.line, entry);
  }

  /** Undefined for a line that is not among them, such as an echo. */
  at(line: number): Entry | undefined {
    return this.#byLine.get(line);
  }

  /** As much of a line as patterns are run on; empty if there is none. */
  head(line: number): string {
    const text = this.at(line)?.text.slice(0, JUDGED_CHARS) ?? "";
    this.effort += text.length + LINE_EFFORT;
    return text;
  }

  /** The line that names the file of a finding which gives only its line and column, as eslint's do, or no place at all. */
  fileAbove(line: number): number | undefined {
    this.#files ??= filesOfFindings(this.entries);
    return this.#files.get(line) ?? this.placeHeading(line);
  }

  placeHeading(line: number): number | undefined {
    for (let at = line; at >= line - PLACE_HEADING.reach; at--) {
      const text = this.at(at)?.text ?? "";
      if (PLACE_HEADING.pattern.test(text)) return at < line ? at : undefined;
      // The source that it quotes may be an empty line.
      if (text === "" && (at === line || !PLACE_HEADING.pattern.test(this.at(at - 1)?.text ?? ""))) break;
    }
    return undefined;
  }

  /** Whether it lies deep in a stretch of a library's stack frames. */
  isInLibrary(line: number): boolean {
    this.#libraryFrames ??= libraryFrames(this.entries);
    return this.#libraryFrames.has(line);
  }

  /** Whether the log is largely made of lines that begin like this one, such as `   Compiling x`. */
  isCommon(text: string): boolean {
    this.#common ??= this.#commonLeads();
    return this.#common.has(leadOf(text));
  }

  #commonLeads(): Set<string> {
    const step = Math.max(SAMPLE.lines, Math.floor(this.entries.length / SAMPLE.places));
    const counts = new Map<string, number>();
    let total = 0;
    for (let start = 0; start < this.entries.length; start += step) {
      for (const { text } of this.entries.slice(start, start + SAMPLE.lines)) {
        const lead = leadOf(text);
        if (!lead) continue;
        counts.set(lead, (counts.get(lead) ?? 0) + 1);
        total++;
      }
    }
    const least = Math.max(COMMON.least, total * COMMON.share);
    return new Set([...counts].flatMap(([lead, count]) => (count >= least ? [lead] : [])));
  }
}

/** Among a file's findings, other text at the margin is the rest of a message. */
function filesOfFindings(entries: Entry[]): Map<number, number> {
  const files = new Map<number, number>();
  let file: number | undefined;
  let isAmongFindings = false;
  for (const { line, text } of entries) {
    if (IN_FILE_ABOVE.test(text)) isAmongFindings = true;
    else if (!isAmongFindings || text === "" || NAMES_FILE.test(text.slice(0, JUDGED_CHARS))) {
      file = /^\S/.test(text) ? line : undefined;
      isAmongFindings = false;
    }
    if (isAmongFindings && file !== undefined) files.set(line, file);
  }
  return files;
}
