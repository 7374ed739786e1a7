// Everything that is found out about a log before any of it is chosen.

import type { LogFacts, Run } from "../../protocol/results.ts";
import { isData, listsFile } from "../forms/data.ts";
import { isPaced, isStamped, MOST_RESULTS } from "../forms/progress.ts";
import { type Entry, survey } from "../forms/survey.ts";
import type { Steps } from "../steps.ts";
import { isFine, isVerdict } from "./classify.ts";
import { placeBelow } from "./context.ts";
import { span } from "./excerpt.ts";
import { secondReports } from "./filler.ts";
import { markFindings, type WarningKind, warningKinds } from "./findings.ts";
import { type Kinds, kindsOf } from "./kinds.ts";
import { LineIndex } from "./line-index.ts";
import { listingsIn } from "./listings.ts";
import { MANY_WARNINGS } from "./notes.ts";
import { type Findings, findTrouble, type Trouble } from "./trouble.ts";

export interface Reading extends Kinds, Findings {
  index: LineIndex;
  /** It came bit by bit, as work was done. */
  paced: boolean;
  endsIn: LogFacts["endsIn"];
  /** Lines that report a failed test for the second time. */
  copies: Set<number>;
  /** Data that another command has printed before or after the work. */
  listings: Set<Entry>;
  warningKinds: WarningKind[];
  /** It is a checker's list, whose findings are the `warnings`. */
  listsFindings: boolean;
}

