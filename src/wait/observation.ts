// What the monitor tells those who wait: one sample, with its verdict.

import type { Ruling, Sample } from "./events.ts";
import { SERVER } from "./timings.ts";
import type { Circumstances } from "./verdict.ts";

export interface Observation extends Ruling, Circumstances {
  at: number;
  sample: Sample;
  /** Since the last byte in either direction. */
  calmMs: number;
  /** How many bytes of output had been drawn. */
  offset: number;
  /** A call has more to type, so whatever the program wants now, it is not done with that call. */
  moreToType: boolean;
}

/** The program wants input, or waits for files, and has been given all that there is. */
export function isWaiting({ verdict, moreToType }: Observation): boolean {
  return verdict !== "working" && !moreToType;
}

/** Silent for as long as a server on a known port must be to count as idle, and not at work. */
export function isCalmForServer({ calmMs, sample }: Observation): boolean {
  return calmMs >= SERVER.knownPortMs && !sample.job?.busy;
}
