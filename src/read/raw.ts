// Output as the program wrote it, escapes and all, a page at a time.

import { LIMITS } from "../protocol/limits.ts";
import type { Part } from "../protocol/results.ts";
import { characterStart } from "../terminal/log/history.ts";
import type { Output } from "../terminal/output.ts";
import { bookmarkAt, type ReadPosition } from "./position.ts";
import type { Unread } from "./unread.ts";

/** For the marks and the status line around a page. */
const AROUND_BYTES = 300;

export function rawPageBytes({
  uncut,
  replyBytes = LIMITS.replyBytes,
}: {
  uncut: boolean;
  replyBytes?: number;
}): number {
  return uncut ? Number.POSITIVE_INFINITY : Math.min(LIMITS.wholeBytes, replyBytes - AROUND_BYTES);
}

export function unreadBytes(output: Output, position: ReadPosition, pageBytes: number): Unread {
  const { ring } = output.history;
  const start = characterStart(ring, Math.max(position.offset, ring.start));
  const end = Math.min(output.fed, characterStart(ring, Math.min(ring.end, start + pageBytes)));
  const { text, length } = wholeCharacters(ring.slice(start, end));
  const part: Part = {
    kind: "raw",
    text,
    goneBytes: Math.max(0, ring.start - position.offset),
    earlierBytes: 0,
    laterBytes: output.fed - end,
  };
  const caughtUp = end === output.fed ? bookmarkAt(output.transcript.tail()) : {};
  return { parts: [part], change: { ...caughtUp, offset: start + length } };
}

/** The last `lines` lines, or all that is kept. */
export function lastBytes({ history: { ring }, fed }: Output, lines: number | undefined, pageBytes: number): Part {
  const kept = ring.slice(ring.start, fed);
  let at = lines === undefined ? -1 : kept.length - Number(kept.at(-1) === 10);
  for (let n = 0; n < (lines ?? 0) && at >= 0; n++) at = at > 0 ? kept.lastIndexOf(10, at - 1) : -1;
  const wanted = ring.start + at + 1;
  const start = characterStart(ring, Math.max(wanted, fed - pageBytes));
  const { text } = wholeCharacters(ring.slice(start, fed));
  return {
    kind: "raw",
    text,
    goneBytes: at < 0 ? ring.start : 0,
    earlierBytes: Number.isFinite(pageBytes) ? start - wanted : 0,
    laterBytes: 0,
  };
}

/** Leaves out a character whose last bytes have not come yet. */
function wholeCharacters(bytes: Buffer): { text: string; length: number } {
  const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
  const at = Math.max(0, bytes.length - 3) + lead;
  const needed = lead < 0 ? 0 : (bytes[at] ?? 0) >= 0xf0 ? 4 : (bytes[at] ?? 0) >= 0xe0 ? 3 : 2;
  const unfinished = at + needed > bytes.length && bytes.subarray(at + 1).every((byte) => byte >= 0x80);
  const length = unfinished ? at : bytes.length;
  return { text: bytes.toString("utf8", 0, length), length };
}
