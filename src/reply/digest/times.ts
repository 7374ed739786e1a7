// The times in a line that differ from run to run and tell nothing, and when such a time is news after all.

import { DATE, secondsOfDay } from "../forms/clock.ts";
import { isMuchSlower } from "../forms/outliers.ts";
import { durationMsIn, wordsOf } from "../forms/words.ts";
import { isFine, isVerdict } from "./classify.ts";

export interface Times {
  /** The longest that the line says something took. */
  ms: number;
  clock: string;
}

/** When a line was logged. A time elsewhere, or alone, may be the very value that changed. */
const CLOCK = /^\W{0,2}(?:\d{4}-\d\d-\d\d[ T])?(\d\d?):(\d\d):(\d\d)(?!:\d\d:)[.,\d]*/;
const ONLY_CLOCK = new RegExp(`${CLOCK.source}\\S*( [A-Z]{2,4})?$`);
const DAY_MS = 86_400_000;
/** A clock that counts from the start of the run. */
const ELAPSED = /^\W*0?0:0/;
/** A run may go on into the next hour. */
const MOST_HOURS = 2;
/** Lines that came at once were logged within this many seconds, however their program buffers them. */
const AT_ONCE_SECONDS = 60;
/** How long something took. A round number is as often a setting, as in `expires in 60s` or `retry in 200ms`. */
const DURATIONS =
  /(?<=\(|\[|\b(?:in|took|[Tt]ime|elapsed|[Dd]uration):? {1,9})(?!\d+00 ?ms|\d+\.0 ?s)(?:\d[\d.]* ?[mµ]s|\d+\.\d+ ?(?:s|secs?|seconds))\b/g;
/** Fields that hold nothing but the time of a run, wherever they stand. */
const TIME_FIELDS = /(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;
/** A duration that a program gives of its own work may be what an edit was for. Two runs of the same work differ by less. */
const CHANGE = { times: 2, ms: 500 };

/** `exact`: any time in it may be the value that matters. */
export function withoutTimes(text: string, exact: boolean): string {
  return (exact || ONLY_CLOCK.test(text) ? text : text.replace(CLOCK, "⏱").replace(DURATIONS, "⏱")).replace(
    TIME_FIELDS,
    "⏱",
  );
}

export function timesIn(text: string): Times {
  const durations = (text.match(DURATIONS) ?? []).map((duration) => durationMsIn(wordsOf(duration)));
  return { ms: Math.max(0, ...durations), clock: CLOCK.exec(text)?.[0] ?? "" };
}

/** Whether two durations in `line` differ by more than chance. A test's own varies far more, with its place in the run. */
export function hasChanged(line: string, a: number, b: number): boolean {
  const [shorter, longer] = [Math.min(a, b), Math.max(a, b)];
  if (isFine(line) || isVerdict(line)) return isMuchSlower(longer, shorter);
  return longer >= Math.max(shorter * CHANGE.times, shorter + CHANGE.ms);
}

/** A log's date stays, or goes on to the next day. */
export function isOtherDate(now: string, then: string): boolean {
  const [ms, earlierMs] = [now, then].map((clock) => Date.parse(DATE.exec(clock)?.[0] ?? "")) as [number, number];
  return ms < earlierMs || ms > earlierMs + DAY_MS;
}

/** A log's clock has moved on for every line since the last run, and spans about the time that the lines took to come. */
export function isSchedule(now: Times[], then: Times[], paced: boolean): boolean {
  const clocks = now.map(({ clock }) => clock).filter(Boolean);
  const hours = new Set(clocks.map((clock) => clock.split(":")[0]));
  const seconds = clocks.map(secondsOfDay);
  const old = new Set(then.map(({ clock }) => clock));
  return (
    hours.size > MOST_HOURS ||
    (!paced && Math.max(...seconds) - Math.min(...seconds) > AT_ONCE_SECONDS) ||
    clocks.some((clock) => old.has(clock) && !ELAPSED.test(clock))
  );
}
