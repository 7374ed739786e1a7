// Finds the lines of a block that stand out: those that name trouble, and those that begin like no other, in any language.
// It sees all that a full log drops, at the speed of a flood, so regexes pass over the routine lines.

import { addTo } from "../../protocol/objects.ts";
import { literal } from "../../protocol/pattern.ts";

export interface OddLine {
  /** Where it starts in the block's text. */
  at: number;
  form: string;
  /** Its start, with `0` for whatever varies. */
  wording: string;
  trouble: boolean;
}

/** Parts of words in one case are found several times as fast; `NAMES_TROUBLE` then decides. */
const MAY_BE_TROUBLE = /rror|RROR|ERR!|FAIL|[Ff]ail|FATAL|fatal|anic|xception|Trace/g;
const NAMES_TROUBLE =
  /(?<![/_.-]|\b(?:0|no) )(error|err!|exception|\bfail(ed|ure)?|fatal|panic(ked)?|traceback)(?![\w/-]|\.\w|[:=] ?0\b)/i;
/** A server's error differs from its other answers only in a number. That is looked for where a block's `opening` logs a request. */
const REQUESTS = {
  opening: 4000,
  method: /\b(GET|POST|PUT|PATCH|DELETE)\b/,
  failed: /(?:HTTP\/[\d.]+"? |[A-Z] \/\S{0,500} +|status(?:Code|_code)?"?[:=] ?)50[0-4]\b/g,
};
/** A test that passes may have any words in its name. */
const PASSES = /^\s*(ok \d|[✓✔√] |# Subtest: )|(\.\. ?ok| PASSED)\b[^a-z]*$/;
/** A line's form is its start, up to its third word; or up to its first, where the others are ever different; or a mark such as `✓` alone. */
const FORM_WORDS = { usual: 3, few: 1, least: 0 };
const FORM_CHARS = 100;
/** What has a digit or a slash is no word, but a time, a count or a path. Plain ranges match twice as fast as `\S` and `\d`. */
const VARYING = "[^\\0- /-9]*[/-9][^\\0- ]*";
const VARYING_TOKENS = new RegExp(`(?<![^\\0- ])${VARYING}`, "g");
/** A form that two of so many lines share is routine. */
const SAMPLES = 32;
/** A form is rare if it has no more `lines` than this, of which the first are `taken`. */
const RARE = { lines: 12, taken: 3 };
/** With more rare forms than this the text is varied, and with more lines it is not worth reading on. */
const MOST = { rareForms: 24, unusualLines: 600, troubleLines: 200 };

export class OddLines {
  /** The routine forms of the block before, which in a flood often make up all of the next. */
  #routine: RegExp | undefined;

  in(text: string): OddLine[] {
    const worded = linesWith(text, MAY_BE_TROUBLE, (line) => NAMES_TROUBLE.test(line));
    const logsRequests = REQUESTS.method.test(text.slice(0, REQUESTS.opening));
    const failed = logsRequests ? linesWith(text, REQUESTS.failed, (line) => REQUESTS.method.test(line)) : [];
    const found = new Map([...worded, ...failed].map((line) => [line.at, line]));
    for (const at of this.#rareIn(text)) if (!found.has(at)) found.set(at, lineAt(text, at, false));
    return [...found.values()].sort((a, b) => a.at - b.at);
  }

  #rareIn(text: string): number[] {
    if (this.#routine && endOfRoutine(text, 0, this.#routine) === text.length) return [];
    this.#routine = routineIn(text, FORM_WORDS.usual);
    return (
      rareIn(text, this.#routine, FORM_WORDS.usual) ??
      rareIn(text, routineIn(text, FORM_WORDS.few), FORM_WORDS.few) ??
      rareIn(text, routineIn(text, FORM_WORDS.least), FORM_WORDS.least) ??
      []
    );
  }
}

/** The lines of trouble among those that have `sign`, a global regex. */
function linesWith(text: string, sign: RegExp, isTrouble: (line: string) => boolean): OddLine[] {
  const found: OddLine[] = [];
  sign.lastIndex = 0;
  while (found.length < MOST.troubleLines && sign.test(text)) {
    const at = text.lastIndexOf("\n", sign.lastIndex - 1) + 1;
    const end = text.indexOf("\n", at);
    const line = text.slice(at, end);
    if (isTrouble(line) && !PASSES.test(line)) found.push(lineAt(text, at, true));
    sign.lastIndex = end;
  }
  return found;
}

/** A sticky regex for a stretch of lines of the common forms, if any are common. */
function routineIn(text: string, words: number): RegExp | undefined {
  const samples = Array.from({ length: SAMPLES }, (_, n) => text.lastIndexOf("\n", (text.length * n) / SAMPLES) + 1);
  const routine = [...byForm(text, new Set(samples), words)].flatMap(([form, lines]) => (lines.length > 1 ? form : []));
  if (routine.length === 0) return undefined;
  return new RegExp(`(?:(?:${routine.sort().join("|")})[^\\n]*\\n|\\r?\\n)*`, "y");
}

function endOfRoutine(text: string, from: number, routine: RegExp): number {
  routine.lastIndex = from;
  routine.test(text);
  return routine.lastIndex;
}

/** Where the lines of rare forms start, unless the text is too varied for any to be rare. */
function rareIn(text: string, routine: RegExp | undefined, words: number): number[] | undefined {
  if (!routine) return undefined;
  const starts: number[] = [];
  for (let at = 0; at < text.length; at = text.indexOf("\n", at) + 1 || text.length) {
    at = endOfRoutine(text, at, routine);
    if (at < text.length && starts.push(at) > MOST.unusualLines) return undefined;
  }
  const rare = [...byForm(text, starts, words).values()].filter(
    (lines) => lines.length <= RARE.lines && /\p{L}{2}/u.test(headAt(text, lines[0] ?? 0)),
  );
  return rare.length > MOST.rareForms ? undefined : rare.flatMap((lines) => lines.slice(0, RARE.taken));
}

function byForm(text: string, starts: Iterable<number>, words: number): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  const forms = new Map<string, string>();
  for (const at of starts) {
    const head = headAt(text, at);
    const form = forms.get(head) ?? formOf(head, words);
    forms.set(head, form);
    addTo(lines, form, at);
  }
  return lines;
}

function lineAt(text: string, at: number, trouble: boolean): OddLine {
  const head = headAt(text, at);
  return { at, form: formOf(head, FORM_WORDS.usual), wording: head.trim(), trouble };
}

/** The start of the line at `at`, with its newline if that is near, and `0` for whatever varies. */
function headAt(text: string, at: number): string {
  return text.slice(at, Math.min(text.indexOf("\n", at) + 1, at + FORM_CHARS)).replace(VARYING_TOKENS, "0");
}

/** The source of a regex for lines that begin like `head`. */
function formOf(head: string, words: number): string {
  const parts: string[] = [];
  let left = words;
  for (const token of head.match(/[^\0- ]+/g) ?? []) {
    parts.push(token === "0" ? VARYING : literal(token));
    if (/\p{L}/u.test(token)) left--;
    if (left <= 0) break;
  }
  return `[ \\t]*${parts.join("[ \\t]+")}${left > 0 && head.endsWith("\n") ? "[ \\t\\r]*(?=\\n)" : ""}`;
}
