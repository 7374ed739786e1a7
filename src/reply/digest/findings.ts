// A checker's findings, which need have no word for a warning, and the kinds that they come in.

import { addTo } from "../../protocol/objects.ts";
import { mine } from "../forms/mine.ts";
import type { Entry } from "../forms/survey.ts";
import { withoutNumbers, withoutQuoted } from "../forms/words.ts";
import { JUDGED_CHARS } from "./classify.ts";
import { MOST_SPELT_OUT, SAMPLE_PLACES } from "./kinds.ts";

/** A file, a line and a column before a message. `grep` gives no column, and no space before the text. */
const PLACE = /^\S+\.\w+:\d+(:\d+: (?!note\b)|: (?=WARNING: ))(?=\S)/;
export const WARNS = /warn|⚠/i;
/** Fewer are shown as any other line is. Each may come with a few lines of source. */
const LIST = { lines: 20, share: 0.15 };
/** So many take some milliseconds. */
const MINED_WARNINGS = 1000;

/** Makes warnings of the lines in a long list of places. False if there is none. */
export function markFindings(entries: Entry[]): boolean {
  const placed = entries.filter(
    ({ text, wording, inDiff }) => wording !== "sure" && !inDiff && PLACE.test(text.slice(0, JUDGED_CHARS)),
  );
  if (placed.length < Math.max(LIST.lines, entries.length * LIST.share)) return false;
  for (const entry of placed) entry.wording = "warning";
  return true;
}

/** The warnings of each wording, in order. Of a message that keeps coming, only the first few are `listed`. */
export interface WarningKind {
  listed: Entry[];
  all: Entry[];
}

export const isFlood = ({ all }: WarningKind) => all.length > MOST_SPELT_OUT;

export function warningKinds(warnings: Entry[]): WarningKind[] {
  const byMessage = new Map<string, Entry[]>();
  for (const warning of warnings) addTo(byMessage, messageOf(warning), warning);
  const listedOf = (same: Entry[]) => (same.length > MOST_SPELT_OUT ? same.slice(0, SAMPLE_PLACES) : same);
  const listed = [...byMessage].flatMap(([message, same]) => listedOf(same).map(() => message));
  const wordings = listed.map(withoutQuoted);
  // A message need not quote the name that it is about.
  for (const { pattern, members } of mine(wordings.slice(0, MINED_WARNINGS)))
    for (const n of members) wordings[n] = pattern;
  const wordingOf = new Map(listed.map((message, n) => [message, wordings[n] ?? ""]));
  const kinds = new Map<string, Entry[][]>();
  for (const [message, same] of byMessage) addTo(kinds, wordingOf.get(message) ?? "", same);
  const inOrder = (entries: Entry[]) => entries.sort((a, b) => a.line - b.line);
  return [...kinds.values()].map((kind) => ({ listed: inOrder(kind.flatMap(listedOf)), all: inOrder(kind.flat()) }));
}

function messageOf({ text }: Entry): string {
  const head = text.slice(0, 300);
  const named = head.search(WARNS);
  return withoutNumbers(named < 0 ? head.replace(PLACE, "") : head.slice(named)).replace(/ {2,}/g, "  ");
}
