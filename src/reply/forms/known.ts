// Matches the later lines of a long log against the forms mined from its start, at the cost of one regex a line. A line
// that would have stood out among those first ones matches none, and so is judged afresh.

import { classify } from "../digest/classify.ts";
import type { Mined } from "./mine.ts";
import { type Range, slowFromMs, usualRange } from "./outliers.ts";
import { pathAhead } from "./paths.ts";
import { usualEqualities } from "./relations.ts";
import { lacksValue } from "./strays.ts";
import { durationMsIn, wordsOf } from "./words.ts";

interface Known<Form> {
  pattern: string;
  regex: RegExp;
  /** For each of the regex's groups. */
  ranges: Range[];
  /** What is asked of the whole line, for the few forms that need it. */
  refuses: ((line: string) => unknown)[];
  form: Form;
  formOf?: (line: string) => Form;
}

const MOST_KNOWN = 32;
const NUMBER_AHEAD = String.raw`(?=\D*(\d+(?:\.\d+)?(?:e[-+]\d+)?))`;
/** Most tests' lines have no duration, and are spared a closer look. */
const ENDS_IN_UNIT = /[sc]\W?$/;
const DURATION_CHARS = 24;

export class KnownForms<Form> {
  /** The most recently matched first. */
  #known: Known<Form>[] = [];

  /** `high`: the form of its lines with the higher level, if it has two. */
  add(mined: Mined, form: Form, high: Form | undefined): void {
    const { pattern, isHigh } = mined;
    const formOf = high && isHigh && ((line: string) => (isHigh(wordsOf(line)) ? high : form));
    const known = { pattern, ...testsFor(mined), form, formOf };
    this.#known = [known, ...this.#known.filter((other) => other.form !== form)].slice(0, MOST_KNOWN);
  }

  /** For a line that has a known form's words, but a number out of its range: which, and on which side. Otherwise "". */
  outlierKind(line: string): string {
    for (const { pattern, regex, ranges } of this.#known) {
      regex.lastIndex = 0;
      const match = ranges.length > 0 && regex.exec(`${line}\n`);
      if (match) return `${ranges.map((range, n) => sideOf(range, match[n + 1]))} ${pattern}`;
    }
    return "";
  }

  /** Of the line that starts at `at`. */
  formAt(text: string, at: number): Form | undefined {
    for (let n = 0; n < this.#known.length; n++) {
      const { regex, ranges, refuses, form, formOf } = this.#known[n] as Known<Form>;
      regex.lastIndex = at;
      if (!(ranges.length > 0 ? isWithin(regex.exec(text), ranges) : regex.test(text))) continue;
      if (n > 1) this.#known.unshift(...this.#known.splice(n, 1));
      if (refuses.length === 0 && !formOf) return form;
      const line = text.slice(at, regex.lastIndex - 1);
      return refuses.some((test) => test(line)) ? undefined : (formOf?.(line) ?? form);
    }
    return undefined;
  }
}

const sideOf = ({ least, most }: Range, number = "") => Number(+number > most) - Number(+number < least);

function isWithin(match: RegExpExecArray | null, ranges: Range[]): boolean {
  return match !== null && ranges.every((range, n) => sideOf(range, match[n + 1]) === 0);
}

function testsFor({ pattern, open, lines, words }: Mined): Pick<Known<never>, "regex" | "ranges" | "refuses"> {
  const refuses: Known<never>["refuses"] = open ? [classify] : [];
  if (words.length === 0) {
    const slowMs = slowFromMs(lines);
    refuses.push(
      (line) => ENDS_IN_UNIT.test(line.slice(-2)) && durationMsIn(wordsOf(line.slice(-DURATION_CHARS))) > slowMs,
    );
    return { regex: new RegExp(`${pattern}\n`, "y"), ranges: [], refuses };
  }
  if (open && !lines.some(({ text }) => lacksValue(text))) refuses.push(lacksValue);
  const equalities = usualEqualities(lines, 1);
  const breaksOne = (words: string[]) => !equalities.every((holds) => holds(words));
  if (equalities.length > 0) refuses.push((line) => breaksOne(wordsOf(line)));
  const ranges: Range[] = [];
  const parts = words.map(({ space, word, stays }, n) => {
    const range = stays ? undefined : usualRange(lines, n);
    if (range) ranges.push(range);
    return space + (range ? NUMBER_AHEAD : stays ? "" : pathAhead(lines, n)) + word;
  });
  return { regex: new RegExp(`${parts.join("")}\\n`, "y"), ranges, refuses };
}
