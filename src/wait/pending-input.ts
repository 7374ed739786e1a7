// Follows what was written to a terminal until the program has taken it. Until then, a program that is seen
// waiting is only waiting from before: the kernel hands input over on a thread of its own, a moment later.

import type { JobSample } from "../os/probe/probe.ts";
import type { EventOf, Sample } from "./events.ts";
import { UNREAD } from "./timings.ts";

/** C-c, C-d, C-z and C-\ can have their effect without a byte being read. */
const CONTROL = /[\x03\x04\x1a\x1c]/;
/** The kernel takes C-q and C-s for flow control, and tells nobody. */
const NOT_FLOW = /[^\x11\x13]/;

export interface PendingInput {
  /** When the last of it was handed to the kernel. */
  at: number;
  bytes: number;
  before: JobSample | undefined;
  /** Some of it has to be read: a whole line, or any key in raw mode. */
  readable: boolean;
  control: boolean;
}

export function withWrite(earlier: PendingInput | undefined, { at, text, raw, job }: EventOf<"write">): PendingInput {
  // The count takes in what the program reads from files too. Over many writes that surplus would pass for the last of them.
  const pid = earlier?.before?.listener?.pid;
  const pending = earlier && job && pid && readSince(earlier, job, pid) >= earlier.bytes ? undefined : earlier;
  return {
    at,
    bytes: (pending?.bytes ?? 0) + Buffer.byteLength(text),
    before: pending ? pending.before : job,
    readable: pending?.readable || (raw ? NOT_FLOW : /[\r\n]/).test(text),
    control: pending?.control || CONTROL.test(text),
  };
}

/** Whether a program that `sample` shows waiting may not have got to the input yet. */
export function isUnread(pending: PendingInput | undefined, { job, takenAt, unsentBytes }: Sample): boolean {
  if (unsentBytes > 0) return true;
  if (!pending || !job?.listener) return false;
  const { at, bytes, before, readable, control } = pending;
  const read = readSince(pending, job, job.listener.pid);
  // A program's own timer stirs it too, which says nothing of input that it has to read.
  const stirred = job.activity !== before?.activity && (read !== 0 || control || !readable);
  const patience = stirred ? UNREAD.stirred : readable || control ? UNREAD.ignored : UNREAD.unfinishedLine;
  // By the sample's own time: this process may have been held up since.
  return read < bytes && takenAt - at < patience;
}

/** What is still pending once `sample` has been seen. */
export function afterSample(pending: PendingInput | undefined, sample: Sample): PendingInput | undefined {
  if (!pending || sample.takenAt < pending.at) return pending;
  if (sample.unsentBytes > 0) return { ...pending, at: sample.takenAt };
  return sample.job && (!sample.job.listener || isUnread(pending, sample)) ? pending : undefined;
}

function readSince({ before }: PendingInput, job: JobSample, pid: number): number {
  return (job.bytesRead[pid] ?? 0) - (before?.bytesRead[pid] ?? Number.POSITIVE_INFINITY);
}
