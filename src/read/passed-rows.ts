// Of the rows that have passed through a full-screen program's view into the log, finds those that are no news to a reader.

import type { Run, Screen } from "../protocol/results.ts";
import { type Line, linesOf, sliceRuns } from "../protocol/runs.ts";
import type { Transcript } from "../terminal/log/transcript.ts";
import type { WaitState } from "../wait/state.ts";
import type { Echo } from "./echo.ts";
import type { ReadPosition } from "./position.ts";

/** A view that stops this soon after a key without Enter was moved by that key. */
const KEY_MOVES_MS = 250;
/** Frames and scroll bars stay behind when a row leaves. */
const NOT_TEXT = /[\s\u2500-\u259f]/g;

/** The lines that were rows of `screen`, or that the reader typed. `runs` start where it has read to. */
export function knownRows(
  transcript: Transcript,
  runs: Run[],
  screen: Screen | undefined,
  echoes: readonly Echo[],
): Set<number> {
  const known = new Set<number>();
  const bare = (text: string) => text.replace(NOT_TEXT, "");
  const rows = screen?.alternate ? screen.rows.map(({ text }) => bare(text)) : [];
  const typed = echoes.flatMap((echo) => echo.typed.map(bare).filter(Boolean));
  let [nextRow, nextTyped] = [0, 0];
  let blanksKnown = true;
  for (const { line, text } of passedLines(transcript, runs, 2 * (rows.length + typed.length))) {
    const shown = bare(text);
    const rowEnd = shown ? (endOfRows(rows, nextRow, shown) ?? endOfPaneRow(screen, nextRow, text)) : undefined;
    // The key that began an insertion is not shown.
    const echoed = typed.slice(nextTyped, nextTyped + 2).findIndex((each) => each === shown || each.slice(1) === shown);
    if (rowEnd) nextRow = rowEnd;
    else if (shown && echoed >= 0) nextTyped += echoed + 1;
    if (shown) blanksKnown = rowEnd !== undefined || echoed >= 0;
    if (blanksKnown) known.add(line);
  }
  return known;
}

/** The rows that the reader's own keys have moved through the view, as in a pager or an editor. */
function browsedRows({ output, input, activeAt, wroteAt }: WaitState, runs: Run[], echoes: readonly Echo[]): number[] {
  const [echo] = echoes.slice(-1);
  if (!echo || echo.typed.length > 1 || input.entered || activeAt - wroteAt > KEY_MOVES_MS) return [];
  const passed = [...passedLines(output.transcript, runs, Number.POSITIVE_INFINITY)];
  return passed.flatMap(({ line }) => (line >= echo.line ? [line] : []));
}

/**
 * The rows that the reader's own commands have left behind in a pager or an editor: those paged, deleted or jumped from, and all
 * of an editor that is closed, as they may have changed since.
 */
function rowsLeftBehind(
  { output, activeAt, wroteAt }: WaitState,
  runs: Run[],
  { screen, echoes }: ReadPosition,
): number[] {
  const { transcript, emulator } = output;
  const all = echoes.flatMap((echo) => [echo, ...(echo.later ?? [])]);
  const first = all.find(isToViewer);
  if (!first) return [];
  const { alternate } = emulator.modes;
  // The rows of an editor that the reader has seen are known anyway, and others may be the output of its terminal.
  const paged = (first.to === "dialog" || !screen?.alternate) && alternate && activeAt - wroteAt <= KEY_MOVES_MS;
  const closedAfter = first.to === "dialog" ? 0 : transcript.closedAfter;
  const shown = sliceRuns(runs, first.line, paged ? undefined : Math.max(closedAfter, transcript.jumpedAfter));
  return [...linesOf(transcript.fromScreen(shown))].map(({ line }) => line);
}

/** A pager or an editor may draw its view again by scrolling the old one out, which leaves a copy of its first rows. */
function redrawnRows({ output }: WaitState, runs: Run[], echoes: readonly Echo[], known: Set<number>): number[] {
  if (!output.emulator.modes.alternate || !echoes.some(isToViewer)) return [];
  const passed = [...passedLines(output.transcript, runs, 4 * output.emulator.rows)];
  const left = passed.filter(({ line }) => !known.has(line));
  const rows = left.length > 0 ? output.camera.take(true).rows : [];
  return left.every(({ text }, y) => text === rows[y]?.text.trimEnd()) ? left.map(({ line }) => line) : [];
}

const isToViewer = ({ to }: Echo) => to === "editor" || to === "modeless editor" || to === "dialog";

function* passedLines(transcript: Transcript, runs: Run[], most: number): Generator<Line> {
  let left = most;
  for (const line of linesOf(transcript.fromScreen(runs))) {
    if (left-- <= 0) return;
    yield line;
  }
}

/** Where the first rows from `from` on end that make up `text`: one, or several if it wrapped. */
function endOfRows(rows: string[], from: number, text: string): number | undefined {
  for (let first = from; first < rows.length; first++) {
    let joined = rows[first] ?? "";
    let end = first + 1;
    while (joined && joined !== text && text.startsWith(joined) && rows[end]) joined += rows[end++];
    if (joined === text) return end;
  }
  return undefined;
}

/** Likewise for a row that has a side bar next to `text`. */
function endOfPaneRow(screen: Screen | undefined, from: number, text: string): number | undefined {
  const spaced = (row: string) => `  ${row.replace(/[│┃║|]/g, "  ").trim()}  `;
  const [rows, wanted] = [screen?.alternate ? screen.rows.map((row) => spaced(row.text)) : [], spaced(text)];
  const y = rows.findIndex((row, n) => n >= from && (row.startsWith(wanted) || row.endsWith(wanted)));
  return y < 0 ? undefined : y + 1;
}

/** The passed rows among `runs` that are no news to the reader, and notes on what it is not given of the others. */
export function oldRows(state: WaitState, runs: Run[], position: ReadPosition, givenTo = 0) {
  const { screen, echoes } = position;
  const { transcript } = state.output;
  const known = knownRows(transcript, runs, screen, echoes);
  for (const line of redrawnRows(state, runs, echoes, known)) known.add(line);
  const browsed = browsedRows(state, runs, echoes).filter((line) => !known.has(line));
  const passedUpTo = (last: number) =>
    [...linesOf(transcript.fromScreen(sliceRuns(runs, 1, last)))].map(({ line }) => line);
  // One who comes to a full-screen program after somebody else starts from its picture.
  const past = state.output.emulator.modes.alternate ? passedUpTo(givenTo) : [];
  // A few rows of an editor that the reader has changed and closed would pass for the whole file.
  const closed =
    screen?.alternate && echoes.length > 0 ? passedUpTo(transcript.closedAfter).filter((line) => !known.has(line)) : [];
  const edited = closed.length * 2 <= (screen?.rows.length ?? 0) ? closed : [];
  const behind = rowsLeftBehind(state, runs, position).filter((line) => !known.has(line) && !edited.includes(line));
  const lines = new Set([...known, ...browsed, ...past, ...edited, ...behind]);
  // Arrows and the like ask for nothing but a move. A letter may also have been an answer.
  const told = browsed.length === 0 ? behind : /^\w/.test(state.input.text) ? browsed : [];
  const notes = told.length > 0 ? [`lines ${told[0]}-${told.at(-1)} scrolled by`] : [];
  const { jumpedAfter } = transcript;
  if (sliceRuns(runs, jumpedAfter, jumpedAfter).length > 0 && !lines.has(jumpedAfter))
    notes.push("the view jumped: scroll back for any rows that it skipped");
  return { lines, notes };
}
