// Finds the lines of a log that report an error, each with the lines around it that explain it.

import { type Entry, FINAL_LINES } from "../forms/survey.ts";
import type { Steps } from "../steps.ts";
import { isLogged } from "./classify.ts";
import { explanationEnd, explanationStart } from "./context.ts";
import type { LineIndex } from "./line-index.ts";

export interface Trouble {
  /** The line that reports it, and the whole explanation. */
  line: number;
  first: number;
  last: number;
  /** It is an entry in the log of a program that went on. */
  logged?: boolean;
}

export interface Findings {
  errors: Trouble[];
  /** Lines that only speak of trouble, outside any explanation. */
  mentions: Trouble[];
  /** Lines that were passed over, in a log with too many errors to follow them all. */
  skipped?: { first: number; last: number };
}

/** Following errors takes about 0.2 s for this much, which covers thousands of them. */
const MOST_EFFORT = 3_000_000;
const EFFORT_PER_STEP = 200_000;

/** `counts`: whether a line's words are the program's own, and not those of a text that it prints. */
export function* findTrouble(index: LineIndex, counts: (entry: Entry) => boolean): Steps<Findings> {
  const found: Findings = { errors: [], mentions: [], skipped: index.unsearched };
  const resume = index.last - FINAL_LINES + 1;
  let covered = 0;
  let paused = 0;
  for (const entry of index.entries) {
    const { line, wording } = entry;
    if (line <= covered || !wording || wording === "warning" || !counts(entry)) continue;
    if (index.effort > MOST_EFFORT && line < resume) {
      found.skipped = { first: Math.min(line, found.skipped?.first ?? line), last: resume - 1 };
    } else if (wording === "mention") found.mentions.push({ line, first: line, last: line });
    else {
      const first = explanationStart(index, line, covered);
      covered = explanationEnd(index, line, covered);
      found.errors.push({ line, first, last: covered, logged: isLogged(index.head(line)) });
    }
    if (index.effort < paused + EFFORT_PER_STEP) continue;
    paused = index.effort;
    yield;
  }
  return found;
}
