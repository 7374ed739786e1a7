// How long a picture must have stayed before it is taken for a finished one. The first row that fits decides.

import { PROGRAMS } from "../input/programs.ts";
import type { Evidence } from "./evidence.ts";
import { CALM, ESCAPE_HELD_MS, NEVER } from "./timings.ts";
import {
  isContinuation,
  isIndentation,
  isQuestion,
  isRequest,
  isShellPrompt,
  labelsWork,
  looksLikePrompt,
  soundsLikeWork,
  trailsOff,
} from "./wording.ts";

export interface Patience {
  name: string;
  calmMs: number;
}

/** Line editors and full-screen programs leave raw mode while they run something. A relay never does. */
const isRaw = (e: Evidence) => e.mode?.canonical === false && !e.relayed;
/** The mode is not asked for where the kernel shows a reader. An event loop listens while it works. */
const editsLine = (e: Evidence) => isRaw(e) || (e.alone && e.listener?.on === "poll");
/** Java reads so, beside threads with timers. But so does a build tool's client while its server works. */
const readsOnThread = (e: Evidence) =>
  e.answered && e.listener?.on === "read" && !e.listener.mainWorks && !e.input.atSign;
const endsInQuestion = (e: Evidence) => e.cursorText === "" && /[?？]$/.test(e.lastLine);
const mayAsk = (e: Evidence) => (e.cursorText ? isLeftOpen(e) : /[:：]$/.test(e.lastLine) || e.showsMenu);
const listensAtPaddedLabel = (e: Evidence) =>
  e.listener && e.answered && /:\s+$/.test(e.cursorText) && !soundsLikeWork(e.cursorText);
const isLeftOpen = (e: Evidence) => e.cursorText.trim() !== "" && !trailsOff(e.cursorText);
const atPromptLike = (e: Evidence) => e.answered && looksLikePrompt(e.cursorText);
/** Where the kernel does not show a held Escape, only a change on the screen shows that it was let go. */
const hidesEscape = (e: Evidence) => e.input.escaped && e.painted && (e.relayed || !e.listener);
/** With the mode unknown, as on Windows, a hidden cursor alone may as well be a progress display's. */
const mayBeProgress = (e: Evidence) => !e.fullScreen && !e.mode && !e.listener && !e.takesPaste;

const PICTURES: [name: string, fits: (e: Evidence) => unknown, calmMs: number][] = [
  ["escape let go", (e) => hidesEscape(e) && e.answered, CALM.relayedKey],
  ["escape held", hidesEscape, ESCAPE_HELD_MS],
  ["key ignored", (e) => !e.input.entered && !e.responded, CALM.ignoredKey],
  ["relayed key", (e) => !e.input.entered && e.relayed, CALM.relayedKey],
  ["key", (e) => !e.input.entered, CALM.key],

  // A watcher hides its cursor and takes keys, as a menu does, but it says when its run is over.
  [
    "watcher within a run",
    (e) =>
      (e.knowsClosing || (e.isWatcher && (e.painted || isRaw(e)))) && !e.fullScreen && !looksLikePrompt(e.cursorText),
    CALM.doubtfulWatcher,
  ],

  // A program that takes text will draw a place for it.
  ["blank screen", (e) => e.fullScreen && e.takesPaste && (e.input.untouched || e.inputBox) && !e.lastLine, NEVER],
  ["screen in line mode", (e) => e.painted && e.mode?.canonical && !looksLikePrompt(e.cursorText), CALM.long],
  ["input box at work", (e) => e.inputBox && (e.saysBusy || e.lineNotTaken), CALM.busyInputBox],
  ["screen at work", (e) => e.painted && (!e.answered || e.saysBusy), CALM.long],
  ["progress display", (e) => e.painted && mayBeProgress(e) && !looksLikePrompt(e.cursorText), CALM.long],
  ["input box", (e) => e.inputBox, CALM.inputBox],
  ["screen", (e) => e.painted, CALM.screen],

  ["drops early input", (e) => PROGRAMS.dropsEarlyInput.prompt.test(e.cursorText), CALM.plainPrompt],
  ["known prompt", (e) => e.prompt, CALM.knownPrompt],
  ["line editor", (e) => e.answered && e.cursorText.trim() && e.editorStarted, CALM.lineEditor],
  ["false prompt", (e) => e.falsePrompt, CALM.falsePrompt],
  ["label of work", (e) => atPromptLike(e) && !e.listener && !isRaw(e) && labelsWork(e.cursorText), CALM.workLabel],
  ["unusual prompt", (e) => atPromptLike(e) && e.input.atRepl && !mayFollowPrompt(e.cursorText), CALM.long],
  ["prompt in raw mode", (e) => atPromptLike(e) && isRaw(e), CALM.rawPrompt],
  ["prompt", atPromptLike, CALM.plainPrompt],
  [
    "indented line",
    (e) => e.answered && e.takesPaste && isIndentation(e.cursorText, e.lastLine, e.input.text),
    CALM.filter,
  ],
  ["request", (e) => e.answered && !e.cursorText && isRequest(e.lastLine), CALM.filter],
  ["question for a thread", (e) => readsOnThread(e) && endsInQuestion(e), CALM.filter],
  [
    "work or a question for a thread",
    (e) => readsOnThread(e) && mayAsk(e) && soundsLikeWork(e.cursorText),
    CALM.workLabel,
  ],
  ["open end for a thread", (e) => readsOnThread(e) && mayAsk(e), CALM.long],
  ["question", (e) => e.answered && endsInQuestion(e), CALM.lineQuestion],

  [
    "unfinished line in raw mode",
    (e) => e.input.expectsPrompt && e.answered && editsLine(e) && isLeftOpen(e),
    CALM.long,
  ],
  ["padded label", (e) => e.input.expectsPrompt && !e.input.atRepl && listensAtPaddedLabel(e), CALM.workLabel],
  ["no prompt yet", (e) => e.input.expectsPrompt, NEVER],
  // A filter such as `cat` or `bc` has no prompt; an answer is all it gives.
  ["filter", (e) => !e.input.untouched && !e.input.wasDrawn && e.answered && !e.cursorText, CALM.filter],
  ["silence", (e) => !e.input.untouched || isRaw(e) || e.listener, CALM.long],
];

export function patienceOf(evidence: Evidence): Patience {
  const [name = "starting", , calmMs = NEVER] = PICTURES.find(([, fits]) => fits(evidence)) ?? [];
  return { name, calmMs };
}

/** What a REPL shows in place of its own prompt. Other text that ends like one is more often a label, as in `Answer: `. */
function mayFollowPrompt(text: string): boolean {
  return isContinuation(text) || isShellPrompt(text) || isQuestion(text) || isRequest(text) || !/: ?$/.test(text);
}
