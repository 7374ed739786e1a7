// What one reader has not seen of a session: log lines, or the changes to a painted screen.

import { kindOfPrompt } from "../input/programs.ts";
import { extended } from "../protocol/objects.ts";
import type { Part, Run, Screen } from "../protocol/results.ts";
import { linesOf, sliceRuns, withoutLines } from "../protocol/runs.ts";
import type { Tail } from "../terminal/log/transcript.ts";
import { isFresh } from "../wait/last-input.ts";
import type { WaitState } from "../wait/state.ts";
import { isDotsPrompt, isIndentation } from "../wait/wording.ts";
import { answeredLines } from "./answered-lines.ts";
import { type Echo, echoLines } from "./echo.ts";
import { noticeNotes } from "./notices.ts";
import { paintedScreen, printsLog, type TakesKeys } from "./painted.ts";
import { oldRows } from "./passed-rows.ts";
import { bookmarkAt, linesAfter, type ReadPosition } from "./position.ts";

export interface Unread {
  parts: Part[];
  /** How the reader's position changes once it has them. */
  change: Partial<ReadPosition>;
  notes?: string[];
}

/** `waiting`: the cursor's line is a prompt. `givenTo`: see `LogFacts`. `namesStatements`: see `answeredLines`. */
export function unreadOf(
  state: WaitState,
  position: ReadPosition,
  waiting: boolean,
  raw: TakesKeys,
  { givenTo, namesStatements }: { givenTo?: number; namesStatements?: boolean },
): Unread {
  const { output } = state;
  const tail = output.transcript.tail();
  const { runs, redrawn } = linesAfter(output, position, tail);
  const hidden = ownEchoes(state, position, tail);
  const answered = namesStatements ? position.echoes.flatMap((echo) => answeredLines(state, echo, hidden, tail)) : [];
  for (const line of answered) hidden.delete(line);
  const old = oldRows(state, runs, position, givenTo);
  for (const line of old.lines) hidden.add(line);
  const notes = () => [...old.notes, ...noticeNotes(output, position.notice ?? 0, parts)];
  const { first } = output.transcript;
  const unseen = position.unfinished ?? position.line;
  const parts: Part[] = unseen < first ? [{ kind: "gone", first: unseen, last: first - 1 }] : [];
  const change: Partial<ReadPosition> = extended(bookmarkAt(tail), {
    offset: output.fed,
    climbs: output.transcript.writer.climbs,
    echoes: waiting ? [] : position.echoes,
    matched: undefined,
    notice: output.notices.serial,
    printsLog: printsLog(state, position, tail),
  });

  const screen = change.printsLog ? undefined : paintedScreen(state, position, tail, raw, redrawn);
  if (screen) {
    const unread = sliceRuns(withoutLines(runs, hidden), 1, output.pictureFrom - 1);
    parts.push(...aboveAndOn(screen, unread, position, tail));
    return { parts, change: extended(change, { screen }), notes: notes() };
  }

  const prompt = waiting && !hidden.has(tail.cursor.line) ? promptOf(state, tail) : undefined;
  const isKnown = prompt && prompt.text === position.prompt && !isAskedAnew(state, position, tail);
  if (isKnown) for (const line of prompt.lines) hidden.add(line);
  // A status line alone would pass for a statement that has run, and printed nothing.
  const goesOn =
    (isKnown && isDotsPrompt(tail.cursor.before)) || (waiting && isOnlyIndented(state, tail))
      ? ["unfinished command"]
      : [];
  // Node's REPL previews a result under the cursor. Once it is the result, it is news even in the same words.
  const previewed = waiting && position.screen && position.unfinished === position.line + position.seen.length - 2;
  const fresh = previewed ? linesAfter(output, { ...position, seen: position.seen.slice(0, -1) }, tail).runs : runs;
  const unread = withoutLines(fresh, hidden);
  // A program that painted the screen has only wiped it.
  const wiped = position.screen !== undefined && unread.every(({ text }) => text.trim() === "");
  parts.push({ kind: "log", runs: wiped ? [] : unread });
  return {
    parts,
    change: extended(change, {
      screen: undefined,
      prompt: prompt?.text ?? position.prompt,
      promptAfter: prompt ? state.shell.serial : position.promptAfter,
    }),
    notes: [...goesOn, ...notes()],
  };
}

/** A REPL has only indented the line after the input. */
function isOnlyIndented({ input }: WaitState, { cursor, first, texts }: Tail): boolean {
  const above = texts[cursor.line - first - 1] ?? "";
  return input.entered && !input.atShell && !input.marked && isIndentation(cursor.before, above, input.text);
}

/** A question that another command asks, or that comes back after another prompt. Left out, it would pass for that prompt. */
function isAskedAnew({ shell }: WaitState, { promptAfter, echoes }: ReadPosition, { cursor }: Tail): boolean {
  if (shell.prompt) return false;
  const isOther = ({ before }: Echo) => before !== cursor.before && kindOfPrompt(before) !== undefined;
  return (
    shell.serial !== promptAfter || (!kindOfPrompt(cursor.before) && echoes.some(({ later }) => later?.some(isOther)))
  );
}

/** The lines that only repeat what this reader typed. */
function ownEchoes(state: WaitState, position: ReadPosition, tail: Tail): Set<number> {
  const hidden = new Set(position.echoes.flatMap((echo) => [...echoLines(state, echo, tail).whole]));
  for (const { line, before } of position.echoes) {
    // The echo shares its line with whatever came before it, which this reader may not have seen.
    const seen = line < position.line || position.seen[line - position.line]?.startsWith(before.trimEnd());
    const shownPrompts = [position.prompt, tail.cursor.before.trimEnd()];
    if (before.trim() && !seen && !shownPrompts.includes(before.trimEnd())) hidden.delete(line);
  }
  return hidden;
}

/** The unread lines that have left the screen, and then the screen. */
function aboveAndOn(screen: Screen, unread: Run[], position: ReadPosition, tail: Tail): Part[] {
  const onScreen = screen.alternate
    ? Number.POSITIVE_INFINITY
    : tail.first + Number(tail.rowsFromCursor[0] === Number.NEGATIVE_INFINITY);
  const above = sliceRuns(unread, 1, onScreen - 1);
  // New lines that run on into the screen make it the end of a text, and no change to the picture before.
  const runsOn = above.some(({ text }) => text.trim());
  const before = position.screen?.alternate === screen.alternate && !runsOn ? position.screen : undefined;
  const firstNew = sliceRuns(unread, onScreen)[0]?.first ?? (position.screen ? 0 : Number.NaN);
  const from = Math.max(
    1,
    screen.cursor.row + (tail.rowsFromCursor[firstNew - tail.first] ?? Number.NEGATIVE_INFINITY),
  );
  return [
    { kind: "log", runs: above },
    { kind: "repaint", screen, before, from },
  ];
}

function promptOf({ output, shell, input }: WaitState, tail: Tail): { text: string; lines: number[] } | undefined {
  const { cursor } = tail;
  if (!cursor.before.trim() || !isFresh(input, cursor)) return undefined;
  const first = shell.prompt?.line === cursor.line ? shell.prompt.first : cursor.line;
  const lines = [...linesOf(output.transcript.runs(first, cursor.line, tail))];
  return { text: lines.map(({ text }) => text).join("\n"), lines: lines.map(({ line }) => line) };
}
