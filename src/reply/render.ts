// Turns a result into the text of a reply, within the budget.

import { shorten } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Part, Result, SessionInfo } from "../protocol/results.ts";
import { hasEnded } from "../protocol/results.ts";
import { repaint } from "./diff.ts";
import { digest, SMALLEST_DIGEST_BYTES } from "./digest/digest.ts";
import { headOf, sizeOf } from "./lines.ts";
import { matchLines, screenMatchLines } from "./matches.ts";
import { page, whole } from "./page.ts";
import { screenLines } from "./screen.ts";
import { hasFailed, leftoverNotes, stateText, statusLine, statusNotes } from "./status.ts";

export interface Reply {
  body: string;
  status: string;
}

export interface Form {
  /** No budget, and the body holds nothing but the program's text. */
  uncut: boolean;
  /** Further notes for the status line. */
  notes: string[];
}

/** For the notes that the body adds to the status line. */
const BODY_NOTES_BYTES = 50;
/** Less than this shows nothing of a session's matches. */
const SMALLEST_PART_BYTES = 700;
const LISTED_COMMAND_CHARS = 60;

export function render(result: Result, form: Form): Reply {
  const items = [...statusItems(result), ...form.notes];
  const room = form.uncut ? Number.POSITIVE_INFINITY : LIMITS.replyBytes - sizeOf(statusLine(items)) - BODY_NOTES_BYTES;
  const notes: string[] = [];
  const lines =
    result.kind === "list"
      ? listLines(result.sessions, result.callerCwd, room)
      : result.kind === "stopped"
        ? []
        : bodyLines(result.parts, room, notes, result.kind === "session" && hasFailed(result.session));
  return { body: lines.join("\n"), status: statusLine([...items, ...notes]) };
}

function statusItems(result: Result): string[] {
  if (result.kind === "list")
    return [
      `${result.sessions.filter((session) => !hasEnded(session)).length} running`,
      ...(result.unlisted > 0 ? [`${result.unlisted} more ended`] : []),
    ];
  if (result.kind === "search")
    return [result.found > 0 ? `${result.found} found` : "no match", `${result.sessions} searched`];
  const extra = [...leftoverNotes(result.leftovers), ...(result.notes ?? [])];
  if (result.kind === "stopped")
    return [`stopped ${result.stopped}`, ...(result.others > 0 ? [`${result.others} other running`] : []), ...extra];
  const { session, show, parts } = result;
  const cursor = parts.flatMap((part) =>
    part.kind === "screen" && part.screen.cursor.visible && !hasEnded(session) ? [part.screen.cursor] : [],
  );
  return [
    show === "id" ? `${session.id} ${stateText(session)}` : stateText(session),
    ...statusNotes(session),
    ...(show === "size" ? [`${session.cols}x${session.rows}`] : []),
    ...cursor.map(({ row, col }) => `cursor ${row}:${col}`),
    ...extra,
  ];
}

function bodyLines(given: Part[], room: number, notes: string[], failed: boolean): string[] {
  const parts = given.filter((part) => part.kind !== "log" || part.runs.length > 0);
  const shown = new Map<Part, string[]>();
  // A screen is laid out first: a log can shrink to a digest, and a screen cannot.
  const order = parts.toSorted((a, b) => Number(a.kind === "log") - Number(b.kind === "log"));
  let left = room;
  for (const [n, part] of order.entries()) {
    const later = order.slice(n + 1).filter(({ kind }) => kind !== "gone");
    if (left < SMALLEST_PART_BYTES + 50) {
      notes.push("more not shown: give an id");
      break;
    }
    const share = later.some(({ kind }) => kind === "log")
      ? left - SMALLEST_DIGEST_BYTES
      : Math.max(left / (later.length + 1), SMALLEST_PART_BYTES);
    const lines = partLines(part, Math.floor(share), notes, failed);
    shown.set(part, lines);
    if (Number.isFinite(room)) left -= sizeOf(lines.join("\n"));
  }
  return parts.flatMap((part) => shown.get(part) ?? []);
}

function partLines(part: Part, room: number, notes: string[], failed: boolean): string[] {
  const uncut = !Number.isFinite(room);
  switch (part.kind) {
    case "log":
    case "page": {
      if (uncut) return part.runs.map(({ text }) => text.slice(0, -1));
      if (part.kind === "page") return page(part, room);
      const budget = Math.min(room, LIMITS.wholeBytes);
      return whole(part.runs, budget) ?? digest(part.runs, budget, failed);
    }
    case "gone":
      return aside(`${part.id === undefined ? "" : `${part.id} `}lines ${part.first}-${part.last} gone`, uncut, notes);
    case "raw": {
      const text = uncut ? part.text : headOf(part.text, room - 150);
      // Bytes that are not UTF-8 grow threefold as U+FFFD.
      const cut =
        text.length < part.text.length ? [`[${part.text.length - text.length} characters omitted: not UTF-8]`] : [];
      return [
        ...(part.goneBytes > 0 ? aside(`${part.goneBytes} bytes gone`, uncut, notes) : []),
        ...(part.earlierBytes > 0 ? [`[${part.earlierBytes} earlier bytes omitted]`] : []),
        text,
        ...cut,
        ...(part.laterBytes > 0 ? [`[${part.laterBytes} more bytes: read again]`] : []),
      ];
    }
    case "matches":
      return matchLines(part, room);
    case "screen-matches":
      return screenMatchLines(part.matches, room);
    case "screen":
      return screenLines(part, room);
    case "repaint": {
      const painted = repaint(part, room);
      notes.push(...painted.notes);
      return painted.lines;
    }
  }
}

/** A remark of ours, which must not mix with the program's text where that goes down a pipe. */
function aside(text: string, uncut: boolean, notes: string[]): string[] {
  if (uncut) notes.push(text);
  return uncut ? [] : [`[${text}]`];
}

function listLines(sessions: SessionInfo[], callerCwd: string, room: number): string[] {
  const oneLine = (text: string, chars: number) => shorten(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), chars);
  const detailed = sessions.map((session) => {
    const notes = statusNotes({ ...session, commandStatus: undefined }).map((note) => ` (${note})`);
    const cwd = session.cwd === callerCwd ? "" : ` (in ${oneLine(session.cwd, 200)})`;
    return `${session.id} ${stateText(session)}${notes.join("")} ${oneLine(session.command, LISTED_COMMAND_CHARS)}${cwd}`;
  });
  if (sizeOf(detailed.join("\n")) <= room) return detailed;
  const bare = headOf(sessions.map((session) => `${session.id} ${stateText(session)}\n`).join(""), room - 60)
    .split("\n")
    .slice(0, -1);
  const unlisted = sessions.length - bare.length;
  return [...bare, `[commands${unlisted > 0 ? ` and ${unlisted} sessions` : ""} omitted: see terseterm ls]`];
}
