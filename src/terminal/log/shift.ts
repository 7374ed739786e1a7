// Finds out whether a program has redrawn some of its rows higher or lower: a scroll that no sequence announced.

import { type Frames, withoutSideBars } from "./pane.ts";

export interface Shift {
  /** By how many rows they went up; negative for down. */
  by: number;
  /** Where the first and the last of them now are. */
  top: number;
  bottom: number;
  /** How many rows with words show it. */
  witnesses: number;
}

/** Fewer rows than this that move together are a menu or an input box that changed its size. */
export const FEWEST_ROWS = 3;
/** Frames and blank rows look the same wherever they are. */
export const WORDED = /[\p{L}\p{N}]/u;
/** A row that is on the screen more often than this says little, and would cost time. */
const MOST_COPIES = 8;

/** The shift of whole rows, or else of those in one pane; with the frames cut to what it is of. */
export function shiftIn(whole: Frames): { frames: Frames; shift?: Shift } {
  const changed = whole.after.filter((text, y) => text !== whole.before[y]).length;
  const shift = changed > 1 ? findShift(whole) : undefined;
  const unexplained = changed - (shift ? shift.bottom - shift.top + Math.abs(shift.by) : 0);
  const pane = unexplained >= FEWEST_ROWS ? withoutSideBars(whole) : undefined;
  const beside = pane && findShift(pane);
  const inPane = pane && beside && beside.witnesses >= Math.max(FEWEST_ROWS, (shift?.witnesses ?? 0) + 1);
  return inPane ? { frames: pane, shift: beside } : { frames: whole, shift };
}

function findShift({ before, after }: Frames): Shift | undefined {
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
