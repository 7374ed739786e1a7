// What a selection from a log always has: its first and last lines, a prompt with its question, and the totals.

import { isData, isStatement, suggestsData } from "../forms/data.ts";
import type { Entry } from "../forms/survey.ts";
import { span } from "./excerpt.ts";
import { copiedLines } from "./filler.ts";
import type { LineIndex } from "./line-index.ts";
import type { Reading } from "./reading.ts";
import { usualRowsIn } from "./records.ts";

const FIRST_LINES = 2;
const LAST_LINES = 3;
/** A prompt, and what says which answer is wanted and what it will do. */
const QUESTION_LINES = 6;
/** What a program says after its data has up to `lines`. It may hold a small table, of fewer `rows`. */
const CLOSING_TEXT = { lines: 20, rows: 10 };
const CLAUSE_END = /(?<=\p{L}),$/u;
/** The totals that count are the last, which stand together. */
const TOTALS_LINES = 6;
/** Totals this near to a document's end are those of the program that printed it. */
const TRAILER_LINES = 15;
const FILLER_CHARS = 60;
/** With this share of rows it is a table, and a last line of another syntax is not part of it. */
const TABLE_SHARE = 0.95;

/** `paged`: the reply is to be the log's first page. */
export function ends(reading: Reading, condense: boolean, paged: boolean): number[] {
  const { index, errors, document, routine, endsIn } = reading;
  const copies = new Set(condense ? copiedLines(reading) : []);
  const ending = lastLines(index).filter((line) => !copies.has(line));
  const present = !condense || !endsIn ? [] : endsIn === "question" ? questionIn(index) : lastLines(index, 1);
  if (paged && document) return [...present, ...afterDocument(ending, index)];
  if (paged) return [...present, ...ending, ...(routine.size > 0 ? (closingText(index) ?? []) : [])];
  // Next to an error, one long routine line at each end says as much as several.
  const isFiller = (line: number) => {
    const { text = "", form } = index.at(line) ?? {};
    return (
      (condense && form && (routine.has(form) || form.progress)) ||
      (errors.length > 0 && text.length > FILLER_CHARS && index.isCommon(text))
    );
  };
  const lines = [...span(index.first, index.first + (condense ? 0 : FIRST_LINES - 1)), ...ending];
  return [...present, ...lines.filter((line) => line === index.first || line === index.last || !isFiller(line))];
}

/** A document may speak of tests and errors itself. */
export function lastTotals({ totals, document, index }: Reading, condense: boolean): Entry[] {
  // A commit's message stands between diffs.
  const hasDiffs = document && index.entries.some(({ inDiff }) => inDiff);
  const isProgramsOwn = ({ line, text }: Entry) =>
    line > index.last - TRAILER_LINES ? !isStatement(text) : !hasDiffs && !/^\s/.test(text) && !suggestsData(text);
  const own = document ? totals.filter((total) => condense && isProgramsOwn(total)) : totals;
  return own.filter(({ line }) => line > (own.at(-1)?.line ?? 0) - TOTALS_LINES);
}

/** The last `count` lines that aren't blank, with the blank ones among them. */
export function lastLines(index: LineIndex, count = LAST_LINES): number[] {
  let first = index.last;
  for (let found = 0; first > Math.max(index.first, index.last - 3 * LAST_LINES); first--) {
    if (index.at(first)?.text && ++found === count) break;
  }
  return span(first, index.last);
}

/** The prompt, whatever it looks like, and the prose that leads up to it. */
function questionIn(index: LineIndex): number[] {
  const prompt = lastLines(index, 1);
  return [...prompt, ...(closingText(index, (prompt[0] ?? 0) - 1) ?? lastLines(index, QUESTION_LINES))];
}

/** The lines up to `last` that follow data or the lines of a log, if they are few. */
function closingText(index: LineIndex, last = index.last): number[] | undefined {
  const isRow = (line: number) => isData(index.at(line)?.text.slice(-300).replace(CLAUSE_END, "") ?? "");
  const end = span(last - CLOSING_TEXT.lines, last).findLast((line) => {
    const { inDiff, form } = index.at(line) ?? {};
    return inDiff || (form?.count ?? 0) > CLOSING_TEXT.lines || span(line - CLOSING_TEXT.rows + 1, line).every(isRow);
  });
  return end === undefined ? undefined : span(end + 1, last);
}

const isSentence = (text: string) => /^\p{L}.* /u.test(text) && !suggestsData(text.slice(-300));

/** A document's own end is on a later page. What follows it is not. */
function afterDocument(lines: number[], index: LineIndex): number[] {
  const texts = index.entries.filter(({ text }) => text);
  const isTable = texts.filter(({ text }) => isData(text.slice(-300))).length >= texts.length * TABLE_SHARE;
  if (isTable) return closingText(index) ?? lines;
  const closing = usualRowsIn(index) && closingText(index);
  if (closing?.some((line) => isSentence(index.at(line)?.text ?? ""))) return closing;
  const isOwn = ({ text = "", inDiff, form }: Partial<Entry> = {}) =>
    inDiff || form !== undefined || /^\s/.test(text) || suggestsData(text);
  return lines.slice(lines.findLastIndex((line) => isOwn(index.at(line))) + 1);
}
