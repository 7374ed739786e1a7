// Tells on Linux which pids can have been given out since a process was made. Most sessions are short, and most of a
// system's processes older than they are, so this spares a listing nearly all of its reading.

import { readProc, readRecord } from "./procfs.ts";

/** A process, and how many processes and threads the system had made by its time. */
export interface PidMark {
  pid: number;
  forks: number;
}

export interface PidCounters {
  /** The pid that was given out last. */
  last: number;
  forks: number;
}

/** Pids count up to 32,768 or more, and then start again. So few forks cannot have taken them all the way round. */
const FEW_FORKS = 4000;

/** NaN where the system does not say. */
export function forkCount(): number {
  return Number(readProc("stat")?.match(/^processes ([1-9]\d*)$/m)?.[1]);
}

export function pidCounters(): PidCounters {
  return { last: Number(readRecord("loadavg")?.split(" ")[4]), forks: forkCount() };
}

/** No process that was made between `mark` and `now` has a pid below this. */
export function lowestPidSince(mark: PidMark | undefined, now: PidCounters): number {
  return mark && now.last >= mark.pid && now.forks - mark.forks < FEW_FORKS ? mark.pid : 0;
}
