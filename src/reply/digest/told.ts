// What a reader was shown of the last runs in a session, and which lines of a new run repeat that.

import { addTo } from "../../protocol/objects.ts";
import { unlabelled } from "../forms/labels.ts";
import type { Entry } from "../forms/survey.ts";
import { wordsOf } from "../forms/words.ts";
import type { RunLines } from "./added.ts";
import { isError, isVerdict } from "./classify.ts";
import { PYTEST_HEADING } from "./context.ts";
import type { Ranks } from "./ranks.ts";
import { hasChanged, isOtherDate, isSchedule, type Times, timesIn, withoutTimes } from "./times.ts";

/** The lines that each of the last few replies showed, without their times; the latest first. */
export type Replies = readonly string[];

export interface Told {
  replies: Replies;
  ranks: Ranks;
  lines: RunLines;
}

export const NOTHING_TOLD: Told = { replies: [], ranks: new Map(), lines: new Map() };

/** Enough for a few other commands between two runs. No reply stands for more than 16,000 bytes of shown lines. */
const REMEMBERED_REPLIES = 4;
/** A reply that has this many lines of an earlier one, or its first, is a later run of the same thing. */
const SHARED_LINES = 2;
/** One side of a comparison. */
const COMPARED = /^\s*[-+<>] |^E /;
/** A test's name between two rules, and a name in a numbered list, which goes on in the next line. */
const RULED_HEADING = /^-{3,} .+ -{3,}$/;
const LIST_NUMBER = /^\s*\d+\) /;
const PYTEST_FILE = /^\S+\.py(?=:\d+:)/;

export interface Comparison {
  repeated: Set<number>;
  /** Lines that the last run's reply left out of its banner, and that are the same again. */
  spared: Set<number>;
  replies: Replies;
}

/** Stands before a line of the banner that was not shown. */
const SPARED = "\x01";
/** Stands between a line, the milliseconds that it says something took, and its clock time. */
const TOOK = "\x02";
/** Stands where lines were left out. */
const GAP = "\0";

/**
 * `banner`: those of its first lines that the reply leaves out. `shown`: the lines that the reply would show whole, in order. A line is repeated if it follows the same line as it did
 * in the last run, so that an explanation is never credited to another failure. `exact`: the lines that explain an error,
 * where a time may be the value that was wrong. `paced`: the lines came bit by bit.
 */
export function compareWithTold(
  shown: Entry[],
  banner: Entry[],
  told: Replies,
  { exact, paced }: { exact: Set<number>; paced: boolean },
): Comparison {
  const keyOf = ({ line, label, text }: Entry) =>
    text && label + withoutTimes(text, exact.has(line) || COMPARED.test(text));
  const items = shown.flatMap((entry, n) => [
    ...(n > 0 && shown[n - 1]?.line !== entry.line - 1 ? [{ key: GAP, line: 0, ms: 0, clock: "" }] : []),
    { key: keyOf(entry), line: entry.line, ...timesIn(entry.text) },
  ]);
  const keys = items.map(({ key }) => key);
  const worded = new Set(keys.filter((key) => /\p{L}/u.test(key)));
  const [opening] = worded;
  const isEarlierRun = (reply: string) => {
    const lines = toldLines(reply).map(({ key }) => key);
    return lines[0] === opening || new Set(lines.filter((key) => worded.has(key))).size >= SHARED_LINES;
  };
  const earlier = told.filter(isEarlierRun);
  const oldItems = earlier[0] === undefined ? [] : toldLines(earlier[0]);
  const old = oldItems.map(({ key }) => key);
  const places = new Map<string, number[]>();
  for (const [n, key] of old.entries()) if (worded.has(key)) addTo(places, key, n);

  const byClock = isSchedule(items, oldItems, paced);
  const [tests, oldTests] = [testsOf(keys), testsOf(old)];
  // A reply can hold two runs, and the second may change back what the first has changed.
  const changed = new Set<number>();
  // Under a failed test, `as before` speaks of that test's own report.
  const repeats = (n: number, oldAt: number) =>
    isSame(items[n], oldItems[oldAt], byClock) && !changed.has(oldAt) && (!tests[n] || oldTests[oldAt] === tests[n]);

  const repeated = new Set<number>();
  for (let n = 0; n < keys.length; ) {
    const starts = (places.get(keys[n] ?? "") ?? []).filter((start) => repeats(n, start));
    const matches = starts.map((start) => {
      let length = 0;
      while (repeats(n + length, start + length)) length++;
      return { start, length, differs: (old[start + length] ?? GAP) !== GAP };
    });
    // A line that stood in several places vouches only for what followed it in all of them.
    const longest = Math.max(0, ...matches.map(({ length }) => length));
    const length = Math.min(longest, ...matches.filter(({ differs }) => differs).map(({ length }) => length));
    const same = items.slice(n === 0 && starts[0] === 0 ? 0 : n + 1, n + length);
    // The lines on both sides of one that has gone are shown, or it would seem to be there still.
    const loses = matches.some(
      (match) => match.length === length && hasGone(old, match.start + length, keys, n + length),
    );
    const edge = loses ? same.findLast(({ key }) => worded.has(key)) : undefined;
    for (const { line } of same) if (line && line !== edge?.line) repeated.add(line);
    n += Math.max(1, length);
    for (const match of matches) {
      const oldAt = match.start + length;
      if (oldTests[oldAt - 1] !== tests[n - 1]) continue;
      for (let k = 0; n + k < keys.length && oldAt + k < old.length && !places.has(keys[n + k] ?? ""); k++)
        if (keys[n + k] !== old[oldAt + k]) changed.add(oldAt + k);
    }
  }
  const sparedKey = (entry: Entry) => SPARED + keyOf(entry);
  const spared = shown.filter((entry) => entry.text && old.includes(sparedKey(entry)));
  const others = told.filter((reply) => !earlier.includes(reply));
  const known = items
    .filter(({ line }) => !spared.some((entry) => entry.line === line))
    .map(({ key, ms, clock }) => (ms || clock ? [key, ms, clock].join(TOOK) : key));
  const latest = [...known, GAP, ...[...banner, ...spared].map(sparedKey)].join("\n");
  return {
    repeated,
    spared: new Set(spared.map(({ line }) => line)),
    replies: worded.size === 0 ? told : [latest, ...others].slice(0, REMEMBERED_REPLIES),
  };
}

