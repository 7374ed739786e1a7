// Output too long to show whole: its first lines, its distinct errors with what explains them, and its last lines.

import type { Run } from "../../protocol/results.ts";
import { sizeOf } from "../lines.ts";
import { Excerpt, span } from "./excerpt.ts";
import { type Alike, groupAlike, namingLine } from "./group.ts";
import { LineIndex } from "./line-index.ts";
import { findTrouble, lastInterruption, type Trouble } from "./trouble.ts";

const FIRST_LINES = 2;
const LAST_LINES = 3;
const FILLER_CHARS = 60;
/** Enough to recognise a line, to read a line of source, and for an error's message. */
const LINE_BYTES = { plain: 200, explaining: 300, error: 500 };
/** An explanation longer than `bytes` keeps its two ends and its causes. A second error like it gets only `again`. */
const EXPLANATION = { bytes: 3000, again: 600, head: 12, tail: 8, afterCause: 2, leadUp: 10 };
/** Lines that only mention trouble: more of them are shown where nothing reports it outright. */
const MENTIONS = { alone: 4, besideErrors: 2 };
/** Kept back from earlier explanations for each error still to come, so that its own line fits. */
const REPORT_BYTES = 200;
/** For the closing notes. */
const NOTES_BYTES = 120;
/** What the fixed parts can take, each with a cut mark and a gap. */
export const SMALLEST_DIGEST_BYTES = 2000;

/** `failed`: the program or the shell's command ended badly, so something went wrong whatever the words say. */
export function digest(runs: Run[], room: number, failed = false): string[] {
  const index = new LineIndex(runs);
  const excerpt = new Excerpt(index, room - NOTES_BYTES);
  const { found, skipped } = findTrouble(index);
  const errors = found.filter(({ sure }) => sure);
  const ending = lastLines(index);
  // Next to an error, one long routine line at each end says as much as several.
  const isFiller = (line: number) =>
    errors.length > 0 && index.head(line).length > FILLER_CHARS && index.isRoutine(index.head(line));
  const ends = [...span(index.first, index.first + FIRST_LINES - 1), ...ending];
  const framing = ends.filter((line) => line === index.first || line === index.last || !isFiller(line));
  excerpt.add(framing, () => LINE_BYTES.plain);

  const addsSomething = (text: string) => errors.length === 0 || (/\S +\S/.test(text) && !index.isRoutine(text));
  const mentions = found.filter(({ sure, line }) => !sure && addsSomething(index.head(line)));
  const odd = failed && errors.length === 0 && lastInterruption(index, index.last - ending.length);
  const more = skipped ? "+" : "";
  const missed = show(groupAlike(odd ? [odd] : errors, index), excerpt, index, more);
  const unseen = mentions.filter(({ line }) => !excerpt.has(line));
  const most = errors.length > 0 ? MENTIONS.besideErrors : MENTIONS.alone;
  if (missed.length === 0) show(groupAlike(unseen, index).slice(0, most), excerpt, index, more);

  const body = excerpt.lines();
  const next = missed.reduce((least, { line }) => Math.min(least, line), index.last);
  if (missed.length > 0) body.push(`[${missed.length}${more} more errors from line ${next}]`);
  if (skipped) body.push(`[lines ${skipped.first}-${skipped.last} not searched for errors]`);
  return body;
}

/** Returns the errors that there was no room for. */
function show(groups: Alike[], excerpt: Excerpt, index: LineIndex, more: string): Trouble[] {
  const missed: Trouble[] = [];
  for (const [n, { shown, repeats }] of groups.entries()) {
    const keptBack = n === 0 ? 0 : Math.min(excerpt.left, (groups.length - n - 1) * REPORT_BYTES);
    for (const trouble of shown) {
      const naming = namingLine(trouble, index);
      const bytesOf = (line: number) => (line === naming ? LINE_BYTES.error : LINE_BYTES.explaining);
      const most = Math.min(excerpt.left - keptBack, trouble === shown[0] ? EXPLANATION.bytes : EXPLANATION.again);
      const fits = (lines: number[]) =>
        lines.reduce((sum, line) => sum + Math.min(sizeOf(index.head(line)), bytesOf(line)), 0) <= most;
      const choices = excerpt.left < REPORT_BYTES ? [] : explanations(trouble, naming, index).filter(fits);
      if (![...choices, [naming]].some((lines) => excerpt.tryToAdd(lines, bytesOf))) missed.push(trouble);
    }
    const last = shown.at(-1);
    const others = repeats.filter(({ line }) => !excerpt.has(line));
    if (others.length === 0) continue;
    const end = last && span(last.line, last.last).findLast((line) => excerpt.has(line));
    if (end === undefined || !excerpt.tryToNote(end, `[${others.length}${more} more like it]`)) missed.push(...others);
  }
  return missed.filter(({ line }) => !excerpt.has(line));
}

function lastLines(index: LineIndex): number[] {
  let first = index.last;
  for (let count = 0; first > Math.max(index.first, index.last - 3 * LAST_LINES); first--) {
    if (index.at(first) && ++count === LAST_LINES) break;
  }
  return span(Math.max(first, index.first + FIRST_LINES), index.last);
}

/** The ways to explain an error, fullest first. */
function explanations({ line, first, last }: Trouble, naming: number, index: LineIndex): number[][] {
  const matching = (lines: number[], pattern: RegExp) => lines.filter((n) => pattern.test(index.head(n)));
  const leadUp = span(first, line - 1);
  // Of a long lead-up: its heading, and the lines that give a place, a failing statement or its arguments.
  const pointers = new Set([first, ...matching(leadUp, /^> |^\w+ = |^\S+:\d+:( in \S+| +required from here)?$/)]);
  const above = leadUp.length <= EXPLANATION.leadUp ? leadUp : leadUp.filter((n) => pointers.has(n) || n >= line - 3);
  // The frames of Node's own machinery say nothing about the program.
  const internal = new Set(matching(span(line + 2, last), /^\s+(at node:|.* \(node:\S+\)( \{)?$)/));
  const below = span(line, last).filter((n) => internal.size <= 2 || !internal.has(n));
  const causes = matching(below, /^\s*(Caused by|\[cause\])/);
  const ends = below.filter(
    (n) =>
      n <= line + EXPLANATION.head ||
      n > last - EXPLANATION.tail ||
      (n > naming - EXPLANATION.tail && n <= naming) ||
      causes.some((cause) => n >= cause && n <= cause + EXPLANATION.afterCause),
  );
  const core = naming > line ? span(Math.max(line, naming - 3), naming) : below.slice(0, 3);
  return [[...above, ...below], [...above, ...ends], [...above.slice(-1), ...core], core];
}
