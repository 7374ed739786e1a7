// Finds out whether a program has redrawn some of its rows higher or lower: a scroll that no sequence announced.

export interface Shift {
  /** By how many rows they went up; negative for down. */
  by: number;
  /** Where the first and the last of them now are. */
  top: number;
  bottom: number;
  /** How many rows with words show it. */
  witnesses: number;
}

/** Frames and blank rows look the same wherever they are. */
export const WORDED = /[\p{L}\p{N}]/u;
/** A row that is on the screen more often than this says little, and would cost time. */
const MOST_COPIES = 8;

export function findShift(before: string[], after: string[]): Shift | undefined {
  const places = new Map<string, number[]>();
  before.forEach((text, y) => {
    if (WORDED.test(text)) places.set(text, [...(places.get(text) ?? []).slice(0, MOST_COPIES), y]);
  });
  const shifts = new Map<number, Shift & { votes: number }>();
  after.forEach((text, y) => {
    const olds = places.get(text) ?? [];
    if (text === before[y] || olds.length > MOST_COPIES) return;
    for (const old of olds) {
      const shift = shifts.get(old - y) ?? { by: old - y, top: y, bottom: y, witnesses: 0, votes: 0 };
      shifts.set(shift.by, {
        ...shift,
        bottom: y,
        witnesses: shift.witnesses + 1,
        votes: shift.votes + 1 / olds.length,
      });
    }
  });
  const [best] = [...shifts.values()].sort((a, b) => b.votes - a.votes || Math.abs(a.by) - Math.abs(b.by));
  if (!best) return undefined;
  const moved = (y: number) => after[y] !== undefined && after[y] === before[y + best.by];
  while (moved(best.top - 1)) best.top--;
  return best;
}
