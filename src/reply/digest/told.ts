// What a reader was shown of the last runs in a session, and which lines of a new run repeat that.

import { addTo } from "../forms/mine.ts";
import { isMuchSlower } from "../forms/outliers.ts";
import type { Entry } from "../forms/survey.ts";
import { durationMsIn, wordsOf } from "../forms/words.ts";
import { classify, isVerdict } from "./classify.ts";
import { PYTEST_HEADING } from "./context.ts";
import type { Ranks } from "./ranks.ts";

/** The lines that each of the last few replies showed, without their times; the latest first. */
export type Replies = readonly string[];

export interface Told {
  replies: Replies;
  ranks: Ranks;
}

export const NOTHING_TOLD: Told = { replies: [], ranks: new Map() };

/** Enough for a few other commands between two runs. No reply stands for more than 8,000 bytes of shown lines. */
const REMEMBERED_REPLIES = 4;
/** A reply that has this many lines of an earlier one, or its first, is a later run of the same thing. */
const SHARED_LINES = 2;
/** When a line was logged. A time elsewhere may be the very value that changed. */
const CLOCK = /^\W{0,2}(?:\d{4}-\d\d-\d\d[ T])?\d\d?:\d\d:\d\d[.,\d]*/;
/** A clock that counts from the start of the run. */
const ELAPSED = /^\W*0?0:0/;
/** A run may go on into the next hour. */
const MOST_HOURS = 2;
/** How long something took. A round number is as often a setting, as in `expires in 60s` or `retry in 200ms`. */
const DURATIONS =
  /(?<=\(|\[|\b(?:in|took|[Tt]ime|elapsed|[Dd]uration):? {1,9})(?!\d+00 ?ms|\d+\.0 ?s)(?:\d[\d.]* ?[mµ]s|\d+\.\d+ ?(?:s|secs?|seconds))\b/g;
/** Fields that hold nothing but the time of a run, wherever they stand. */
const TIME_FIELDS = /(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;
const DURATION_CHARS = 40;
/** One side of a comparison. */
const COMPARED = /^\s*[-+<>] |^E /;
/** A test's name between two rules, and a name in a numbered list, which goes on in the next line. */
const RULED_HEADING = /^-{3,} .+ -{3,}$/;
const LIST_NUMBER = /^\s*\d+\) /;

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
 * in the last run, so that an explanation is never credited to another failure. `explaining`: the lines under an error,
 * where a time may be the value that was wrong.
 */
export function compareWithTold(shown: Entry[], banner: Entry[], told: Replies, explaining: Set<number>): Comparison {
  const untimed = (text: string) => text.replace(CLOCK, "⏱").replace(DURATIONS, "⏱");
  const keyOf = ({ line, text }: Entry) =>
    (explaining.has(line) || COMPARED.test(text) ? text : untimed(text)).replace(TIME_FIELDS, "⏱");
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

  const byClock = isSchedule(items, oldItems);
  const [tests, oldTests] = [testsOf(keys), testsOf(old)];
  const failedBefore = new Set(oldTests.filter(Boolean));

  const repeated = new Set<number>();
  for (let n = 0; n < keys.length; ) {
    // Under a test that had failed before, `as before` speaks of that test's own report.
    const isOwn = (start: number) => !failedBefore.has(tests[n]) || oldTests[start] === tests[n];
    const starts = (places.get(keys[n] ?? "") ?? []).filter(isOwn);
    const matches = starts.map((start) => {
      let length = 0;
      while (isSame(items[n + length], oldItems[start + length], byClock)) length++;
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

interface ToldLine {
  key: string;
  ms: number;
  clock: string;
}

function timesIn(text: string): Omit<ToldLine, "key"> {
  return { ms: durationMsIn(wordsOf(text.slice(-DURATION_CHARS))), clock: CLOCK.exec(text)?.[0] ?? "" };
}

/** A log's clock has moved on for every line since the last run, and a run seldom takes hours. */
function isSchedule(now: ToldLine[], then: ToldLine[]): boolean {
  const clocks = now.map(({ clock }) => clock).filter(Boolean);
  const hours = new Set(clocks.map((clock) => clock.split(":")[0]));
  const old = new Set(then.map(({ clock }) => clock));
  return hours.size > MOST_HOURS || clocks.some((clock) => old.has(clock) && !ELAPSED.test(clock));
}

/** For each line, the failed test that was last named at or above it. */
function testsOf(keys: string[]): (string | undefined)[] {
  let test: string | undefined;
  return keys.map((key, n) => {
    if (LIST_NUMBER.test(key)) test = key.replace(LIST_NUMBER, "") + (keys[n + 1]?.endsWith(":") ? keys[n + 1] : "");
    else if (isVerdict(key) || PYTEST_HEADING.test(key) || RULED_HEADING.test(key)) test = key;
    return test;
  });
}

function toldLines(reply: string): ToldLine[] {
  return reply.split("\n").map((line) => {
    const [key = "", ms = 0, clock = ""] = line.split(TOOK);
    return { key, ms: Number(ms), clock };
  });
}

function isSame(now: ToldLine | undefined, then: ToldLine | undefined, byClock: boolean): boolean {
  if (!now || !then || now.key !== then.key || (byClock && now.clock !== then.clock)) return false;
  return !isMuchSlower(now.ms, then.ms) && !isMuchSlower(then.ms, now.ms);
}

/** The last run went on with a line that this one neither has nor has in a changed form. A failure's absence shows anyway. */
function hasGone(old: string[], oldAt: number, keys: string[], at: number): boolean {
  const [was = GAP, is = GAP] = [old.slice(oldAt), keys.slice(at)].map((rest) => rest.find(Boolean));
  if (was === GAP || keys.includes(was) || classify(was) === "sure") return false;
  return old.includes(is, oldAt) || wordsOf(was)[0] !== wordsOf(is)[0];
}
