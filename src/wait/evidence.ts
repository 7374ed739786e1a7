// Puts one sample, the session's past and its screen together into the facts that the rules weigh.

import { PROGRAMS } from "../input/programs.ts";
import { type JobSample, type Listener, waitsOnlyForInput } from "../os/probe/probe.ts";
import type { TtyMode } from "../os/pty/tty-mode.ts";
import type { Cursor } from "../terminal/log/transcript.ts";
import type { Report } from "../terminal/reports.ts";
import { type Closing, closes } from "./closing-line.ts";
import type { Sample } from "./events.ts";
import { interrupts, isFresh, type LastInput } from "./last-input.ts";
import { blanksAboveCursor, cursorRowOf, isDrawn, rowsOf, textBeforeCursor } from "./picture.ts";
import type { WaitState } from "./state.ts";
import {
  endsInMenu,
  isGauge,
  isShellPrompt,
  isSplash,
  namesWatched,
  saysAgentWorks,
  saysBusy,
  squeeze,
} from "./wording.ts";

export interface Evidence {
  /** What the kernel says; undefined where it cannot be asked. */
  job: JobSample | undefined;
  listener: Listener | undefined;
  /** Only input can wake the job. */
  alone: boolean;
  /** The listener also watches a socket or another terminal. */
  relayed: boolean;
  /** Since the input, a process has begun that has work in hand, or the listener has opened a connection. */
  newWork: boolean;
  /** The listener's timers have already proved to be a clock. */
  ticks: boolean;
  /** The longest that the job has set itself to sleep since its last output. */
  longestTimerMs: number;
  /** A watcher that polls is in a longer sleep than those between its looks. */
  sleepsInRun: boolean;
  mode: TtyMode | undefined;
  input: LastInput;
  /** Since the last byte in either direction. */
  calmMs: number;
  sinceInputMs: number;
  /** Since the last of its keys was sent. */
  sinceKeyMs: number;
  sinceSignalMs: number;
  /** Since the job was last seen at silent work that has shown nothing yet. */
  sinceWorkMs: number;
  /** How long nothing but digits has changed. */
  onlyDigitsMs: number;
  /** There has been output since the input; and, in `answered`, more than its echo. */
  responded: boolean;
  answered: boolean;
  /** The cursor is at a prompt that is marked, with no entered line left to run; `ours` if we set the marks up. */
  marked: "ours" | "theirs" | undefined;
  /** A line was entered at a marked prompt, and neither a mark nor a new line has followed. */
  enterPending: boolean;
  /** A shell that we set up is back at its prompt, though the cursor may have left it. */
  shellIsBack: boolean;
  /** The cursor is at a new prompt that has been seen before: with proof that this program waited there, or without. */
  prompt: "proved" | "guessed" | undefined;
  /** The text at the cursor has been taken for a prompt before, and was none. */
  falsePrompt: boolean;
  /** A line editor has started for each line of the input. */
  editorStarted: boolean;
  /** The program takes text: it has switched bracketed paste on. */
  takesPaste: boolean;
  /** The cursor's line up to the cursor, and the last line that has text. */
  cursorText: string;
  lastLine: string;
  /** The last lines are numbered, and came at once, unlike a job's steps. */
  showsMenu: boolean;
  /** A program is drawing the screen; `saysBusy` if it shows something like "Loading…". */
  painted: boolean;
  fullScreen: boolean;
  saysBusy: boolean;
  /** The input has opened an editor. Those set the cursor keys' mode, and agents do not. */
  editorOpened: boolean;
  /** A debugger has been told to go on, and has shown nothing since but a prompt. */
  debuggeeRuns: boolean;
  /** It shows a progress gauge. */
  gauge: boolean;
  /** The program draws an input box, as agents do. */
  inputBox: boolean;
  /** A line has been entered there, and the screen is as it was then, or still has that line before the cursor. */
  lineNotTaken: boolean;
  /** The screen is the first of a program that reports its state, and it has not done so yet. */
  splash: boolean;
  /** It has begun a synchronized frame, and not ended it. */
  frameOpen: boolean;
  /** The program's own word; `fresh` if it is the answer to the input. */
  report: { state: Report; fresh: boolean; ageMs: number } | undefined;
  /** The output ends as a watcher's run does; `knowsClosing` if this program is due to say so. */
  closing: Closing;
  knowsClosing: boolean;
  /** Another watcher in the same terminal has yet to close its run. */
  otherInRun: boolean;
  /** It has printed something, and then what it watches. */
  namesWatched: boolean;
  /** It has been seen to watch files, or its command asks it to. */
  isWatcher: boolean;
  /** Such a program has stopped at a whole line that may be a run's last. */
  mayHaveClosed: boolean;
}

/** Programs say that they are busy at the bottom, above at most two rows of key hints. */
const STATUS_ROWS = 3;
/** An agent says so above its input box and its footer. */
const BOX_ROWS = 12;

