// Finds the lines of a log that report an error, and the lines around each that explain it.

import type { LineIndex } from "./line-index.ts";

export interface Trouble {
  /** The line that reports it, and the whole explanation. */
  line: number;
  first: number;
  last: number;
  /** It is worded as tools word errors, and does not merely mention one. */
  sure: boolean;
}

/** Cheap to scan megabytes for; every pattern below contains one of these. */
const CANDIDATE =
  /err(?:or|!|\b)|fail|fatal|panic|exception|traceback|not ok|[✖✗✘×●⨯]|undefined ref|segmentation|abort|denied|no such file|not found|cannot|\*\*\*|critical|assert|killed|refused|timed out|out of memory|^E {2,}/gim;
const SURE = [
  /(^|[\s:\]|])(fatal )?error(\[\w+\]| [A-Z]+\d+)?:|^\s*(\d+:\d+\s+)?error\s|\blevel"?[=:] ?"?(error|fatal)\b|\[error\]/i,
  /(?<![\w./-])(ERROR|ERR!?|FATAL|CRITICAL|PANIC|FAIL(ED|URE)?)(?![\w/-]|\.\w)/,
  /^\W*([\w$]+\.)*\w*(Error|Exception)\b( \[\w+\])?(:|$)|^(Exception in thread|Uncaught|Unhandled|Traceback \()|\b\w+(Error|Exception): /,
  /^\s*(not ok\b|[✖✗✘×●⨯] )|^npm (error|ERR!)|^(fatal|panic)\b|\bpanicked at\b|^E {2,}\S|^\S+: \*\*\* /,
  /undefined reference to|Segmentation fault|^Aborted|^Killed$|Assertion .* failed|: (command )?not found$|: (Permission denied|No such file or directory)/,
];
const MENTION =
  /(?<![\w./-])(errors?|fail(s|ed|ure|ures)?|fatal|cannot|denied|refused|timed out|out of memory|aborted)(?![\w/-]|\.\w)/i;
/** Counts of nothing, as in "0 errors" and "failed: 0". */
const NONE =
  /\b(0|no|zero|without) (\w+ )?(errors?|fail\w*)(\(s\))?|\b(errors?|fail\w*)"?\s*[:= ]\s*(0|none|null|false)\b(?!\.\d)/gi;
