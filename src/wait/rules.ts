// Weighs the evidence of one moment: is the program waiting for input, does it only look so, or is it at work?

import type { Listener, Look } from "../os/probe/linux.ts";
import type { TtyMode } from "../os/pty/tty-mode.ts";
import { looksLikePrompt } from "./prompts.ts";

export type Verdict = "ready" | "quiet" | undefined;

export interface Evidence {
  /** What the kernel says; undefined where it cannot be asked. */
  look: Look | undefined;
  mode: TtyMode | undefined;
  /** Since the last byte in either direction. */
  calmMs: number;
  sinceInputMs: number;
  /** How long nothing but digits has changed. */
  onlyDigitsMs: number;
  /** The last input asked for work (Enter, C-c, or the start itself), as opposed to editing or moving about. */
  entered: boolean;
  /** The last input was a lone Escape, which programs hold back to see whether more follows. */
  escaped: boolean;
  /** Nothing has been typed yet. */
  untouched: boolean;
  /** It was typed at a prompt, so a prompt should follow. */
  expectsPrompt: boolean;
  /** There has been output since; and, in `answered`, more than its echo. */
  responded: boolean;
  answered: boolean;
  /** The cursor is at a prompt that is marked, with no entered line left to run; `ours` if we set the marks up. */
  marked: "ours" | "theirs" | undefined;
  /** The cursor is at a new prompt that has been seen before. */
  known: boolean;
  /** A line editor has started since the input. */
  editorStarted: boolean;
  /** The cursor's line, up to the cursor. */
  cursorText: string;
  /** A program is drawing the screen; `saysBusy` if it shows something like "Loading…". */
  painted: boolean;
  fullScreen: boolean;
  saysBusy: boolean;
  /** A process that began after the input has work in hand. */
  newWorkers: boolean;
  /** The listener's timers have already proved to be a clock. */
  ticks: boolean;
}

const NEVER = Number.POSITIVE_INFINITY;
/** Longer than the silent second or two of an ordinary step. */
export const LONG_MS = 2500;
/** A wait with a longer timeout than vim's for an unfinished key sequence is an idle one. */
const KEY_TIMEOUT_MS = 1000;
/** Digits that have been all the change for this long are a clock. */
const CLOCK_MS = 1500;
/** Loops that draw a spinner wake at least this often. */
const FRAME_MS = 250;

export function judge(evidence: Evidence): Verdict {
  const { look, mode, marked, calmMs } = evidence;
  if (!look) return guess(evidence);
  if (look.listener) return listening(evidence, look, look.listener);
  if (look.busy) return undefined;
  if (marked === "ours" && calmMs >= FRAME_MS) return "ready";
  if (look.indirect && mode?.canonical === false) return guess(evidence);
  // A full-screen display such as `watch` never reads, and never ends.
  return evidence.fullScreen && evidence.onlyDigitsMs >= CLOCK_MS && !evidence.saysBusy ? "quiet" : undefined;
}

/** Only input can wake the job. */
export function isAlone(look: Look): boolean {
  return look.listener?.main === true && !look.listener.relays && look.othersIdle && !look.busy;
}

