// Tells data from a report by its syntax: source, diffs, JSON, rows and listings.

const STATEMENT =
  /[;{},]$| (?:[-+:]?=|=>) |^\s*(?:\/[/*]|\* |<\/?\w|[{}\]]|"[^"]*":|(?:import|export|from|use|#include|at) (?!.* ok$))/;
/** A statement with no sign at its end, whose string may well report progress. */
const CALL = /^\s*(?:[\w.]+\(["'].*\)$|(?:echo|printf|puts) +["'])/;
const ROW =
  /\S ?\| ?\S|\S\t+\S|[^\s,],[^\s,]*,\S|│.*│|^[-dlcbps][-rwxsStT]{9}|^[^\s:]+\.\w+[:-]\d+[:-]|\S {2,}\S.* {2,}\S/;
/** A pair, a tuple, fields between semicolons, or nothing but named values. */
const RECORD = /^[^\s,]+,[^\s,]+$|^\([^,()]+, .*\)$|[^\s;];[^\s;]*;\S|^(?:\w+=\S+ +)+\w+=\S+$/;
/** Common in source, but also in reports. */
const SOURCE_HINT = /[:()[\]]$|^\s*(?:#|--|return\b|end$)|^[^\p{L}]+$/u;
/** An item of a list or a mapping, or a line that opens with a keyword. Each may also begin a report, if that takes time. */
const ITEM = /^\s+[\w-]+: |^\s*(?:[-*] |(?:def|class|func?|fn|function|let|const|var|assert) )/;
const LISTS_FILE = /^(?:Only in |[ A-Z?]{2} \S+$| \S+ +\| +\d|\t(?:[\p{L} ]+: +)?\S+$)/u;
const THOUSANDS = /(?<= )\d{1,3}(?:,\d{3})+(?= |$)/g;
const COLUMN_RULES = /^ *-{2,}(?: +-{2,})+$/;

/** A line of this syntax is taken for progress only if such lines came bit by bit, with a clock or a count. */
export const isData = (text: string) =>
  isStatement(text) || ROW.test(text.replace(THOUSANDS, "0")) || RECORD.test(text);

export const isStatement = (text: string) => STATEMENT.test(text) || CALL.test(text);

/** Source, a list or a bare name would look like this. */
export const mayBeListed = (text: string) => ITEM.test(text) || SOURCE_HINT.test(text) || /^\s*[!-~]+$/.test(text);

/** As diff and git name a file that has changed. */
export const listsFile = (text: string) => LISTS_FILE.test(text);

/** Many such lines make a document. */
export const suggestsData = (text: string) => isData(text) || SOURCE_HINT.test(text);

/** For each line, whether it is a row under a rule for each column: it has a gap where the first column ends. */
export function tableRows(texts: string[]): boolean[] {
  let gap = -1;
  return texts.map((text) => {
    const isRow = text[gap] === " ";
    if (!isRow) gap = COLUMN_RULES.test(text) ? text.indexOf("- ") + 1 : -1;
    return isRow;
  });
}
