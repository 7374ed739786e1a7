// Links and notifications as notes for the status line, where they tell the reader something that the text does not.

import type { Output } from "../terminal/output.ts";
import { squeeze } from "../wait/wording.ts";

const MOST = { notes: 5, bytes: 2000, textChars: 200, linkTextChars: 40 };
/** A notification that begins with this much of the latest text only repeats it. */
const SAME_CHARS = 40;
const LATEST_LINES = 200;

export function noticeNotes({ notices, transcript }: Output, serial: number): string[] {
  const fresh = notices.after(serial);
  if (fresh.length === 0) return [];
  const lines = transcript.runs(transcript.tail().first - LATEST_LINES).map(({ text }) => text);
  const shown = squeeze([...lines, ...transcript.writer.grid.rows.map((row) => row.text())].join(""));
  const quoted = (text: string, most: number) => JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
  const notes = fresh.flatMap((notice) => {
    if (notice.kind === "link")
      return shown.includes(notice.address)
        ? []
        : `link ${quoted(notice.text, MOST.linkTextChars)} ${asOneWord(notice.address)}`;
    return shown.includes(squeeze(notice.text).slice(0, SAME_CHARS))
      ? []
      : `notified ${quoted(notice.text, MOST.textChars)}`;
  });
  const all = [...new Set(notes)];
  const last = all.slice(-MOST.notes);
  while (Buffer.byteLength(last.join()) > MOST.bytes) last.shift();
  return last.length < all.length ? [...last, `${all.length - last.length} earlier links or notifications`] : last;
}

/** So that it cannot pass for the end of the status line, or for another note. */
function asOneWord(address: string): string {
  return address.replace(/[\s[\]"]/g, encodeURIComponent);
}
