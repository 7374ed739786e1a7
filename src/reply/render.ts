// Turns a result into the text of a reply, within the budget.

import { shorten } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Result, SessionInfo } from "../protocol/results.ts";
import { hasEnded } from "../protocol/results.ts";
import { bodyWithAwaited } from "./awaited.ts";
import type { Told } from "./digest/told.ts";
import { headOf, type Shown, sizeOf } from "./lines.ts";
import { hasFailed, leftoverNotes, noMatchText, stateText, statusLine, statusNotes } from "./status.ts";
import { finish, type Steps } from "./steps.ts";

export interface Reply {
  body: string;
  status: string;
}

export interface Rendered extends Reply {
  /** The log lines whose text is in the body. */
  shown: Shown["ranges"];
  /** What the reader knows once it has this reply, if that has changed. */
  told?: Told;
}

export interface Form {
  /** No budget, and the body holds nothing but the program's text. */
  uncut: boolean;
  /** Further notes for the status line. */
  notes: string[];
  /** Routine lines, and those that the reader was `told` before, are only marked. */
  condense?: boolean;
  told?: Told;
  /** The caller asked for a page, with `from` or `lines`. */
  paged?: boolean;
  /** `TERSETERM_REPLY`. */
  replyBytes?: number;
}

/** For the notes that the body, and then the MCP server, add to the status line. */
const BODY_NOTES_BYTES = 80;
const LISTED_COMMAND_CHARS = 60;

export function render(result: Result, form: Form): Rendered {
  return finish(rendering(result, form));
}

export function* rendering(result: Result, form: Form): Steps<Rendered> {
  const items = [...statusItems(result), ...(result.notes ?? []), ...form.notes];
  const room = budgetOf(form) - sizeOf(statusLine(items)) - BODY_NOTES_BYTES;
  if (result.kind === "list" || result.kind === "stopped") {
    const lines = result.kind === "list" ? listLines(result.sessions, result.callerCwd, room) : [];
    return { body: lines.join("\n"), status: statusLine(items), shown: [] };
  }
  const failed = result.kind === "session" && hasFailed(result.session);
  const condense = form.condense === true && !form.uncut;
  const awaited = condense && result.kind === "session" ? result.awaited : undefined;
  const { lines, ranges, notes, told } = yield* bodyWithAwaited(result.parts, awaited, {
    room,
    failed,
    condense,
    told: form.told,
  });
  return { body: lines.join("\n"), status: statusLine([...items, ...notes]), shown: ranges, told };
}

function budgetOf({ uncut, paged, condense, replyBytes }: Form): number {
  if (uncut) return Number.POSITIVE_INFINITY;
  const pageBytes = replyBytes ?? (condense ? LIMITS.pageBytes.condensed : LIMITS.replyBytes);
  return paged ? pageBytes : Math.min(pageBytes, LIMITS.replyBytes);
}

function statusItems(result: Result): string[] {
  if (result.kind === "list")
    return [
      `${result.sessions.filter((session) => !hasEnded(session)).length} running`,
      ...(result.unlisted > 0 ? [`${result.unlisted} more ended`] : []),
    ];
  if (result.kind === "search") return [foundText(result), `${result.sessions} searched`];
  const extra = leftoverNotes(result.leftovers);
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

function foundText({ found, parts }: Extract<Result, { kind: "search" }>): string {
  return found > 0 ? `${found} found` : noMatchText(parts.some(({ kind }) => kind === "gone"));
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