/** More lines than this under an error are work that went on. */
const MOST_ROWS = 100;
/** A failed command has been asked for a diff if that is most of its output, and comes first but for a heading and a list of files. */
const DIFF = { headLines: 2, share: 0.5 };
const DATA_AT_EACH_END = 20;
/** JSON that opens with its time, as in `go test -json`. */
const TIMED_EVENT = /^\{"time": ?"\d{4}-\d\d-\d\dT/i;
/** As `cat a.js missing.js` says. */
const LACKS_FILE = /^[\w-]+: [^:]*: (No such file or directory|Is a directory|Permission denied)$/;
const COMMENT = /^(?:#|\/[/*]|\*)/;
const PLACED_WARNING = /^\s*\S+:\d+: \w*warning: /i;
const MAKE_GIVES_UP = /^g?make(\[\d+\])?: \*\*\*/;
const COMPILER_WARNING = /^(\S+ )?warning(\[\w+\]| [A-Z]+\d+)?: /;

/** `failed`: the program or the shell's command ended badly, so something went wrong whatever the words say. */
export function* readLog(runs: Run[], facts: LogFacts, failed: boolean, asData = false): Steps<Reading> {
  const index = new LineIndex(yield* survey(runs, facts));
  yield;
  const listsFindings = !asData && !facts.lists?.only && markFindings(index.entries);
  const kinds = kindsOf(index, { asData, failed, prompted: facts.endsIn === "prompt" });
  yield;
  // A report of failures or warnings quotes much source. But `diff` fails when it has something to show.
  const errors = index.entries.filter((entry) => isOwnError(entry) && !entry.text.startsWith("{"));
  const reports =
    (errors.length > 0 ? !errors.every(({ text }) => LACKS_FILE.test(text)) : failed && !isOnlyData(index, facts)) ||
    listsFindings ||
    kinds.warnings.filter(({ text }) => COMPILER_WARNING.test(text)).length >= MANY_WARNINGS;
  const document = asData || (kinds.document && (!reports || isDiff(index.entries)));
  const findings = yield* findTrouble(index, (entry) => !document || isOwnError(entry));
  // What a command has listed before it failed without a word of why is what it has found.
  const isUnexplained = failed && findings.errors.every(({ line }) => MAKE_GIVES_UP.test(index.head(line)));
  // A slow checker prints its places and its quotations bit by bit too.
  const quoted = new Set(
    findings.errors.flatMap(({ line, last }) => (placeBelow(line, index) > line ? span(line, last) : [])),
  );
  const [commonest] = kinds.routine.keys();
  for (const [form, lines] of kinds.routine) {
    const isException = form.otherOutcome && form !== commonest;
    const areFindings = isUnexplained && (form.onlyNames || isException) && form.count < MOST_RESULTS;
    const isQuoted = lines.every(({ line }) => quoted.has(line));
    if (areFindings || isQuoted || explains(lines, findings.errors, index)) kinds.routine.delete(form);
  }
  const copies = secondReports({ index, errors: findings.errors, document });
  const paced = isPaced(index.entries, facts);
  const warnings = document ? kinds.warnings.filter((entry) => !asData && isOwnWarning(entry)) : kinds.warnings;
  const own = findings.errors.filter(({ line }) => isOwnError(index.at(line) as Entry));
  const warned = kinds.warnings.filter(isOwnWarning).map(({ line }) => ({ first: line, last: line }));
  const listings = new Set(listingsIn(index, { reports: [...own, ...warned], routine: kinds.routine, failed }, facts));
  const mentions = findings.mentions.filter(({ line }) => !listings.has(index.at(line) as Entry));
  yield;
  return {
    ...kinds,
    ...findings,
    mentions,
    listings,
    warnings,
    warningKinds: warningKinds(warnings),
    listsFindings,
    index,
    document,
    copies,
    paced,
    endsIn: facts.endsIn,
  };
}

/** A checker fails by its status alone, and what it prints is its report. A build that has printed rows goes on to say something. */
function isOnlyData({ entries }: LineIndex, { endsIn }: LogFacts): boolean {
  const lines = entries.slice(0, endsIn === "prompt" ? -1 : undefined).filter(({ text }) => text);
  return [lines.slice(0, DATA_AT_EACH_END), lines.slice(-DATA_AT_EACH_END)].flat().every(isDataLine);
}

/** A log's records have the syntax of data, but their first page explains no failure. */
function isDataLine({ text }: Entry): boolean {
  const isRecord = isStamped(text) || TIMED_EVENT.test(text);
  return /^\s*["[\d]\S*$/.test(text) || (isData(text.slice(-300)) && !isRecord);
}

function isDiff(entries: Entry[]): boolean {
  const head = entries.slice(
    0,
    entries.findIndex(({ inDiff }) => inDiff),
  );
  const share = entries.filter(({ inDiff }) => inDiff).length / entries.length;
  return share >= DIFF.share && head.filter(({ text }) => !listsFile(text)).length <= DIFF.headLines;
}

/** The rows of a failed comparison are much alike, and each may be the one that differs. */
function explains(lines: Entry[], errors: Trouble[], index: LineIndex): boolean {
  const { line, text, form } = lines[0] as Entry;
  const error = errors.findLast((each) => each.line < line);
  if (!error || isFine(text) || (form?.count ?? 0) > MOST_ROWS) return false;
  const isExplaining = (entry: Entry) => errors.some(({ line, last }) => line < entry.line && entry.line <= last);
  if (lines.every(isExplaining)) return true;
  return line <= error.last + 1 && text.search(/\S/) > index.head(error.line).search(/\S/);
}

/** In a document, an error is the program's own only if it stands apart from the text, or is a JSON log's entry. */
function isOwnError({ text, wording, inDiff }: Entry): boolean {
  if (wording !== "sure" || inDiff) return false;
  return text.startsWith('{"') || isVerdict(text) || !(COMMENT.test(text) || /^\s|[;{,]$| = /.test(text));
}

/** Nor is a warning, if it is in a comment, a statement or a row. One that gives its place only looks like a row. */
function isOwnWarning({ text }: Entry): boolean {
  return !COMMENT.test(text) && (PLACED_WARNING.test(text) || !isData(text));
}

/** The numbers of the lines that report an error, for a person to jump to. */
export function* errorLines(runs: Run[]): Steps<number[]> {
  const { errors } = yield* readLog(runs, {}, true);
  return errors.map(({ line }) => line);
}
