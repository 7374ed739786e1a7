// Is the program waiting for input, does it only look so, or is it at work? The first rule with an answer decides.
// Only marks, the kernel and a program's own word give `ready`. What rests on the picture alone is `quiet`.

import { kindOfPrompt } from "../input/programs.ts";
import type { JobSample } from "../os/probe/probe.ts";
import type { Ruling, Verdict } from "./events.ts";
import type { Evidence } from "./evidence.ts";
import { patienceOf } from "./patience.ts";
import { AFTER_REPORT_MS, CALM, MARGIN, NEVER, SINCE_INPUT, TICKS, TIMER } from "./timings.ts";
import { asksForSecret, countsErrors, looksLikePrompt, namesAddress, soundsUnfinished, trailsOff } from "./wording.ts";

/** False or undefined: the rule does not apply. A ruling names what else it went by. */
type Rule = (e: Evidence) => Verdict | Ruling | false | undefined;

const RULES: Record<string, Rule> = {
  "signal under way": (e) => e.sinceSignalMs < SINCE_INPUT.signal && "working",

  // What a shell says. The kernel can show it on the terminal before it has acted on a line, as in a pause within a key sequence.
  "enter pending": (e) => e.enterPending && e.listener && e.sinceInputMs < SINCE_INPUT.enter && "working",
  "marked prompt": (e) => e.marked && e.input.entered && (e.listener ? "ready" : !e.job && after(e, CALM.markedPrompt)),

  // A watcher between two runs. It may take keys too, but what it waits for is a file.
  "closing line": (e) =>
    hasClosed(e) &&
    (beginsRun(e) ? "working" : after(e, e.otherInRun ? CALM.doubtfulWatcher : CALM.watcher, "watching")),
  "file watches": (e) => watchesFiles(e) && (isIdleWatcher(e) ? after(e, watcherCalm(e), "watching") : "working"),

  // Proof, and then what the program says of itself.
  "blocked on the terminal": (e) => e.alone && e.listener?.timeoutMs === undefined && "ready",
  "frame open": (e) => e.frameOpen && e.calmMs < CALM.openFrame && "working",
  "splash screen": (e) => e.splash && e.sinceInputMs < SINCE_INPUT.splash && "working",
  "reports work": (e) => reportsWork(e) && "working",
  "reports the end": (e) => e.report?.fresh && (e.report.ageMs >= AFTER_REPORT_MS || hasDrawn(e) ? "ready" : "working"),
  "report is due": (e) =>
    e.report &&
    e.input.entered &&
    (e.sinceInputMs < SINCE_INPUT.report || !hasDrawn(e) || e.lineNotTaken) &&
    e.sinceInputMs < SINCE_INPUT.idleWork &&
    "working",
  "nothing to report": (e) => e.report && e.input.entered && "ready",

  // A prompt that is no sign of an end, with or without the kernel.
  "debuggee runs": (e) => e.debuggeeRuns && e.calmMs < CALM.debuggee && "working",

  // The kernel shows somebody listening, but not that nothing else can happen.
  "idle wait for input": (e) => e.alone && !isLoop(e) && timerOf(e) > TIMER.keySequence && "ready",
  "proved prompt": (e) => e.alone && !isLoop(e) && e.prompt === "proved" && "ready",
  "escape held": (e) => e.input.escaped && holdsEscape(e) && "working",
  gauge: (e) => e.gauge && e.calmMs < CALM.gauge && "working",
  "new line editor": (e) => hasNewEditor(e) && (hasWork(e) || hasTimer(e)) && byPicture(e),
  "work in hand": (e) => (hasWork(e) || hasTimer(e)) && (e.sinceInputMs < workBound(e) ? "working" : byPicture(e)),
  "between two pieces of work": (e) =>
    e.listener && e.input.entered && !e.prompt && e.sinceWorkMs < CALM.afterWork && "working",
  "listens at a prompt": (e) => listensAtPrompt(e) && e.calmMs >= loopCalm(e) && (mayBeTimed(e) ? "quiet" : "ready"),
  "listens, still drawing": (e) => listensAtPrompt(e) && (movingPicture(e) ?? "working"),
  listens: (e) => e.listener && byPicture(e),

  // The kernel shows nobody listening.
  running: (e) => e.job?.busy && "working",
  "unheard marked prompt": (e) => e.job && e.marked === "ours" && e.calmMs >= CALM.unheardMarkedPrompt && "ready",
  // A full-screen display such as `watch` never reads, and never ends.
  display: (e) => !mayRead(e) && e.fullScreen && e.onlyDigitsMs >= TICKS.clock && !e.saysBusy && "quiet",
  "silent watcher": (e) =>
    e.mayHaveClosed && !e.fullScreen && (!e.job || polls(e)) && e.calmMs >= CALM.doubtfulWatcher && "quiet",
  "not reading": (e) => !mayRead(e) && "working",

  // The kernel cannot tell.
  "marked prompt, read by a helper": (e) => e.marked && e.input.entered && after(e, CALM.markedPrompt),
  "shell is back": (e) => e.shellIsBack && after(e, CALM.key),
  "echo off at a prompt": (e) => readsSecret(e) && after(e, CALM.lineEditor),
  "editing at a marked prompt": (e) => e.marked && e.responded && byPicture(e).verdict === "quiet" && "ready",
  guess: byPicture,
};