function listening(evidence: Evidence, look: Look, { on, timeoutMs, relays }: Listener): Verdict {
  const { calmMs, sinceInputMs, entered, known, marked } = evidence;
  const alone = isAlone(look);
  const loop = on === "epoll";
  if (alone && (timeoutMs === undefined || (!loop && timeoutMs > KEY_TIMEOUT_MS))) return "ready";
  if (entered && (marked || (known && alone && !loop))) return "ready";

  const polls = !loop && timeoutMs !== undefined;
  if (polls && evidence.escaped && sinceInputMs < Math.min(timeoutMs, KEY_TIMEOUT_MS) + 20) return undefined;
  // A pending timer may be the work itself. Behind a known prompt it is more likely the runtime's housekeeping.
  const timer =
    loop &&
    entered &&
    !evidence.ticks &&
    timeoutMs !== undefined &&
    timeoutMs <= (known ? 100 : evidence.saysBusy ? NEVER : LONG_MS);
  const occupied = !known && (look.busy || evidence.newWorkers);
  if (timer || occupied) {
    // Work that goes on and on beside a prompt or a screen is in the background.
    const bound = !entered
      ? 500
      : look.busy && occupied
        ? NEVER
        : evidence.saysBusy
          ? 4 * LONG_MS
          : occupied
            ? 2 * LONG_MS
            : LONG_MS;
    return sinceInputMs >= bound ? byAppearance(evidence, patience(evidence, relays)) : undefined;
  }

  const needed = patience(evidence, relays);
  const convincing = needed <= 500 && (!relays || known || evidence.editorStarted) && !evidence.saysBusy;
  if (!convincing) return byAppearance(evidence, needed);
  const frame = polls && timeoutMs <= FRAME_MS ? timeoutMs + 30 : 0;
  const enough = Math.max(frame, look.busy ? 100 : 0, Math.min(needed, evidence.responded ? 50 : 150));
  if (calmMs < enough) return byAppearance(evidence, NEVER);
  // A timer too long to wait for may still be the work. V8's own, which comes after any burst of it, is 8 s.
  return loop && entered && !known && timeoutMs !== undefined && timeoutMs < 6000 ? "quiet" : "ready";
}

function guess(evidence: Evidence): Verdict {
  const { marked, entered, calmMs, mode, cursorText, responded, answered } = evidence;
  if (marked && entered) return calmMs >= 2 ? "ready" : undefined;
  // Programs switch echo off for a line only to read one.
  if (mode?.canonical && !mode.echo && looksLikePrompt(cursorText) && (answered || !entered) && calmMs >= 30)
    return "ready";
  const verdict = byAppearance(evidence, patience(evidence, false));
  return verdict && marked && responded ? "ready" : verdict;
}

function byAppearance(
  { calmMs, onlyDigitsMs, painted, cursorText, entered, sinceInputMs, saysBusy }: Evidence,
  needed: number,
): Verdict {
  if (calmMs >= needed) return "quiet";
  const clock =
    onlyDigitsMs >= CLOCK_MS && calmMs < onlyDigitsMs && (painted || looksLikePrompt(cursorText)) && !saysBusy;
  const animated = painted && !entered && sinceInputMs >= 1000;
  return clock || animated ? "quiet" : undefined;
}

/** How long it must have been calm before this screen is taken for a finished one. */
function patience(evidence: Evidence, relayed: boolean): number {
  const { mode, entered, responded, answered, cursorText } = evidence;
  // Line editors and full-screen programs leave raw mode while they run something. A relay never does.
  const raw = mode?.canonical === false && !relayed;
  // Where the kernel does not show a held Escape, only a change on the screen shows that it was let go.
  if (evidence.escaped && (relayed || !evidence.look?.listener) && evidence.painted)
    return answered ? 150 : KEY_TIMEOUT_MS + 200;
  if (!entered) return responded ? (relayed ? 150 : 60) : 500;
  if (evidence.painted) {
    if (mode?.canonical && !looksLikePrompt(cursorText)) return LONG_MS;
    return !answered || evidence.saysBusy ? LONG_MS : 200;
  }
  if (evidence.known) return 15;
  if (answered && cursorText.trim() && evidence.editorStarted) return 30;
  if (answered && looksLikePrompt(cursorText)) return raw ? 80 : 300;
  if (evidence.expectsPrompt)
    return answered && raw && cursorText.trim() && !/(\.\.\.|…) *$/.test(cursorText) ? LONG_MS : NEVER;
  // A filter such as `cat` or `bc` has no prompt; an answer is all it gives.
  if (!evidence.untouched) return answered && !cursorText ? 1000 : LONG_MS;
  return raw || evidence.look?.listener ? LONG_MS : NEVER;
}
