// Tells data from a report by its syntax: source, diffs, JSON, rows and listings.

const STATEMENT =
  /[;{},]$| (?:[-+:]?=|=>) |^\s*(?:\/[/*]|\* |<\/?\w|[{}\]]|"[^"]*":|(?:import|export|from|use|#include|at) )/;
/** A statement with no sign at its end, whose string may well report progress. */
const CALL = /^\s*(?:[\w.]+\(["'].*\)$|(?:echo|printf|puts) +["'])/;
const ROW =
  /\S ?\| ?\S|\S\t+\S|[^\s,],[^\s,]*,\S|│.*│|^[-dlcbps][-rwxsStT]{9}|^[^\s:]+\.\w+[:-]\d+[:-]|\S {2,}\S.* {2,}\S/;
/** A pair, a tuple, fields between semicolons, or nothing but named values. */
const RECORD = /^[^\s,]+,[^\s,]+$|^\([^,()]+, .*\)$|[^\s;];[^\s;]*;\S|^(?:\w+=\S+ +)+\w+=\S+$/;
/** Common in source, but also in reports. */
const SOURCE_HINT = /[:()[\]]$|^\s*(?:#|--|return\b|end$)|^[^\p{L}]+$/u;
const COLUMN_RULES = /^ *-{2,}(?: +-{2,})+$/;
const DIFF_HEAD = /^(?:diff -|@@+ -\d|--- \S|\+\+\+ \S|index [\da-f]+\.\.)/;
const DIFF_FILE = /^diff (?:--git a\/.* b\/|-.* )(.+)$/;

/** A line of this syntax is never taken for progress. */
export const isData = (text: string) => STATEMENT.test(text) || CALL.test(text) || ROW.test(text) || RECORD.test(text);

/** Many such lines make a document. */
export const suggestsData = (text: string) => isData(text) || SOURCE_HINT.test(text);

/** Whether a line belongs to a diff, given whether the one before it did. */
export function continuesDiff(text: string, inDiff: boolean): boolean {
  if (!inDiff) return /^(?:diff -|@@+ -\d)/.test(text);
  return /^(?:[-+ \\]|$|(?:new|deleted|old) |rename |similarity |Binary )/.test(text) || DIFF_HEAD.test(text);
}

/** For each line, whether it is a row under a rule for each column: it has a gap where the first column ends. */
export function tableRows(texts: string[]): boolean[] {
  let gap = -1;
  return texts.map((text) => {
    const isRow = text[gap] === " ";
    if (!isRow) gap = COLUMN_RULES.test(text) ? text.indexOf("- ") + 1 : -1;
    return isRow;
  });
}

/** The file whose part of a diff this line begins. */
export const fileOfDiff = (text: string) => DIFF_FILE.exec(text)?.[1];