const IN_ORDER = Object.entries(RULES).map(([rule, decide]) => ({ rule, decide }));

export function judge(evidence: Evidence): Ruling {
  for (const { rule, decide } of IN_ORDER) {
    const answer = decide(evidence);
    if (typeof answer === "string") return { verdict: answer, rule };
    if (answer) return { verdict: answer.verdict, rule: `${rule}: ${answer.rule}` };
  }
  throw new Error("the last rule always has an answer");
}

function after(e: Evidence, calmMs: number, verdict: Verdict = "ready"): Verdict {
  return e.calmMs >= calmMs ? verdict : "working";
}

function byPicture(e: Evidence): Ruling {
  const { name, calmMs } = patienceOf(e);
  return e.calmMs >= calmMs
    ? { verdict: "quiet", rule: name }
    : (movingPicture(e) ?? { verdict: "working", rule: name });
}

/** A picture that never calms down, yet is no sign of work. */
function movingPicture(e: Evidence): Ruling | undefined {
  const ticks = e.onlyDigitsMs >= TICKS.clock && e.calmMs < e.onlyDigitsMs && !e.saysBusy && e.lastLine !== "";
  if (ticks && (e.painted || (looksLikePrompt(e.cursorText) && e.prompt))) return { verdict: "quiet", rule: "clock" };
  const animated = e.painted && !e.input.entered && e.sinceInputMs >= SINCE_INPUT.animation;
  return animated ? { verdict: "quiet", rule: "animation" } : undefined;
}

function reportsWork(e: Evidence): boolean {
  return e.report?.state === "working";
}

/** What a program has reported is on the screen. */
function hasDrawn(e: Evidence): boolean {
  return e.calmMs >= CALM.afterReport && !e.job?.busy && !e.saysBusy;
}

/** Nobody is seen to listen, but a job that naps between reads, or has handed the terminal on, keeps it in raw mode. */
function mayRead({ job, mode }: Evidence): boolean {
  return !job || (job.indirect && mode?.canonical === false);
}

/** Programs switch echo off for a line only to read one. Where it has been off all along, that tells nothing. */
function readsSecret(e: Evidence): boolean {
  const asks = looksLikePrompt(e.cursorText) && !e.falsePrompt && (e.answered || !e.input.entered);
  const switched = !e.input.hidden || asksForSecret(e.cursorText);
  return asks && switched && e.mode?.canonical === true && !e.mode.echo;
}

function isLoop(e: Evidence): boolean {
  return e.listener?.on === "event loop";
}

function timerOf(e: Evidence): number {
  return e.listener?.timeoutMs ?? NEVER;
}

