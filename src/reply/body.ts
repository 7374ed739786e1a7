// The parts of a result as the lines of a reply's body, sharing the room between them.

import { LIMITS } from "../protocol/limits.ts";
import type { Part } from "../protocol/results.ts";
import { lastLineOf, sliceRuns } from "../protocol/runs.ts";
import { withAlikeCounted, withRepeatsCounted } from "./alike-matches.ts";
import { withCause } from "./cause.ts";
import { repaint } from "./diff.ts";
import { type Digest, type Occasion, SMALLEST_DIGEST_BYTES } from "./digest/digest.ts";
import { headOf, sizeOf, withShortRules } from "./lines.ts";
import { logLines } from "./log.ts";
import { matchLines, screenMatchLines } from "./matches.ts";
import { page } from "./page.ts";
import { withoutBox } from "./rows.ts";
import { screenLines } from "./screen.ts";
import type { Steps } from "./steps.ts";

export interface Body extends Digest {
  /** For the status line. */
  notes: string[];
}

/** Less than this shows nothing of a session's matches. */
const SMALLEST_PART_BYTES = 700;

/** With infinite room, the body holds nothing but the program's text. */
export function* bodyOf(given: Part[], occasion: Occasion): Steps<Body> {
  const parts = given.filter((part) => part.kind !== "log" || part.runs.length > 0);
  const shown = new Map<Part, Digest>();
  const notes: string[] = [];
  // A screen is laid out first: a log can shrink to a digest, and a screen cannot.
  const order = parts.toSorted((a, b) => Number(a.kind === "log") - Number(b.kind === "log"));
  // Rows that passed through a full-screen view are what the program had to say, however alike they are.
  const scrolled = parts.some((part) => part.kind === "repaint" && part.screen.alternate);
  let left = occasion.room;
  for (const [n, part] of order.entries()) {
    const later = order.slice(n + 1).filter(({ kind }) => kind !== "gone");
    if (left < SMALLEST_PART_BYTES + 50) {
      notes.push("more not shown: give an id");
      break;
    }
    const share = later.some(({ kind }) => kind === "log")
      ? left - SMALLEST_DIGEST_BYTES
      : Math.max(left / (later.length + 1), SMALLEST_PART_BYTES);
    const piece = yield* partLines(part, { ...occasion, room: Math.floor(share), asData: scrolled }, notes);
    const boxed = occasion.condense && part.kind === "log" && parts.some(({ kind }) => kind === "repaint");
    shown.set(part, boxed ? { ...piece, lines: piece.lines.map(withoutBox) } : piece);
    if (Number.isFinite(left)) left -= sizeOf(piece.lines.join("\n"));
  }
  const pieces = parts.flatMap((part) => shown.get(part) ?? []);
  return {
    lines: pieces.flatMap(({ lines }) => lines),
    ranges: pieces.flatMap(({ ranges }) => ranges),
    told: pieces.findLast(({ told }) => told)?.told,
    notes,
  };
}

function* partLines(part: Part, occasion: Occasion, notes: string[]): Steps<Digest> {
  const { room, condense } = occasion;
  const uncut = !Number.isFinite(room);
  const plain = (lines: string[]): Digest => ({ lines, ranges: [] });
  const tidy = (shown: Digest): Digest => (condense ? { ...shown, lines: shown.lines.map(withShortRules) } : shown);
  /** A remark of ours, which must not mix with the program's text where that goes down a pipe. */
  const aside = (text: string) => {
    if (uncut) notes.push(text);
    return uncut ? [] : [`[${text}]`];
  };
  switch (part.kind) {
    case "log":
    case "page": {
      if (part.kind === "page" && !uncut) {
        const shown = yield* page(part, room);
        // A look back is exact.
        if (part.last === undefined) return shown;
        return tidy(condense && occasion.failed ? yield* withCause(part, shown, room) : shown);
      }
      if (part.kind === "log" && !uncut)
        return yield* logLines(part, { ...occasion, room: Math.min(room, LIMITS.replyBytes) });
      const lines: string[] = [];
      const last = part.kind === "page" ? part.last : undefined;
      const runs = last === undefined ? part.runs : sliceRuns(part.runs, lastLineOf(part.runs) - last + 1);
      for (const { text } of runs) {
        lines.push(text.slice(0, -1));
        yield;
      }
      return { lines, ranges: runs.map(({ first, count }) => [first, first + count - 1]) };
    }
    case "gone": {
      const { id, first, last, odd } = part;
      const mark = aside(`${id === undefined ? "" : `${id} `}lines ${first}-${last} gone`);
      return plain([...mark, ...(odd ? aside(`${odd.count} more odd lines from line ${odd.line}`) : [])]);
    }
    case "raw": {
      const text = uncut ? part.text : headOf(part.text, room - 150);
      // Bytes that are not UTF-8 grow threefold as U+FFFD.
      const why = part.text.includes("\ufffd") ? ": not UTF-8" : "";
      return plain([
        ...(part.goneBytes > 0 ? aside(`${part.goneBytes} bytes gone`) : []),
        ...(part.earlierBytes > 0 ? [`[${part.earlierBytes} earlier bytes omitted]`] : []),
        text,
        ...(text.length < part.text.length ? [`[${part.text.length - text.length} characters omitted${why}]`] : []),
        ...(part.laterBytes > 0 ? [`[${part.laterBytes} more bytes: read again]`] : []),
      ]);
    }
    case "matches": {
      const matches =
        condense && part.facts
          ? withRepeatsCounted(yield* withAlikeCounted(part.matches, part.facts, occasion))
          : part.matches;
      return tidy(matchLines({ ...part, matches }, room));
    }
    case "screen-matches":
      return plain(screenMatchLines(part, room));
    case "screen":
      return plain(screenLines(part, room));
    case "repaint": {
      const painted = repaint(part, room, condense);
      notes.push(...painted.notes);
      return plain(painted.lines);
    }
  }
}