/** The lines of a remembered reply, without their times and indents. */
export function textsTold(reply: string): string[] {
  return toldLines(reply).map(({ key }) => key.trim());
}

/** `reply` as if those of its texts had been left out. */
export function withoutTexts(reply: string, unwanted: (text: string) => boolean): string {
  const texts = textsTold(reply);
  return reply
    .split("\n")
    .map((line, n) => (texts[n] && unwanted(texts[n]) ? GAP : line))
    .join("\n");
}

interface ToldLine extends Times {
  key: string;
}

/** For each line, the failed test that was last named at or above it. */
function testsOf(keys: string[]): (string | undefined)[] {
  let test: string | undefined;
  return keys.map((key, n) => {
    const own = unlabelled(key);
    if (LIST_NUMBER.test(own))
      test = key.replace(/\d+\) /, "").trim() + (keys[n + 1]?.endsWith(":") ? keys[n + 1] : "");
    else if (PYTEST_HEADING.test(own)) test = key + fileUnder(n, keys);
    else if (isVerdict(key) || isVerdict(own) || RULED_HEADING.test(own)) test = key;
    return test;
  });
}

/** pytest's heading lacks the file, which the first place in its report gives. */
function fileUnder(heading: number, keys: string[]): string {
  const ends = (text: string) => PYTEST_FILE.test(text) || PYTEST_HEADING.test(text);
  const next = keys.slice(heading + 1).find((key) => ends(unlabelled(key)));
  return PYTEST_FILE.exec(unlabelled(next ?? ""))?.[0] ?? "";
}

function toldLines(reply: string): ToldLine[] {
  return reply.split("\n").map((line) => {
    const [key = "", ms = 0, clock = ""] = line.split(TOOK);
    return { key, ms: Number(ms), clock };
  });
}

function isSame(now: ToldLine | undefined, then: ToldLine | undefined, byClock: boolean): boolean {
  if (!now || !then || now.key !== then.key || (byClock && now.clock !== then.clock)) return false;
  return !hasChanged(now.key, now.ms, then.ms) && !isOtherDate(now.clock, then.clock);
}

/** The last run went on with a line that this one neither has nor has in a changed form. A failure's absence shows anyway. */
function hasGone(old: string[], oldAt: number, keys: string[], at: number): boolean {
  const [was = GAP, is = GAP] = [old.slice(oldAt), keys.slice(at)].map((rest) => rest.find(Boolean));
  if (was === GAP || keys.includes(was) || isError(was)) return false;
  return old.includes(is, oldAt) || wordsOf(was)[0] !== wordsOf(is)[0];
}
