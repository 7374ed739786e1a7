// Links and notifications as notes for the status line, where they tell the reader something that the text does not.

import type { Part } from "../protocol/results.ts";
import type { Output } from "../terminal/output.ts";
import { squeeze } from "../wait/wording.ts";

const MOST = { notes: 5, bytes: 2000, textChars: 200, linkTextChars: 40 };
/** A notification that begins with this much of the latest text only repeats it. */
const SAME_CHARS = 40;
const LATEST_RUNS = 2;

/** `parts`: what the reader is given with them. */
export function noticeNotes({ notices }: Output, serial: number, parts: Part[]): string[] {
  const fresh = notices.after(serial);
  if (fresh.length === 0) return [];
  const textsOf = (part: Part): { text: string }[] =>
    part.kind === "log" ? part.runs.slice(-LATEST_RUNS) : part.kind === "repaint" ? part.screen.rows : [];
  const shown = squeeze(
    parts
      .flatMap(textsOf)
      .map(({ text }) => text)
      .join(""),
  );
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