/** How long a listener that polls takes to wake and draw, counting at most `mostMs` of its timeout; else 0. */
function pollMs(e: Evidence, mostMs: number): number {
  return isLoop(e) || timerOf(e) === NEVER ? 0 : Math.min(timerOf(e), mostMs) + MARGIN.wake;
}

/** It may be waiting for the rest of a sequence. An event loop's reaction to the keys before the Escape says nothing of that. */
function holdsEscape(e: Evidence): boolean {
  if (!isLoop(e)) return e.sinceKeyMs < pollMs(e, TIMER.keySequence);
  const isDue = timerOf(e) <= TIMER.keySequence && e.calmMs < timerOf(e) + MARGIN.wake;
  return isDue && e.sinceKeyMs < TIMER.keySequence + MARGIN.wake;
}

function hasWork(e: Evidence): boolean {
  return e.listener !== undefined && !e.prompt && (e.job?.busy === true || e.newWork);
}

/** An event loop's pending timer may be the work itself. */
function hasTimer(e: Evidence): boolean {
  const longest = e.prompt ? TIMER.atKnownPrompt : e.saysBusy ? Number.MAX_VALUE : SINCE_INPUT.timer;
  // IPython's editor has timers of its own, and is put away while code runs.
  const mayWork = !e.ticks && kindOfPrompt(e.cursorText) !== "repl";
  return isLoop(e) && e.input.entered && mayWork && timerOf(e) <= longest;
}

/** It has put its line editor away and started it again at a prompt, so its timers and sockets are that editor's own. */
function hasNewEditor(e: Evidence): boolean {
  const idle = isLoop(e) && !e.job?.busy && e.job?.working.length === 0 && !e.listener?.mainWorks;
  return idle && e.editorStarted && e.answered && !e.painted && looksLikePrompt(e.cursorText);
}

/** Work that goes on and on beside a prompt or a screen is in the background. */
function workBound(e: Evidence): number {
  if (!e.input.entered) return SINCE_INPUT.keyWork;
  // A program that has long since drawn its place for text is loading what it may need later.
  if (e.input.untouched && e.fullScreen && e.takesPaste && e.calmMs >= SINCE_INPUT.idleWork) return 0;
  if (hasWork(e) && e.job?.busy) return NEVER;
  if (e.saysBusy) return SINCE_INPUT.declaredWork;
  if (e.editorOpened && isLoop(e) && e.job?.working.length === 1 && e.calmMs >= CALM.editorStart) return 0;
  if (asksBesideHelpers(e) && e.calmMs >= CALM.besideHelpers) return 0;
  return hasWork(e) ? SINCE_INPUT.idleWork : SINCE_INPUT.timer;
}

/** The new processes only wait for their parent, as Erlang's does, or serve a program that reads a terminal of its own, as lldb's does. */
function asksBesideHelpers(e: Evidence): boolean {
  const { job } = e;
  if (!job || job.longestTimerMs !== undefined || e.painted || !e.answered || !looksLikePrompt(e.cursorText))
    return false;
  if (job.innerListener) return true;
  return job.working.length > 0 && job.working.every((pid) => job.helpers?.includes(pid)) && /> $/.test(e.cursorText);
}

/** Behind a relay the work is out of sight, so the far end has to give a sign of its own. */
function listensAtPrompt(e: Evidence): boolean {
  const vouched = e.editorStarted || (isLoop(e) ? e.prompt === "proved" : e.prompt && e.job?.innerListener);
  const shown = patienceOf(e).calmMs <= CALM.ignoredKey && !e.saysBusy;
  return e.listener !== undefined && shown && (!e.relayed || Boolean(vouched));
}

function loopCalm(e: Evidence): number {
  const frame = timerOf(e) <= TIMER.frame ? pollMs(e, TIMER.frame) : 0;
  const turns = Math.min(patienceOf(e).calmMs, e.responded ? CALM.eventLoop : CALM.silentEventLoop);
  return Math.max(frame, turns, e.job?.busy ? CALM.busyEventLoop : 0);
}

