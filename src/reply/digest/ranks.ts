// Which of a rerun's errors and warnings get room first: new ones, then changed ones, then those that have come back. Each keeps
// its rank in later runs, or the one that the reader is working on would drop out of sight and seem mended.

import { createHash } from "node:crypto";
import { addTo } from "../../protocol/objects.ts";
import { placeBelow } from "./context.ts";
import { withoutAnyNumbers } from "./group.ts";
import type { Reading } from "./reading.ts";
import { reportOf } from "./reports.ts";

/** What earlier runs had, by a hash of its text and by one of its wording. The lowest rank comes first. */
export type Ranks = ReadonlyMap<number, { rank: number; inLastRun: boolean }>;

export interface Ranking {
  /** By the line that reports it. */
  rankOf(line: number): number;
  ranks: Ranks;
}

/** These bound the time and the memory. A log with more findings of a kind keeps its own order. */
const MOST = { findings: 500, lines: 40, chars: 200, remembered: 2000 };
/** What changes though the error does not: times, line numbers, addresses, threads, and a failure's number in a list. */
const INCIDENTAL =
  /[\d.]+ ?[mµ]?s\b|\d\d:\d\d:[\d.,]+|(?::| line )\d+|^[\s>]*\d+(?: *[|│]|\))|^not ok \d+|0x[\da-f]+| \(\d+\)/gm;
const TIERS = { new: 0, changed: 1, back: 2, same: 3 };

export const UNRANKED: Ranking = { rankOf: () => 0, ranks: new Map() };

export function rankFindings(reading: Reading, earlier: Ranks): Ranking {
  const findings = findingsOf(reading).map(({ line, lines }) => {
    const texts = lines.slice(0, MOST.lines).map((n) => reading.index.at(n)?.text.slice(0, MOST.chars));
    const text = withoutIncidentals(texts.join("\n"));
    const hashes = [hashOf(text), hashOf(`\n${withoutAnyNumbers(text)}`)];
    const [same, like] = hashes.map((hash) => earlier.get(hash));
    const tier = same ? (same.inLastRun ? TIERS.same : TIERS.back) : like ? TIERS.changed : TIERS.new;
    return { line, hashes, order: tier * MOST.remembered + ((same ?? like)?.rank ?? 0) };
  });
  if (findings.length === 0) return { ...UNRANKED, ranks: earlier };

  const orders = [...new Set(findings.map(({ order }) => order))].sort((a, b) => a - b);
  const byLine = new Map(findings.map(({ line, order }) => [line, orders.indexOf(order)]));
  const rankOf = (line: number) => byLine.get(line) ?? orders.length;
  const ranks = new Map(
    findings.flatMap(({ line, hashes }) => hashes.map((hash) => [hash, { rank: rankOf(line), inLastRun: true }])),
  );
  // The last run may have been of a single test.
  for (const [hash, { rank }] of earlier)
    if (ranks.size < MOST.remembered && !ranks.has(hash)) ranks.set(hash, { rank, inLastRun: false });
  return { rankOf, ranks };
}

/** Those that rank above the greater number of them, the first first. */
export function freshAmong<T extends { line: number }>(findings: T[], { rankOf }: Ranking): T[] {
  const byRank = new Map<number, T[]>();
  for (const finding of findings) addTo(byRank, rankOf(finding.line), finding);
  const groups = [...byRank].sort(([a], [b]) => a - b).map(([, group]) => group);
  const most = Math.max(...groups.map(({ length }) => length));
  return groups
    .slice(
      0,
      groups.findLastIndex(({ length }) => length === most),
    )
    .flat();
}

function findingsOf(reading: Reading): { line: number; lines: number[] }[] {
  const { errors, warnings, index } = reading;
  const few = <T>(all: T[]) => (all.length > MOST.findings ? [] : all);
  const numbered = errors.map((error, n) => ({ ...error, n }));
  const reported = numbered.length > MOST.findings ? numbered.filter(({ logged }) => !logged) : numbered;
  return [
    ...few(reported).map(({ line, n }) => ({ line, lines: reportOf(n, reading) })),
    ...few(warnings).map(({ line }) => ({ line, lines: [line, placeBelow(line, index)] })),
  ];
}

export function withoutIncidentals(text: string): string {
  return text.replace(INCIDENTAL, "").trim();
}

export function hashOf(text: string): number {
  return createHash("sha256").update(text).digest().readInt32BE();
}