export function evidenceOf(state: WaitState, sample: Sample, at: number): Evidence {
  const { output, input, shell, prompts, isWatcher } = state;
  const { job, mode } = sample;
  const listener = job?.listener;
  const tail = output.transcript.tail();
  const { cursor } = tail;
  const { alternate, paste, frameOpen, applicationCursor } = output.emulator.modes;
  const painted = alternate || (isDrawn(output, cursor) && !mode?.canonical);
  const rows = rowsOf(output, tail);
  // An Enter that a command took with echo off leaves the shell's next prompt on its line.
  const isBackOnLine = input.inCommand && input.entered && shell.prompt?.line === input.line;
  const answered = state.responded && (isBackOnLine || saysMoreThanEcho(state, cursor, painted ? rows : undefined));

  const seen =
    !painted && answered && (isBackOnLine || isFresh(input, cursor)) ? prompts.find(cursor.before) : undefined;
  const known = seen && (!mode || !seen.mode || seen.mode.canonical === mode.canonical) ? seen : undefined;
  const connected =
    listener?.on === "event loop" &&
    listener.pid === input.listener?.pid &&
    listener.relays.some((relay) => !input.listener?.relays.includes(relay));
  const newWorker = job?.working.some((pid) => !input.pids.includes(pid) && pid !== listener?.pid) ?? false;
  const cursorText = textBeforeCursor(output, cursor);
  const atMarked = shell.done && shell.prompt?.line === cursor.line;
  return {
    job,
    listener,
    alone: job !== undefined && waitsOnlyForInput(job),
    relayed: Boolean(listener?.relays.length),
    newWork: newWorker || (!painted && (connected || listener?.mainWorks === true)),
    ticks: listener !== undefined && listener.pid === state.tickingPid,
    longestTimerMs: Math.max(state.longestTimerMs, job?.longestTimerMs ?? 0),
    sleepsInRun: state.polling.isInRun(job, at),
    mode,
    input,
    calmMs: at - state.activeAt,
    sinceInputMs: at - input.at,
    sinceKeyMs: at - state.wroteAt,
    sinceSignalMs: at - state.signalledAt,
    sinceWorkMs: at - state.workedAt,
    onlyDigitsMs: state.ticking.tickingMs(at, () => ({ rows, cursorLine: cursor.line })),
    responded: state.responded,
    answered,
    marked: atMarked ? (shell.prompt?.ours ? "ours" : "theirs") : undefined,
    enterPending: input.entered && !shell.done && shell.prompt?.line === input.line && cursor.line === input.line,
    prompt: known && (known.proved && known.pid === listener?.pid ? "proved" : "guessed"),
    shellIsBack: shell.done && shell.prompt?.ours === true && shell.isBackAfter(input.line),
    falsePrompt: prompts.wasFalse(cursor.before),
    editorStarted: paste && output.pasteStarts - input.pasteStarts >= Math.max(1, input.enters),
    takesPaste: paste,
    cursorText,
    lastLine: rows.at(-1) ?? "",
    showsMenu: cursor.line - state.burstFrom > 1 && endsInMenu(rows),
    painted,
    fullScreen: alternate,
    saysBusy:
      painted &&
      input.entered &&
      (rows.slice(-STATUS_ROWS).some(saysBusy) || rows.slice(-BOX_ROWS).some(saysAgentWorks)),
    editorOpened: alternate && paste && applicationCursor && !input.wasDrawn,
    debuggeeRuns:
      input.entered && cursorText.endsWith("> ") && PROGRAMS.debuggeeRuns.prints.test(rows.slice(-2).join("\n")),
    gauge: painted && rows.some(isGauge),
    inputBox: painted && paste && state.hasInputBox,
    lineNotTaken:
      painted &&
      state.enteredOn !== undefined &&
      (state.enteredOn === rows.join("\n") || squeeze(cursorText).endsWith(input.text)),
    splash: alternate && !state.report && rows.some(isSplash),
    frameOpen,
    report: reportOf(state, sample, known !== undefined && isShellPrompt(cursor.before), at),
    // A full screen that nobody reads from is no editor's or agent's.
    closing:
      answered && (!alternate || (job && !listener)) ? state.closingLine.of(rows, blanksAboveCursor(tail)) : undefined,
    namesWatched: answered && !alternate && rows.length > 1 && namesWatched(rows.at(-1) ?? ""),
    knowsClosing: state.closingLine.isDue(rows),
    otherInRun: state.sharedTerminal.isOneInRun(rows),
    isWatcher,
    mayHaveClosed: isWatcher && answered && cursorText === "" && closes(rows),
  };
}

/** `rows`: the screen, if it is painted. */
function saysMoreThanEcho({ output, input }: WaitState, cursor: Cursor, rows: string[] | undefined): boolean {
  if (rows) {
    // vim shows an Escape that it is holding, or the mode which that will end, and leaves a command on its row, behind the cursor, while it runs.
    const { text, x } = cursorRowOf(output);
    const bottom = rows.at(-1) ?? "";
    const heldEscape = input.escaped && (bottom.includes("^[") || PROGRAMS.vimInserts.prints.test(bottom));
    const onlyEcho = heldEscape || (x === 0 && input.text !== "" && squeeze(text).endsWith(input.text));
    return !onlyEcho && (rows.length > 0 || !input.untouched);
  }
  const pastEcho = cursor.line - input.line - input.enters;
  // A program that folds its last question up asks the next one further up the screen, as does one that C-c has wipe its lines.
  const replaced = (input.wasDrawn || interrupts(input.text)) && output.transcript.writer.climbs > input.climbs;
  return pastEcho > 0 || (cursor.before !== "" && (pastEcho === 0 || replaced));
}

/** A report dies with the program that made it. */
function reportOf(state: WaitState, { job, foreground }: Sample, atShell: boolean, at: number) {
  const { report, input } = state;
  if (!report || atShell || foreground !== report.foreground) return undefined;
  if (job?.listener && report.pids.length > 0 && !report.pids.includes(job.listener.pid)) return undefined;
  // A program may go from `done` to `idle` at the first key, before it has got to the Enter.
  const fresh = report.at >= state.typedAt && (report.report !== "idle" || state.reportedWork || input.untouched);
  return { state: report.report, fresh, ageMs: at - report.at };
}
