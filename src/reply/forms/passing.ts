// The lines of tests that passed. Their names are free text, so only the mark tells their form.

import { withAnyNumbers } from "./words.ts";

const PASS_FIRST = /^\s*(?:[✔✓√▶]|\(pass\)|ok(?: \d+ -| {2})|PASS |--- PASS:|=== RUN|# Subtest:|\[ +(?:OK|RUN) +\])/;
const PASS_LAST = / PASSED(?: +\[ *\d+%\])?$/;
/** Dots of any number lead the eye from a name to its verdict, and perhaps a duration. */
const AFTER_LEADER = String.raw`\.{2,} *(?:ok|OK|[Pp]assed|PASS(?:ED)?|SUCCESS)(?: +[[(]? *[\d.]+ ?(?:[mµ]?s|sec)[)\]]?(?: \(.*CPU\))?)?`;
const PASS_AFTER_LEADER = new RegExp(`(?<!\\.)${AFTER_LEADER}$`);
/** Or a count and padding do, as in `meson test`. */
const IN_COLUMNS = String.raw` *\d+/\d+ \S.* OK {2,}\d+\.\d+s`;
const PASS_IN_COLUMNS = new RegExp(`^${IN_COLUMNS}$`);
/** TAP needs no dash before a name, but then only its plan tells it from other words. */
const TAP = { plan: /^1\.\.\d+$/, passes: /^ok \d+ /, pattern: String.raw`ok \d+ .*` };
/** In TAP, what closes a suite within the run. */
const SUITE_END = String.raw` +(?:1\.\.\d+|type: 'suite')`;
const IS_SUITE_END = new RegExp(`^${SUITE_END}$`);
/** The line has more to say than that it passed: it was not run, it took several tries, or it gives a size or a share. */
const REMARK = /# (?:SKIP|TODO)|\bskipped\b|\((?:flaky|retry x\d)|\bcoverage: \d|[:(] ?[\d.]+ ?(?:[kmg]i?b|%)\)?$/i;
const COUNT_OF_TESTS =
  /\b\d+ (?:tests?|specs?|examples?|pass(?:ed|ing)?|fail(?:ed|ing))\b|^\W*(?:tests?|pass(?:ed)?):? +\d/i;
const COUNTED = /\d+(?= (?:tests?|specs?|examples?|pass))/g;
/** A test's own output starts at the margin. A suite's heading does not, or else has a blank line above it and a green one below. */
const HEADING_INDENT = 2;

/** A heading is known by what follows it, so its pattern matches no line alone. */
export const HEADING = "(?!)";
/** Nor can a pattern tell a line's colour. */
const GREEN = "(?!)green";

/** What the test prints comes below this line. */
export const opensTest = (text: string) => /^(=== RUN|\[ RUN +\]) /.test(text);

/** Other programs tick their steps off too, but they count no tests. */
export const countsTests = (text = "") => COUNT_OF_TESTS.test(text);

/** `green` lines are passing tests if they are most of those that the log's `totals` count, and no more. */
export function passedInGreen(green: string[], totals: string[]): Set<string> {
  const counts = totals.flatMap((text) => text.match(COUNTED) ?? []).map(Number);
  const most = Math.max(0, ...counts);
  return new Set(green.length <= most && green.length > most / 2 ? green.filter((text) => !REMARK.test(text)) : []);
}

/** For each line that tells of a passing test, or is the heading above one, regex source for its form. */
export function passPatterns(texts: (string | undefined)[], green?: Set<string>): (string | undefined)[] {
  const isTap = texts.some((text) => TAP.plan.test(text ?? ""));
  const unmarked = (text: string) =>
    green?.has(text) ? GREEN : isTap && TAP.passes.test(text) && !REMARK.test(text) ? TAP.pattern : undefined;
  const patterns = texts.map((text) => (text ? (passPattern(text) ?? unmarked(text)) : undefined));
  const indent = (n: number) => texts[n]?.search(/\S/) ?? 0;
  let belowIsGreen = false;
  for (let n = texts.length - 2; n >= 0; n--) {
    if (patterns[n + 1] !== HEADING) belowIsGreen = patterns[n + 1] === GREEN;
    const standsOff = indent(n) >= HEADING_INDENT || (belowIsGreen && texts[n] && texts[n - 1] === "");
    if (patterns[n + 1] && !patterns[n] && standsOff && indent(n) < indent(n + 1)) patterns[n] = HEADING;
  }
  return patterns;
}

function passPattern(text: string): string | undefined {
  if (IS_SUITE_END.test(text)) return SUITE_END;
  if (PASS_IN_COLUMNS.test(text)) return IN_COLUMNS;
  const first = PASS_FIRST.exec(text)?.[0].trim();
  const last = first ? undefined : PASS_LAST.exec(text)?.[0];
  if (!(first || last || PASS_AFTER_LEADER.test(text)) || REMARK.test(text)) return undefined;
  if (first) return `[ \\t]*${withAnyNumbers(first)} .*`;
  if (!last) return `.*(?<!\\.)${AFTER_LEADER}`;
  return ".* PASSED(?: +\\[ *\\d+%\\])?";
}