/** A test that passed, or a warning, whatever its name or text says. */
const FINE = /^\s*([✔✓√▶]|ok \d|PASS\b|--- PASS|=== RUN|# Subtest)|\bPASSED\b|\.\.\. ok$|\bwarning(\[\w+\])?:/;

/** Stack frames, source excerpts and notes: these explain an error wherever they stand. */
const EXPLAINS =
  /^\s+at |^\s*(Caused by|Suppressed):|^\s+\.\.\. \d+ (more|common)|^\s+File "|^\s*\d* *\|( |$)|^\s*(-->|= (note|help)|[~^]+[~^ ]*$)|(^|: )(note|help):|^E( |$)|^npm (error|ERR!)|^\.\.\.$|^\s*(left|right):|^goroutine \d|^\S+\.py:\d+: \w+$/;
const LEADS_UP =
  /^In file included from |^\s+from \S+:\d+|: (In (\w+ )*(function|constructor|instantiation)|in function|At top level)|:\s+required from/;
/** Further than any real traceback. */
const REACH = 400;
/** Only the start of a line is judged, so that a megabyte of it costs no more. */
const JUDGED_CHARS = 1000;
/** A log with more error lines than this is made of them, and the rest say nothing new. */
const MOST_CANDIDATES = 20_000;

/** `complete` is false if the log had too many candidates to look at them all. */
export function findTrouble(index: LineIndex): { found: Trouble[]; complete: boolean } {
  const isNoise = noiseIn(index);
  const found: Trouble[] = [];
  let covered = 0;
  let candidates = 0;
  for (const run of index.runs) {
    let line = run.first;
    let start = 0;
    for (CANDIDATE.lastIndex = 0; CANDIDATE.test(run.text); CANDIDATE.lastIndex = start) {
      if (++candidates > MOST_CANDIDATES) return { found, complete: false };
      let end = run.text.indexOf("\n", start);
      for (; end < CANDIDATE.lastIndex - 1; end = run.text.indexOf("\n", start), line++) start = end + 1;
      const text = run.text.slice(start, Math.min(end, start + JUDGED_CHARS));
      const kind = line > covered ? classify(text) : undefined;
      if (kind === "mention") found.push({ line, first: line, last: line, sure: false });
      else if (kind) {
        const first = Math.max(covered + 1, leadUp(index, line, text));
        covered = explanationEnd(index, line, text, isNoise);
        found.push({ line, first, last: covered, sure: true });
      }
      start = end + 1;
      line++;
    }
  }
  return { found, complete: true };
}

function classify(line: string): "sure" | "mention" | undefined {
  if (FINE.test(line) || /^\s*\d* *\| /.test(line)) return undefined;
  const text = line.replace(NONE, "");
  return SURE.some((pattern) => pattern.test(text)) ? "sure" : MENTION.test(text) ? "mention" : undefined;
}

function leadUp(index: LineIndex, line: number, text: string): number {
  const above = (n: number) => index.at(line - n)?.slice(0, JUDGED_CHARS) ?? "";
  // pytest: the failing statement, marked `>`, under the test's heading.
  if (/^E {2,}/.test(text)) {
    for (let n = 1; n <= 12; n++) if (/^_+ .* _+$/.test(above(n))) return line - n;
    for (let n = 1; n <= 12; n++) if (above(n).startsWith("> ")) return line - n;
  }
  // Node: the place, the source line, a caret and a blank line.
  if (above(1) === "" && /^\s*\^+$/.test(above(2))) return line - 4;
  if (/^test at \S+:\d+/.test(above(1))) return line - 1;
  // eslint: the file's name stands alone above its problems.
  if (/^\s+\d+:\d+\s+error/.test(text) && /^\S+$/.test(above(1))) return line - 1;
  let n = 0;
  while (n < 8 && LEADS_UP.test(above(n + 1))) n++;
  return line - n;
}

function explanationEnd(index: LineIndex, line: number, text: string, isNoise: (text: string) => boolean): number {
  const depth = text.search(/\S/);
  const traceback = /Traceback \(most recent/.test(text);
  // Rust and Go say what went wrong on the line after the place.
  let last = /panicked at .*:$/.test(text) ? line + 1 : line;
  for (let at = last + 1; at <= line + REACH && at <= last + 2; at++) {
    const next = index.at(at)?.slice(0, JUDGED_CHARS);
    if (next === undefined) break;
    if (next === "") continue;
    const indented = next.search(/\S/) > depth;
    if (traceback && !indented) return at;
    // An excerpt without a gutter shows itself by the marks under it.
    const underlined = /^\s*[~^]+$/.test(index.at(at + 1)?.slice(0, JUDGED_CHARS) ?? "") && at <= line + 3;
    const closes = /^\s*[}\]]$/.test(next) && at === last + 1 && last > line;
    const goFrame = /^\t\S+\.go:\d+/.test(index.at(at + 1) ?? "");
    if (!(EXPLAINS.test(next) || underlined || closes || goFrame || (indented && (traceback || !isNoise(next))))) break;
    last = at;
  }
  return Math.min(last, index.last);
}

/** Tells the lines that the log is mostly made of, such as `   Compiling x`, by their indent and first word. */
function noiseIn(index: LineIndex): (text: string) => boolean {
  const shapeOf = (text: string) => /^\s*\S{0,40}/.exec(text)?.[0].replace(/\d+/g, "0") ?? "";
  const sample = index.sample(50);
  const counts = new Map<string, number>();
  for (const shape of sample.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  return (text) => FINE.test(text) || (counts.get(shapeOf(text)) ?? 0) * 4 > sample.length;
}