/** Something besides input may yet wake it: a timer that is not the runtime's, or its own main thread. */
function mayBeTimed(e: Evidence): boolean {
  if (!e.input.entered) return false;
  if (e.listener?.mainWorks && !e.painted) return true;
  return isLoop(e) && e.prompt !== "proved" && timerOf(e) < TIMER.housekeeping;
}

function hasClosed(e: Evidence): boolean {
  const { job } = e;
  // Where the kernel shows the polling, the words need not be plain.
  const closing = e.closing ?? (e.namesWatched && job && polls(e));
  if (!closing || reportsWork(e) || e.prompt || e.marked) return false;
  // jest leaves the cursor behind its closing line, which is no prompt for all that.
  if (e.alone && !watchesFiles(e, closing === "said" ? "" : e.cursorText)) return false;
  if (closing === "said") return true;
  // A line that was merely rested on may also stand before a prompt, a long sleep or a request.
  return e.cursorText === "" && !e.input.atRepl && (!job || watchesFiles(e) || polls(e));
}

/** It only takes short naps. Go sleeps on whichever thread is free, so the main one may seldom or never have a timer. */
function polls({ job, longestTimerMs, isWatcher }: Evidence): boolean {
  const naps = job?.longestTimerMs !== undefined || ((longestTimerMs > 0 || isWatcher) && job?.working.length === 0);
  return naps && longestTimerMs <= TIMER.filePoll;
}

/** The closing line is the last run's, and the next has begun without a word. */
function beginsRun({ job, calmMs, sleepsInRun }: Evidence): boolean {
  if (sleepsInRun) return true;
  // A loop that polls has a new `sleep` all the time.
  return job !== undefined && (job.busy || (job.fileWatchers.length > 0 && (job.youngestWorkerMs ?? NEVER) < calmMs));
}

/** Editors, agents and shells watch files too, but they show where they take text. */
function watchesFiles(e: Evidence, prompt = e.cursorText): boolean {
  const takesText = e.fullScreen || e.takesPaste || (e.listener !== undefined && prompt.trim() !== "");
  return Boolean(e.job?.fileWatchers.length) && !takesText && !(e.listener?.on === "read" && e.listener.main);
}

function isIdleWatcher(e: Evidence): boolean {
  const { job } = e;
  if (!job || reportsWork(e) || job.busy) return false;
  // A helper's timer may be a slow test, so it takes a last line that sums a run up.
  const idle = job.longestTimerMs === undefined ? job.idleHelpers : undefined;
  const helpers = !e.knowsClosing && countsErrors(e.lastLine) ? job.helpers : idle;
  return workersOf(job).every((pid) => job.supervisors?.includes(pid) || helpers?.includes(pid));
}

function workersOf({ working, fileWatchers }: JobSample): number[] {
  return working.filter((pid) => !fileWatchers.includes(pid));
}

function watcherCalm(e: Evidence): number {
  const timed = (e.job?.longestTimerMs ?? NEVER) < TIMER.housekeeping;
  // A key may only ask for help, which has no closing line. But it may start a run, and so may a later edit.
  const answersKey = !e.input.entered && e.sinceInputMs - e.calmMs < CALM.watcher;
  const isDoubtful = answersKey ? timed && e.knowsClosing : timed || e.knowsClosing;
  const isSupervised = e.job !== undefined && workersOf(e.job).length > 0;
  const mayAwaitAnswer = e.job?.watcherHasSocket && soundsUnfinished(e.lastLine) && !namesAddress(e.lastLine);
  // A test's timer can be on a thread of its own, where it is not seen.
  const hasNoResult = e.input.entered && e.isWatcher && (!/\p{L}/u.test(e.lastLine) || trailsOff(e.cursorText));
  return isDoubtful || isSupervised || mayAwaitAnswer || hasNoResult ? CALM.doubtfulWatcher : CALM.watcher;
}
