// What a recording is made of, wherever it comes from, and how its time is cut and stretched.

import { CallError } from "../protocol/errors.ts";
import type { Size } from "../terminal/log/history.ts";
import type { Theme } from "./draw/theme.ts";

export interface Area {
  width: number;
  height: number;
}

/** `time` is in milliseconds, and never goes back. */
export type Moment = { time: number } & (
  | { kind: "output"; text: string }
  | ({ kind: "resize" } & Size)
  | { kind: "marker"; label: string }
  | ({ kind: "picture"; jpeg: string } & Area)
  | { kind: "click"; x: number; y: number }
);

export interface Header extends Size {
  /** When it began, in seconds since 1970. */
  timestamp?: number;
  title?: string;
  idleSeconds?: number;
  theme?: Theme;
  /** It holds the pictures of a page and the clicks on it, not a terminal's output. */
  pictures?: boolean;
}

export interface Source {
  header: Header;
  /** Can be read more than once, so that a recording of any length need not fit in memory. */
  moments(): AsyncIterable<Moment> | Iterable<Moment>;
  /** What the user must be told about it. Complete once it has been read. */
  notes: Set<string>;
}

/** In seconds. `from` and `to` are on the source's own clock; a negative one counts from the end. */
export interface Edit {
  from?: number;
  to?: number;
  /** 0 keeps every pause. */
  idle?: number;
  speed?: number;
}

export interface Cut {
  header: Header;
  /** The largest that the terminal, or the page, gets. */
  largest: Size & Area;
  count: number;
  /** Those before the range only set the scene, and have the time `BEFORE`. */
  moments: AsyncIterable<Moment>;
}

export const BEFORE = -1;
const IDLE_SECONDS = 2;
/** A page can change within a frame of a click. It is held back this long, so that the eye sees what was clicked. */
const CLICK_MS = 400;

/** Reads the source through once, so a damaged one is refused before anything is drawn. */
export async function cut(source: Source, edit: Edit): Promise<Cut> {
  const { header } = source;
  const sizes: ({ time: number } & Partial<Size & Area>)[] = [{ time: BEFORE, cols: header.cols, rows: header.rows }];
  let count = 0;
  let start: number | undefined;
  let end = 0;
  for await (const moment of source.moments()) {
    count++;
    start ??= moment.time;
    end = moment.time;
    if (moment.kind === "resize") sizes.push(moment);
    if (moment.kind === "picture") sizes.push({ time: end, width: moment.width, height: moment.height });
  }
  const at = (seconds: number) => Math.max(0, seconds * 1000 + (seconds < 0 ? end : 0));
  const from = Math.max(at(edit.from ?? 0), start ?? 0);
  const to = edit.to === undefined ? end : at(edit.to);
  if (from > end) throw new CallError(`--from is past the end; the last output is at ${clock(end)}`);
  if (to < (start ?? 0)) throw new CallError(`--to is before the start; the first output is at ${clock(start ?? 0)}`);
  if (from > to) throw new CallError("--from is after --to");

  const inRange = sizes.slice(sizes.findLastIndex(({ time }) => time < from)).filter(({ time }) => time <= to);
  const most = (side: keyof (Size & Area)) => inRange.reduce((max, size) => Math.max(max, size[side] ?? 0), 0);
  const idle = (edit.idle ?? header.idleSeconds ?? IDLE_SECONDS) * 1000 || Number.POSITIVE_INFINITY;

  async function* moments(): AsyncGenerator<Moment> {
    let last = from;
    let time = 0;
    let held = 0;
    for await (const moment of source.moments()) {
      if (moment.time > to) return;
      if (moment.time >= from) {
        time += Math.max(held, Math.min(moment.time - last, idle)) / (edit.speed ?? 1);
        last = moment.time;
        held = moment.kind === "click" ? CLICK_MS : 0;
      }
      yield { ...moment, time: moment.time < from ? BEFORE : time };
    }
  }
  const largest = { cols: most("cols"), rows: most("rows"), width: most("width"), height: most("height") };
  return { header, largest, count, moments: moments() };
}

/** `4.2 s`, `1:05` or `2:01:05`. */
export function clock(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  return parts.map((part, n) => String(part).padStart(n === 0 ? 1 : 2, "0")).join(":");
}
