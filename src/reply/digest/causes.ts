// Where many tests have failed, tells the first with each cause from those that add only a name.

import { isVerdict } from "./classify.ts";
import { isUnderRuledHeading, namingLine } from "./context.ts";
import { explanationOf, gistOf } from "./gist.ts";
import { type Alike, openingOf, roughOpening, testHeading, withoutAnyNumbers } from "./group.ts";
import { MOST_SPELT_OUT } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

/** `opening`: how its message begins, and `rough` the same without its values. Both are empty for a test that is only named. */
interface Cause {
  opening: string;
  rough: string;
}

/** Up to so many values in one message are a cause each: a 500 among 401s. More are the tests' own. */
const FEW_VALUES = 5;

/** `causes` has all that are no tests' too. Both keep their order, but that a traceback comes after all names. */
export function byCause(groups: Alike[], index: LineIndex): { causes: Alike[]; names: Alike[] } {
  if (groups.length <= MOST_SPELT_OUT) return { causes: groups, names: [] };
  const found = groups.map(({ shown }) => firstExplained(shown, index));
  const values = new Map<string, Set<string>>();
  for (const { cause } of found)
    if (cause) values.set(cause.rough, (values.get(cause.rough) ?? new Set<string>()).add(cause.opening));

  const [causes, names]: [Alike[], Alike[]] = [[], []];
  const known = new Set<string>();
  for (const [n, group] of groups.entries()) {
    const { first, cause } = found[n] ?? {};
    const key = cause && ((values.get(cause.rough)?.size ?? 0) > FEW_VALUES ? cause.rough : cause.opening);
    if (!first || (key && known.has(key))) names.push(group);
    else causes.push({ ...group, shown: [first, ...group.shown.filter((error) => error !== first)] });
    if (key) known.add(key);
  }
  const addsNoName = ({ shown: [first] }: Alike) => Number(first && isUnderRuledHeading(first, index));
  names.sort((a, b) => addsNoName(a) - addsNoName(b));
  return names.length > MOST_SPELT_OUT ? { causes, names } : { causes: groups, names: [] };
}

/** A runner may only name a test at first, and explain it at the end. */
function firstExplained(errors: Trouble[], index: LineIndex): { first?: Trouble; cause?: Cause } {
  for (const first of errors) {
    const cause = causeIn(first, index);
    if (cause?.opening !== "") return { first, cause };
  }
  return {};
}

/** Undefined for an error that is no test's and no traceback. */
function causeIn(error: Trouble, index: LineIndex): Cause | undefined {
  const report = index.head(error.line);
  if (namingLine(error, index) > error.line) {
    // unittest's heading above it has the same cause, and must not stand in for it.
    const gist = `traceback ${gistOf(error, index)}`;
    return { opening: gist, rough: withoutAnyNumbers(gist) };
  }
  if (!isVerdict(report) && testHeading(error, index).length === 0) return undefined;
  const { words, origin } = isVerdict(report) ? explanationOf(error, index) : { words: report, origin: "" };
  const first = openingOf(words);
  return { opening: first && first + origin, rough: first && roughOpening(first) + origin };
}
