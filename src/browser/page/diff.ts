// Says how one outline differs from the one before: `+` added, `-` removed, `~` a control in its new state.

import { shorten } from "../text.ts";

/** The reader has seen removed and unchanged lines, so their start is enough to recognise them. */
const KNOWN_LENGTH = 60;
/** A longer run of removed lines is given by its ends. */
const REMOVED_SHOWN = 3;

type Pair = [before: number, after: number];

/** Pairs the nth copy of each line with its nth copy, then keeps the longest run of pairs that are in order. */
function pairsInOrder(before: string[], after: string[]): Pair[] {
  const places = new Map<string, number[]>();
  for (let index = before.length - 1; index >= 0; index--) {
    const line = before[index] ?? "";
    if (!places.get(line)?.push(index)) places.set(line, [index]);
  }
  type Chain = { pair: Pair; previous?: Chain };
  const tails: Chain[] = [];
  after.forEach((line, index) => {
    const place = places.get(line)?.pop();
    if (place === undefined) return;
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[0] ?? 0) < place) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair: [place, index], previous: tails[low - 1] };
  });
  const pairs: Pair[] = [];
  for (let chain = tails.at(-1); chain; chain = chain.previous) pairs.push(chain.pair);
  return pairs.reverse();
}

export interface Hunk {
  /** Where `removed` starts in the earlier outline. */
  at: number;
  removed: string[];
  added: string[];
}

export function hunks(before: string[], after: string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const old = before.slice(head, before.length - tail);
  const now = after.slice(head, after.length - tail);
  const found: Hunk[] = [];
  let [from, to] = [0, 0];
  for (const [left, right] of [...pairsInOrder(old, now), [old.length, now.length] as Pair]) {
    if (left > from || right > to)
      found.push({ at: head + from, removed: old.slice(from, left), added: now.slice(to, right) });
    [from, to] = [left + 1, right + 1];
  }
  return found;
}

const known = (line: string) => shorten(line.trim(), KNOWN_LENGTH);
const refsOf = (line: string) => line.match(/\be\d+(?= [a-z])/g)?.join();
const indentOf = (line: string) => line.length - line.trimStart().length;

export function diff(before: string[], after: string[]): string[] {
  const copies = new Map<string, number>();
  for (const line of before) copies.set(known(line), (copies.get(known(line)) ?? 0) + 1);

  return hunks(before, after).flatMap(({ at, removed, added }) => {
    const [oldRefs, newRefs] = [removed, added].map((lines) => new Set(lines.map(refsOf).filter(Boolean)));
    const gone = removed.filter((line) => !newRefs?.has(refsOf(line)));
    const margin = added.reduce((least, line) => Math.min(least, indentOf(line)), Number.POSITIVE_INFINITY);
    // A removed line that the page had only once tells where the change is; otherwise the line above does.
    const placed = removed.some((line) => copies.get(known(line)) === 1);
    const above = before[at - 1];
    const ends = `- ${known(gone[0] ?? "")} … ${known(gone.at(-1) ?? "")} [${gone.length} lines]`;
    return [
      ...(placed || above === undefined ? [] : [`  ${known(above)}`]),
      ...(gone.length > REMOVED_SHOWN ? [ends] : gone.map((line) => `- ${known(line)}`)),
      ...added.map((line) => `${oldRefs?.has(refsOf(line)) ? "~" : "+"} ${line.slice(margin)}`),
    ];
  });
}
