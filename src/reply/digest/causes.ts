// Where many tests have failed, tells the first with each cause from those that add only a name.

import { withoutQuoted } from "../forms/words.ts";
import { isVerdict } from "./classify.ts";
import { namingLine } from "./context.ts";
import { explanationOf, gistOf } from "./gist.ts";
import { type Alike, testHeading, withoutAnyNumbers } from "./group.ts";
import { MOST_SPELT_OUT } from "./kinds.ts";
import type { LineIndex } from "./line-index.ts";
import type { Trouble } from "./trouble.ts";

/** `causes` has all that are no tests' too. Both keep their order. */
export function byCause(groups: Alike[], index: LineIndex): { causes: Alike[]; names: Alike[] } {
  const [causes, names]: [Alike[], Alike[]] = [[], []];
  const known = new Set([""]);
  for (const group of groups) {
    // A runner may only name a test at first, and explain it at the end.
    const explained = group.shown.find((error) => roughCause(error, index) !== "");
    const cause = explained ? roughCause(explained, index) : "";
    if (!explained || (cause !== undefined && known.has(cause))) names.push(group);
    else causes.push({ ...group, shown: [explained, ...group.shown.filter((error) => error !== explained)] });
    if (cause) known.add(cause);
  }
  return names.length > MOST_SPELT_OUT ? { causes, names } : { causes: groups, names: [] };
}

/** How its message opens. Empty for a test that is only named, and undefined for an error that is no test's and no traceback. */
function roughCause(error: Trouble, index: LineIndex): string | undefined {
  const report = index.head(error.line);
  if (namingLine(error, index) > error.line) return withoutAnyNumbers(gistOf(error, index));
  if (!isVerdict(report)) return testHeading(error, index).length > 0 ? withoutValues(report) : undefined;
  const { words, origin } = explanationOf(error, index);
  return words && withoutValues(words.trim().split("\n", 1)[0] ?? "") + origin;
}

const withoutValues = (text: string) => withoutAnyNumbers(withoutQuoted(text));
