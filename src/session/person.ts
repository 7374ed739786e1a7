// What a person does to a session. Their keys go to the program and nowhere else: the model is told only that they
// typed, and the timeline gets only what the screen showed.

import { isSignal } from "../input/strokes.ts";
import { CallError, shorten } from "../protocol/errors.ts";
import { textsOf } from "../protocol/runs.ts";
import type { PersonEntry } from "../protocol/timeline.ts";
import { cursorLine } from "./hold.ts";
import type { Session } from "./session.ts";

/** Reports that a terminal sends by itself when it gains or loses the focus. */
const NOT_TYPED = /^(\x1b\[[IO])+$/;
/** A paste's echo has come by then. */
const ECHO_MS = 200;
const TURN_CHARS = 2000;
/** After this long, more of the same is a new turn. */
const TURN_MS = 60_000;

/** Without `person` nobody is known to be there, so nothing is held for them. */
export function typeAsPerson(session: Session, keys: string, person?: AbortSignal): void {
  if (session.terminal.exited || !keys) return;
  if (NOT_TYPED.test(keys)) session.terminal.write(keys);
  else {
    const n = turn(session, "typed");
    if (keys.includes("\r")) noteLine(session, n);
    send(session, keys, person);
  }
}

export function interrupt(session: Session, person: AbortSignal): void {
  note(session, "interrupted");
  send(session, "\x03", person);
}

export function usePicture(session: Session, person: AbortSignal): void {
  turn(session, "used the live page");
  session.hold.typing(person);
  session.noteTyping("person");
}

export function hold(session: Session, person: AbortSignal, given: string): void {
  const message = given.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const before = session.hold.held;
  const { last } = session.timeline;
  if (before?.kind === "hold" && before.message === message && before.person === person) return;
  session.hold.take(person, message);
  if (before?.kind === "hold" && last?.action === "held it") session.timeline.change(last.n, { text: message });
  else note(session, "held it", message);
}

export function release(session: Session): void {
  if (session.hold.held) note(session, "released it");
  session.hold.release();
}

export async function stop(session: Session): Promise<void> {
  note(session, "stopped it");
  session.noteTyping("person");
  await session.stop();
}

function send(session: Session, keys: string, person: AbortSignal | undefined): void {
  // The end of the command that they stop would be the turn of the model's next line.
  if ([...keys].some(isSignal)) session.typist.abortCalls(new CallError("a person interrupted"));
  if (person) session.hold.typing(person, keys);
  session.noteTyping("person");
  session.typist.typeRaw(keys);
}

function note({ timeline }: Session, action: PersonEntry["action"], text = ""): number {
  return timeline.add({ by: "person", action, text });
}

function turn(session: Session, action: PersonEntry["action"]): number {
  const { last } = session.timeline;
  return last?.action === action && Date.now() - last.at < TURN_MS ? last.n : note(session, action);
}

/** Adds the line that Enter was pressed on, as the log has it. */
function noteLine({ terminal, timeline }: Session, n: number): void {
  const { line, fullScreen } = cursorLine(terminal);
  if (fullScreen) return;
  setTimeout(() => {
    const [shown] = terminal.output.transcript.runs(line, line).flatMap(textsOf);
    const earlier = timeline.entries().find((entry) => entry.n === n)?.text;
    if (shown) timeline.change(n, { text: shorten(earlier ? `${earlier}\n${shown}` : shown, TURN_CHARS) });
  }, ECHO_MS).unref();
}
