// The few lines with a value that is unlike all the others in its place, though it has their shape.

import { MOST_NEAR_MISSES, MOST_OTHER_STEPS, type Parsed, STEADY } from "./outliers.ts";
import { domainOf, SOME_NAME, withoutNumbers } from "./words.ts";

/** What programs print where a value is missing: a word for that, a template that was not filled, or nothing. */
const NO_VALUE =
  /(?<![a-zA-Z])(?:undefined|None|NaN|null|nil)(?![a-zA-Z])|\{\{|\$\{|\w\/\/\w|\s@[\w-]+\.[a-z]+\b(?!\/)/;
const TAG = /(?<=\p{L}[:@])v?\d+(?:\.\d+)+$/u;
const DATE = /^\d{4}-\d\d-\d\d(?!T)/;

const asNumbered = (word: string) => (/\d/.test(word) ? withoutNumbers(word) : "");
const tagOf = (word: string) => TAG.exec(word)?.[0] ?? "";
const dateOf = (word: string) => DATE.exec(word)?.[0] ?? "";

export const lacksValue = (text: string) => NO_VALUE.test(text);

export function withoutMissingValues(lines: Parsed[]): Parsed[] {
  const usual = lines.filter(({ text }) => !lacksValue(text));
  return areFew(lines.length - usual.length, lines, MOST_OTHER_STEPS) ? usual : lines;
}

/** Names that are not numbered as the others are, as `report_None.csv`; or another domain, version or date than all have. */
export function withoutStrayParts(lines: Parsed[]): Parsed[] {
  const strayBy = (n: number, partOf: (word: string) => string) => {
    const partIn = (line: Parsed | undefined) => partOf(line?.words[n] ?? "");
    const [first, middle, last] = [lines[0], lines[lines.length >> 1], lines.at(-1)].map(partIn);
    const usual = first === last ? first : middle;
    const others = usual ? lines.filter((line) => partIn(line) !== usual) : [];
    return areFew(others.length, lines, MOST_NEAR_MISSES) ? others : [];
  };
  const strays = (lines[0]?.shapes ?? []).flatMap((shape, n) =>
    (shape === SOME_NAME ? [asNumbered, domainOf, tagOf] : [tagOf, dateOf]).flatMap((partOf) => strayBy(n, partOf)),
  );
  return lines.filter((line) => !strays.includes(line));
}

const areFew = (count: number, all: Parsed[], most: number) => count <= Math.min(most, all.length * (1 - STEADY));
